package worktree

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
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
		} else if !isFolder(t.file(change.Path)) {
			s.Edited[change.Path] = ""
		}
	}
	t.collapseLargeFolders(ctx)
	err = errors.Join(t.noteSetupFiles(ctx), t.hideEditedFiles(ctx), t.writeExcludes(ctx))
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
func (t *Tree) noteSetupFiles(ctx context.Context) (err error) {
	t.state.Ignored = t.ignored(ctx)
	for path := range t.state.Created {
		t.state.Created[path] = fingerprint(t.file(path))
	}
	for path := range t.state.Edited {
		err = errors.Join(err, t.noteEdited(path))
	}
	return err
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

// madeBySetup reports whether the setup made a file, or a large folder that holds it.
func (t *Tree) madeBySetup(path string) bool {
	for end := 1; end <= len(path); end++ {
		if end < len(path) && path[end-1] != '/' {
			continue
		}
		if _, made := t.state.Created[path[:end]]; made {
			return true
		}
	}
	return false
}

// createdFilesChanged reports whether an untracked file of the setup's has new content.
func (t *Tree) createdFilesChanged() bool {
	for path, before := range t.state.Created {
		if now := fingerprint(t.file(path)); now != before && now != "" {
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
	return errors.Join(err, t.updateIndex(ctx, paths, "--assume-unchanged"))
}

var patternSyntax = regexp.MustCompile(`[\\*?\[ ]`)

// writeExcludes lists the setup's untracked files after the user's own global patterns.
func (t *Tree) writeExcludes(ctx context.Context) error {
	if len(t.state.Created) == 0 {
		return nil
	}
	own, _ := os.ReadFile(t.usersExcludes(ctx))
	patterns := []string{string(own)}
	for _, path := range slices.Sorted(maps.Keys(t.state.Created)) {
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
	if len(t.state.Created) == 0 {
		return nil
	}
	const name = "GIT_CONFIG_PARAMETERS"
	setting := "'core.excludesFile=" + strings.ReplaceAll(t.excludes(), "'", `'\''`) + "'"
	return []string{name + "=" + strings.TrimSpace(os.Getenv(name)+" "+setting)}
}

// fingerprint returns a hash of a file's content or a link's target, or "" if there is neither.
func fingerprint(path string) string {
	if target, err := os.Readlink(path); err == nil {
		return "link " + target
	}
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	sum := sha256.New()
	_, _ = io.Copy(sum, file)
	return fmt.Sprintf("%x", sum.Sum(nil))
}

// ignored returns a hash of the names that git ignores, except the results' own folder.
func (t *Tree) ignored(ctx context.Context) string {
	paths, _ := t.git().List(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	paths = slices.DeleteFunc(paths, func(path string) bool { return strings.Contains(path, ".delegation/") })
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(paths, "\x00"))))
}
