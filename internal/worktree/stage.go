package worktree

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"unicode"
)

// stage puts the agent's files in the index, and takes the setup's files and the nested
// repositories out of it.
func (t *Tree) stage(ctx context.Context) error {
	if err := t.revealHiddenFiles(ctx); err != nil {
		return err
	}
	changes, err := t.git().Status(ctx)
	if err != nil {
		return err
	}
	moved := t.movedSetupFiles(changes)
	var add, remove []string
	for _, change := range changes {
		_, edited := t.state.Edited[change.Path]
		before, isRepository := t.state.Repositories[change.Path]
		switch {
		case edited, strings.HasSuffix(change.Path, "/"):
		case isRepository && before == t.repositoryFingerprint(ctx, change.Path):
		case isNew(change) && (t.madeBySetup(change.Path) || moved[change.Path] != ""):
			remove = append(remove, change.Path)
			t.noteWithheld(change.Path, moved[change.Path])
		case change.Code[1] == 'D' && !strings.Contains(change.Code, "U"):
			remove = append(remove, change.Path)
		case change.Code[1] != ' ':
			add = append(add, change.Path)
		}
	}
	if err := t.git().UpdateIndex(ctx, remove, "--force-remove"); err != nil {
		return err
	}
	if err := t.git().Add(ctx, add); err != nil {
		return err
	}
	// A link to a repository that .gitmodules does not name breaks `git submodule` for everyone.
	var links []string
	for _, n := range t.nestedRepositories(ctx, nil) {
		if !n.submodule {
			links = append(links, n.path)
		}
	}
	err = t.git().UpdateIndex(ctx, links, "--force-remove")
	maps.DeleteFunc(moved, func(_, from string) bool { return t.state.Edited[from] == "" })
	for path := range t.state.Edited {
		err = errors.Join(err, t.stageEdited(ctx, path))
	}
	for path, from := range moved {
		err = errors.Join(err, t.stageMoved(ctx, from, path))
	}
	return errors.Join(err, t.hideEditedFiles(ctx))
}

// noteWithheld records a new file that is not committed, because it is or may be the setup's.
// movedFrom is its earlier path, or "".
func (t *Tree) noteWithheld(path, movedFrom string) {
	switch {
	case t.state.Edited[movedFrom] != "":
	case movedFrom != "":
		t.state.Created[path] = fingerprint(t.file(path))
	case t.state.Ignored[path] != fingerprint(t.file(path)) && within(t.state.Ignored, path):
		// It is in a folder that git no longer ignores, or the agent has changed it.
		t.state.Uncommitted = true
	}
}

// stageMoved stages the move of a tracked file that the setup changed, without that change.
func (t *Tree) stageMoved(ctx context.Context, from, to string) error {
	// The entry is "MODE blob ID\tPATH".
	entry, err := t.git().Run(ctx, "ls-tree", "HEAD", "--", from)
	fields := strings.Fields(entry)
	if err != nil || len(fields) < 3 {
		return fmt.Errorf("%s is not in HEAD", from)
	}
	_, err = t.git().Run(ctx, "update-index", "--add", "--cacheinfo", fields[0]+","+fields[2]+","+to)
	return errors.Join(err, t.noteEdited(to))
}

// revealHiddenFiles clears assume-unchanged and skip-worktree, which would hide changes from
// Status. A file that a sparse checkout leaves out stays hidden.
func (t *Tree) revealHiddenFiles(ctx context.Context) error {
	if !exists(filepath.Join(t.state.GitDir, "index")) {
		if _, err := t.git().Run(ctx, "read-tree", "HEAD"); err != nil {
			return err
		}
	}
	entries, err := t.indexEntries(ctx)
	var hidden, skipped []string
	for _, entry := range entries {
		if _, edited := t.state.Edited[entry.path]; entry.assumedUnchanged && !edited {
			hidden = append(hidden, entry.path)
		}
		if entry.skipped && exists(t.file(entry.path)) {
			skipped = append(skipped, entry.path)
		}
	}
	return errors.Join(err, t.git().UpdateIndex(ctx, hidden, "--no-assume-unchanged"), t.git().UpdateIndex(ctx, skipped, "--no-skip-worktree"))
}

// stageEdited stages the agent's change to a tracked file that the setup changed too,
// without the setup's change. If the two overlap, the file stays uncommitted.
func (t *Tree) stageEdited(ctx context.Context, path string) error {
	g := t.git()
	before, now := t.state.Edited[path], fingerprint(t.file(path))
	if _, err := g.Run(ctx, "reset", "--quiet", "--", ":(literal)"+path); err != nil || now == before {
		return err
	}
	if now == "" {
		delete(t.state.Edited, path)
		return t.git().UpdateIndex(ctx, []string{path}, "--force-remove")
	}
	entry, _ := g.Run(ctx, "ls-files", "--stage", "--", ":(literal)"+path)
	mode, _, _ := strings.Cut(entry, " ")
	committed, err := g.Pipe(ctx, "", "cat-file", "--filters", ":0:"+path)
	merged := t.setupCopy(path) + ".merged"
	defer os.Remove(merged)
	if err == nil {
		err = os.WriteFile(merged, []byte(committed), 0o600)
	}
	if err == nil {
		_, err = g.Run(ctx, "merge-file", "--quiet", merged, t.setupCopy(path), t.file(path))
	}
	if err != nil || !strings.HasPrefix(mode, "100") {
		t.state.Conflict = true
		return nil // The other files are still committed.
	}
	blob, err := g.Run(ctx, "hash-object", "-w", "--path", path, merged)
	if err != nil {
		return err
	}
	_, err = g.Run(ctx, "update-index", "--cacheinfo", mode+","+blob+","+path)
	return err
}

type indexEntry struct {
	mode, path                string
	assumedUnchanged, skipped bool
}

func (t *Tree) indexEntries(ctx context.Context) ([]indexEntry, error) {
	// Each is "TAG MODE ID STAGE\tPATH". A lower-case tag means assume-unchanged, and S skip-worktree.
	lines, err := t.git().List(ctx, "ls-files", "-z", "-v", "--stage")
	var entries []indexEntry
	for _, line := range lines {
		about, path, _ := strings.Cut(line, "\t")
		if fields := strings.Fields(about); len(fields) > 1 {
			entries = append(entries, indexEntry{
				mode: fields[1], path: path, assumedUnchanged: unicode.IsLower(rune(about[0])), skipped: strings.EqualFold(fields[0], "S"),
			})
		}
	}
	return entries, err
}
