package worktree

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// commit commits the agent's uncommitted files. If the agent has left the item's branch, it
// detaches HEAD, since the branch that is checked out may be the user's.
func (t *Tree) commit(ctx context.Context) error {
	if err := t.stage(ctx); err != nil {
		return err
	}
	g := t.git()
	tree, err := g.Run(ctx, "write-tree")
	if err != nil {
		return err
	}
	if tree == g.Resolve(ctx, "HEAD^{tree}") {
		return nil
	}
	args := []string{"commit-tree", tree}
	merged := g.Resolve(ctx, "MERGE_HEAD")
	for _, parent := range []string{g.Resolve(ctx, "HEAD"), merged} {
		if parent != "" {
			args = append(args, "-p", parent)
		}
	}
	if _, err := g.Run(ctx, "var", "GIT_COMMITTER_IDENT"); err != nil {
		g.Env = append(slices.Clip(g.Env), "GIT_AUTHOR_NAME=Nightledger", "GIT_AUTHOR_EMAIL=ledger@localhost",
			"GIT_COMMITTER_NAME=Nightledger", "GIT_COMMITTER_EMAIL=ledger@localhost")
	}
	id, err := g.Pipe(ctx, cmp.Or(t.state.Message, leftoverMessage), args...)
	if err != nil {
		return err
	}
	move := []string{"update-ref", "-m", "commit: by ledger"}
	if on, _ := g.Run(ctx, "symbolic-ref", "--quiet", "HEAD"); on != t.ref() {
		move = append(move, "--no-deref")
	}
	_, err = g.Run(ctx, append(move, "HEAD", strings.TrimSpace(id))...)
	if err == nil && merged != "" {
		_, err = g.Run(ctx, "merge", "--quit")
	}
	return err
}

const leftoverMessage = "Keep what was left in the worktree\n"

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
	var add, remove []string
	for _, change := range changes {
		_, edited := t.state.Edited[change.Path]
		isNew := change.Code == "??" || strings.Contains(change.Code, "A")
		switch {
		case edited, strings.HasSuffix(change.Path, "/"):
		case isNew && t.madeBySetup(change.Path), change.Code[1] == 'D' && !strings.Contains(change.Code, "U"):
			remove = append(remove, change.Path)
		case change.Code[1] != ' ':
			add = append(add, change.Path)
		}
	}
	if err := t.updateIndex(ctx, remove, "--force-remove"); err != nil {
		return err
	}
	if err := t.updateIndex(ctx, add, "--add", "--remove", "--replace"); err != nil {
		return err
	}
	// A link to a repository that .gitmodules does not name breaks `git submodule` for everyone.
	var links []string
	for _, n := range t.nestedRepositories(ctx, nil) {
		if !n.submodule {
			links = append(links, n.path)
		}
	}
	err = t.updateIndex(ctx, links, "--force-remove")
	for path := range t.state.Edited {
		err = errors.Join(err, t.stageEdited(ctx, path))
	}
	return errors.Join(err, t.hideEditedFiles(ctx))
}

// revealHiddenFiles clears assume-unchanged, which would hide an agent's changes from Status.
func (t *Tree) revealHiddenFiles(ctx context.Context) error {
	if !exists(filepath.Join(t.state.GitDir, "index")) {
		if _, err := t.git().Run(ctx, "read-tree", "HEAD"); err != nil {
			return err
		}
	}
	entries, err := t.indexEntries(ctx)
	var hidden []string
	for _, entry := range entries {
		if _, edited := t.state.Edited[entry.path]; entry.assumedUnchanged && !edited {
			hidden = append(hidden, entry.path)
		}
	}
	return errors.Join(err, t.updateIndex(ctx, hidden, "--no-assume-unchanged"))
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
		return t.updateIndex(ctx, []string{path}, "--force-remove")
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
		return nil //nolint:nilerr // The other files are still committed.
	}
	blob, err := g.Run(ctx, "hash-object", "-w", "--path", path, merged)
	if err != nil {
		return err
	}
	_, err = g.Run(ctx, "update-index", "--cacheinfo", mode+","+blob+","+path)
	return err
}

const modeSubmodule = "160000"

type indexEntry struct {
	mode, path       string
	assumedUnchanged bool
}

func (t *Tree) indexEntries(ctx context.Context) ([]indexEntry, error) {
	// Each is "TAG MODE ID STAGE\tPATH". A lower-case tag means assume-unchanged.
	lines, err := t.git().List(ctx, "ls-files", "-z", "-v", "--stage")
	var entries []indexEntry
	for _, line := range lines {
		about, path, _ := strings.Cut(line, "\t")
		if fields := strings.Fields(about); len(fields) > 1 {
			entries = append(entries, indexEntry{mode: fields[1], path: path, assumedUnchanged: unicode.IsLower(rune(about[0]))})
		}
	}
	return entries, err
}

func (t *Tree) updateIndex(ctx context.Context, paths []string, options ...string) error {
	if len(paths) == 0 {
		return nil
	}
	_, err := t.git().Pipe(ctx, strings.Join(paths, "\x00")+"\x00", slices.Concat([]string{"update-index"}, options, []string{"-z", "--stdin"})...)
	return err
}

// removeStaleLocks removes the lock files that a killed git left for this worktree and the
// item's branches. The caller has ended every process that could hold them.
func (t *Tree) removeStaleLocks(ctx context.Context) {
	removeLocks := func(folder, start string) {
		files, _ := os.ReadDir(folder)
		for _, file := range files {
			if strings.HasPrefix(file.Name(), start) && strings.HasSuffix(file.Name(), ".lock") {
				_ = os.Remove(filepath.Join(folder, file.Name()))
			}
		}
	}
	if t.state.GitDir != "" {
		removeLocks(t.state.GitDir, "")
		removeLocks(filepath.Join(t.state.GitDir, "reftable"), "")
	}
	if common := t.commonDir(ctx); common != "" {
		removeLocks(filepath.Split(filepath.Join(common, t.ref())))
	}
}

// commonDir returns the git folder that the checkout shares with its worktrees, or "".
func (t *Tree) commonDir(ctx context.Context) string {
	common, err := t.repo().Run(ctx, "rev-parse", "--git-common-dir")
	if err != nil {
		return ""
	}
	if filepath.IsAbs(common) {
		return common
	}
	return filepath.Join(t.state.Repo, common)
}
