package checkout

import (
	"bufio"
	"context"
	"fmt"
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"nightledger.example/ledger/internal/sys/git"
)

// status is what `git status` says of the checkout.
type status struct {
	// head is empty before the first commit, and branch if HEAD is detached.
	head, branch string
	// dirty holds the paths that differ between HEAD, the index and the folder.
	dirty map[string]entry
	// ignored holds files, and folders with a slash at the end.
	ignored          map[string]bool
	staged, unmerged bool
}

type entry struct {
	stamp
	// inFolder is whether the folder differs from the index.
	inFolder, untracked bool
}

// stamp changes whenever a file does. It is the zero value for a file that is missing.
type stamp struct {
	size, version int64
	mode          fs.FileMode
}

// fieldsBeforePath is by the first character of an entry of `git status --porcelain=v2`.
var fieldsBeforePath = map[byte]int{'1': 8, 'u': 10, '?': 1, '!': 1, '#': 2}

func (c *Checkout) status(ctx context.Context) (status, error) {
	s := status{dirty: map[string]entry{}, ignored: map[string]bool{}}
	err := c.Git.Read(ctx, "", func(list *bufio.Reader) error {
		for {
			line, _ := list.ReadString(0)
			if line == "" {
				return nil
			}
			fields := strings.SplitN(strings.TrimSuffix(line, "\x00"), " ", fieldsBeforePath[line[0]]+1)
			c.addEntry(ctx, &s, fields)
		}
	}, "status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--untracked-files=all", "--ignored=matching", "--no-renames", "--ignore-submodules=none")
	return s, err
}

func (c *Checkout) addEntry(ctx context.Context, s *status, fields []string) {
	last := fields[len(fields)-1]
	switch kind := fields[0]; {
	case len(fields) < 2:
	case kind == "#":
		if fields[1] == "branch.oid" && last != "(initial)" {
			s.head = last
		} else if fields[1] == "branch.head" && last != "(detached)" {
			s.branch = last
		}
	case kind == "!":
		s.ignored[last] = true
	case kind == "?":
		if !c.skip(c.file(last)) {
			s.dirty[last] = entry{stamp: c.stamp(ctx, last), inFolder: true, untracked: true}
		}
	default:
		s.unmerged = s.unmerged || kind == "u"
		s.staged = s.staged || fields[1][0] != '.'
		if !c.skip(c.file(last)) {
			s.dirty[last] = entry{stamp: c.stamp(ctx, last), inFolder: fields[1][1] != '.'}
		}
	}
}

// stamp returns a file's stamp. For a repository inside the checkout, it sums up that one's commit and changes.
func (c *Checkout) stamp(ctx context.Context, path string) stamp {
	info, err := os.Lstat(c.file(path))
	if err != nil {
		return stamp{}
	}
	if !info.IsDir() {
		return stamp{size: info.Size(), version: info.ModTime().UnixNano(), mode: info.Mode()}
	}
	// An ordinary folder stands where a tracked file was, so that file is missing.
	if git.Root(c.file(path)) != c.file(path) {
		return stamp{}
	}
	inside, sum := git.Dir{Path: c.file(path), Env: c.Git.Env}, fnv.New64()
	changes, _ := inside.Status(ctx)
	_, _ = fmt.Fprint(sum, inside.Resolve(ctx, "HEAD"), changes)
	for _, change := range changes {
		if info, err := os.Lstat(filepath.Join(inside.Path, change.Path)); err == nil {
			_, _ = fmt.Fprint(sum, info.Size(), info.ModTime().UnixNano())
		}
	}
	return stamp{version: int64(sum.Sum64()), mode: fs.ModeDir}
}

// wasIgnored reports whether git ignored a path, or one of its folders.
func (s status) wasIgnored(path string) bool {
	for end := 1; end <= len(path); end++ {
		if (end == len(path) || path[end-1] == '/') && s.ignored[path[:end]] {
			return true
		}
	}
	return false
}
