package worktree

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"nightledger.example/ledger/internal/sys/git"
)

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

// entryFingerprint is [fingerprint] for a path from git, which ends with a slash for a folder. A
// folder may be large, so only its files' names, sizes and times count. [Tree.nestedWork] looks
// at repositories.
func (t *Tree) entryFingerprint(path string) string {
	if !strings.HasSuffix(path, "/") {
		return fingerprint(t.file(path))
	}
	if !exists(t.file(path)) {
		return ""
	}
	sum := sha256.New()
	_ = filepath.WalkDir(t.file(path), func(file string, entry os.DirEntry, err error) error {
		if err == nil && entry.IsDir() && entry.Name() == ".git" {
			return filepath.SkipDir
		}
		if info, err := os.Lstat(file); err == nil && !info.IsDir() {
			_, _ = fmt.Fprint(sum, file, info.Size(), info.ModTime().UnixNano())
		}
		return nil
	})
	return fmt.Sprintf("%x", sum.Sum(nil))
}

// ignored returns the fingerprints of what git ignores, except the results' own folder.
func (t *Tree) ignored(ctx context.Context) map[string]string {
	entries, _ := t.git().List(ctx, "status", "--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=all", "--ignored=matching")
	found := map[string]string{}
	for _, entry := range entries {
		if path, isIgnored := strings.CutPrefix(entry, "!! "); isIgnored && !strings.Contains(path, ".delegation/") {
			found[path] = t.entryFingerprint(path)
		}
	}
	return found
}

// ignoredFilesChanged reports whether the agent added or changed a file that git ignores.
func (t *Tree) ignoredFilesChanged(ctx context.Context) bool {
	for path, now := range t.ignored(ctx) {
		if now != t.state.Ignored[path] {
			return true
		}
	}
	return false
}

// movedSetupFiles returns the earlier path of each new file that is a setup's file, moved.
func (t *Tree) movedSetupFiles(changes []git.Change) map[string]string {
	empty := fmt.Sprintf("%x", sha256.Sum256(nil))
	gone := map[string]string{}
	for _, files := range []map[string]string{t.state.Created, t.state.Ignored, t.state.Edited} {
		for path, content := range files {
			if content != "" && content != empty && !exists(t.file(path)) {
				gone[content] = path
			}
		}
	}
	moved := map[string]string{}
	for _, change := range changes {
		if len(gone) == 0 || !isNew(change) {
			continue
		}
		if from, found := gone[fingerprint(t.file(change.Path))]; found {
			moved[change.Path] = from
		}
	}
	return moved
}

func isNew(change git.Change) bool { return change.Code == "??" || strings.Contains(change.Code, "A") }
