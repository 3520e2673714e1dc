package worktree

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"nightledger.example/ledger/internal/home"
)

// A setup's files often hold secrets. They are known by fingerprints, and never enter
// the repository's objects.

// mostSetupFiles is how many new files a folder may have before it counts as the setup's as
// a whole, as a folder of dependencies does. Git is slow with a pattern for each.
const mostSetupFiles = 1000

// EndSetup records what the setup changed, so that it is not committed as an agent's work.
func (t *Tree) EndSetup(ctx context.Context) error {
	// The setup may have staged its files.
	if _, err := t.git().Run(ctx, "reset", "--quiet"); err != nil {
		return err
	}
	if err := t.revealHiddenFiles(ctx); err != nil {
		return err
	}
	changes, err := t.git().Status(ctx)
	if err != nil {
		return err
	}
	s := &t.state
	s.Created, s.Edited, s.Repositories = map[string]string{}, map[string]string{}, map[string]string{}
	for _, nested := range t.nestedRepositories(ctx, changes) {
		s.Repositories[nested.path] = t.repositoryFingerprint(ctx, nested.path)
	}
	for _, change := range changes {
		if change.Code == "??" {
			s.Created[change.Path] = ""
		} else if _, isSubmodule := s.Repositories[change.Path]; !isSubmodule {
			s.Edited[change.Path] = ""
		}
	}
	t.collapseLargeFolders(ctx)
	err = errors.Join(t.noteSetupFiles(ctx), t.hideEditedFiles(ctx))
	if err != nil {
		return err
	}
	return t.begin(stepIdle)
}

func (t *Tree) collapseLargeFolders(ctx context.Context) {
	if len(t.state.Created) <= mostSetupFiles {
		return
	}
	untracked, _ := t.git().List(ctx, "ls-files", "-z", "--others", "--exclude-standard", "--directory")
	for _, folder := range untracked {
		if !strings.HasSuffix(folder, "/") {
			continue
		}
		rest := maps.Clone(t.state.Created)
		maps.DeleteFunc(rest, func(path, _ string) bool { return strings.HasPrefix(path, folder) })
		if len(t.state.Created)-len(rest) > mostSetupFiles {
			rest[folder] = ""
			t.state.Created = rest
		}
	}
}

// noteSetupFiles takes the present content of the setup's files as not the agent's.
func (t *Tree) noteSetupFiles(ctx context.Context) error {
	t.state.Ignored = t.ignored(ctx)
	for path := range t.state.Created {
		t.state.Created[path] = t.entryFingerprint(path)
	}
	return errors.Join(t.noteCommitted(), t.writeExcludes(ctx))
}

// noteEdited keeps a copy of a tracked file that the setup changed, for [Tree.stageEdited].
func (t *Tree) noteEdited(path string) error {
	t.state.Edited[path] = fingerprint(t.file(path))
	content, _ := os.ReadFile(t.file(path)) // A deleted file is kept as an empty one.
	return os.WriteFile(t.setupCopy(path), content, 0o600)
}

func (t *Tree) setupCopy(path string) string {
	return filepath.Join(t.state.GitDir, fmt.Sprintf("nightledger-%.8x", sha256.Sum256([]byte(path))))
}

// madeBySetup reports whether the setup made a file, or a large or ignored folder that holds it.
func (t *Tree) madeBySetup(path string) bool {
	return within(t.state.Created, path) || within(t.state.Ignored, path)
}

// within reports whether entries has a path, or one of its folders.
func within(entries map[string]string, path string) bool {
	for end := 1; end <= len(path); end++ {
		if _, found := entries[path[:end]]; found && (end == len(path) || path[end-1] == '/') {
			return true
		}
	}
	return false
}

// createdFilesChanged reports whether an untracked file of the setup's has new content.
func (t *Tree) createdFilesChanged() bool {
	for path, before := range t.state.Created {
		if now := t.entryFingerprint(path); now != before && now != "" {
			return true
		}
	}
	return false
}

// hideEditedFiles keeps the agent's own `git add` away from the tracked files that the setup changed.
func (t *Tree) hideEditedFiles(ctx context.Context) error {
	tracked, err := t.indexEntries(ctx)
	var paths []string
	for _, entry := range tracked {
		if _, edited := t.state.Edited[entry.path]; edited {
			paths = append(paths, entry.path)
		}
	}
	return errors.Join(err, t.git().UpdateIndex(ctx, paths, "--assume-unchanged"))
}

var patternSyntax = regexp.MustCompile(`[\\*?\[ ]`)

// writeExcludes lists the setup's untracked files after the user's own global patterns. The ignored
// ones are listed too, since the agent may change .gitignore.
func (t *Tree) writeExcludes(ctx context.Context) error {
	if len(t.state.Created)+len(t.state.Ignored) == 0 {
		return nil
	}
	own, _ := os.ReadFile(t.usersExcludes(ctx))
	patterns := []string{string(own)}
	for _, path := range slices.Concat(slices.Sorted(maps.Keys(t.state.Created)), slices.Sorted(maps.Keys(t.state.Ignored))) {
		patterns = append(patterns, "/"+strings.ReplaceAll(patternSyntax.ReplaceAllString(path, `\$0`), "\n", "?"))
	}
	return os.WriteFile(t.excludes(), []byte(strings.Join(patterns, "\n")+"\n"), 0o600)
}

func (t *Tree) usersExcludes(ctx context.Context) string {
	if path, err := t.git().Run(ctx, "config", "--path", "core.excludesFile"); err == nil {
		return path
	}
	if folder := os.Getenv("XDG_CONFIG_HOME"); folder != "" {
		return filepath.Join(folder, "git", "ignore")
	}
	return home.Tilde("~/.config/git/ignore")
}

func (t *Tree) excludes() string { return filepath.Join(t.state.GitDir, "nightledger-excludes") }

// Environ returns the variables that make an agent's own git ignore the setup's files.
// The repository's info/exclude would also apply to the user's checkout. GIT_CONFIG_KEY_n
// is not used, because an agent may remove variables with KEY in their name.
func (t *Tree) Environ() []string {
	if len(t.state.Created)+len(t.state.Ignored) == 0 {
		return nil
	}
	const name = "GIT_CONFIG_PARAMETERS"
	setting := "'core.excludesFile=" + strings.ReplaceAll(t.excludes(), "'", `'\''`) + "'"
	return []string{name + "=" + strings.TrimSpace(os.Getenv(name)+" "+setting)}
}
