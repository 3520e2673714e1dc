package git

import (
	"context"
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
	var m strings.Builder
	m.WriteString(text.Line(title) + "\n\n")
	summary = strings.TrimSpace(text.Plain(summary))
	if summary != "" {
		m.WriteString("> " + strings.ReplaceAll(summary, "\n", "\n> ") + "\n\n")
	}
	m.WriteString("Left uncommitted by " + agent + ".\n")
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
