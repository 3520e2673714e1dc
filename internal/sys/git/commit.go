package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"nightledger.example/ledger/internal/text"
)

// Unnamed returns d with ledger's own name as the author and the committer.
func (d Dir) Unnamed() Dir {
	d.Env = append(slices.Clip(d.Env), "GIT_AUTHOR_NAME=Nightledger", "GIT_AUTHOR_EMAIL=ledger@localhost",
		"GIT_COMMITTER_NAME=Nightledger", "GIT_COMMITTER_EMAIL=ledger@localhost")
	return d
}

// Named returns d if git knows the user's name, and otherwise [Dir.Unnamed].
func (d Dir) Named(ctx context.Context) Dir {
	if _, err := d.Run(ctx, "var", "GIT_COMMITTER_IDENT"); err != nil {
		return d.Unnamed()
	}
	return d
}

// Commit creates a commit, and moves no ref. It leaves out empty and repeated parents.
func (d Dir) Commit(ctx context.Context, tree, message string, parents ...string) (string, error) {
	args := []string{"commit-tree", tree}
	for i, parent := range parents {
		if parent != "" && !slices.Contains(parents[:i], parent) {
			args = append(args, "-p", parent)
		}
	}
	id, err := d.Pipe(ctx, message, args...)
	return strings.TrimSpace(id), err
}

// Message returns the message of a commit that ledger makes for an agent. The texts must be masked.
// The summary is quoted, so that none of its lines can pass for a trailer.
func Message(title, summary, agent string) string {
	return Describe(title, summary) + "Left uncommitted by " + agent + ".\n"
}

// Describe returns the start of such a message, up to where its last paragraph begins.
func Describe(title, summary string) string {
	var m strings.Builder
	m.WriteString(text.Line(title) + "\n\n")
	summary = strings.TrimSpace(text.Plain(summary))
	if summary != "" {
		m.WriteString("> " + strings.ReplaceAll(summary, "\n", "\n> ") + "\n\n")
	}
	return m.String()
}

// UpdateIndex runs `git update-index` on some paths, if there are any.
func (d Dir) UpdateIndex(ctx context.Context, paths []string, options ...string) error {
	if len(paths) == 0 {
		return nil
	}
	_, err := d.Pipe(ctx, strings.Join(paths, "\x00")+"\x00", slices.Concat([]string{"update-index"}, options, []string{"-z", "--stdin"})...)
	return err
}

// Add makes the index hold some paths as they are in the folder.
func (d Dir) Add(ctx context.Context, paths []string) error {
	var small, big []string
	for _, path := range paths {
		if info, err := os.Lstat(filepath.Join(d.Path, path)); err == nil && info.Size() > bigFile {
			big = append(big, path)
		} else {
			small = append(small, path)
		}
	}
	// One sync for all is much faster, but git 2.39 fails if such a batch has a file that it streams.
	batch := d
	batch.Options = append(slices.Clip(d.Options), "-c", "core.fsyncMethod=batch")
	return errors.Join(batch.UpdateIndex(ctx, small, "--add", "--remove", "--replace"), d.UpdateIndex(ctx, big, "--add", "--remove", "--replace"))
}
