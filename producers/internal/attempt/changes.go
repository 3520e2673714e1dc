package attempt

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/sys/git"
	"nightledger.example/ledger/internal/workspace"
)

// changeWatch knows the state of a git work tree before an attempt.
type changeWatch struct {
	home home.Dir
	root git.Dir
	// commits lists the commits to watch.
	commits func(context.Context) []string
	// before is empty outside git, and if git did not answer.
	before string
}

// watchChanges watches the work tree that holds dir. With no list of commits, it watches HEAD and all branches.
func watchChanges(ctx context.Context, w *workspace.Workspace, dir string, commits func(context.Context) []string) changeWatch {
	t := changeWatch{home: w.Home, root: git.Dir{Path: git.Root(dir)}, commits: commits}
	if t.root.Path != "" {
		t.root.Env = w.Config.Environ()
		t.before = t.state(ctx)
	}
	return t
}

func (t changeWatch) changed(ctx context.Context) bool {
	if t.before == "" {
		return false
	}
	after := t.state(ctx)
	return after != "" && after != t.before
}

// mostRead bounds the reading of a tree with many untracked files.
const mostRead = 8 << 20

// state sums up the commit, the local branches and every file that differs. A file
// that was dirty before may change again, so its content counts, or else its size and date.
func (t changeWatch) state(ctx context.Context) string {
	changes, err := t.root.Status(ctx)
	if err != nil {
		return ""
	}
	sum := sha256.New()
	var commits []string
	if t.commits != nil {
		commits = t.commits(ctx)
	} else {
		refs, _ := t.root.Run(ctx, "show-ref", "--head", "--heads", "--hash") // It fails where there is no commit yet.
		commits = strings.Fields(refs)
	}
	// A new name for an old commit is no work.
	slices.Sort(commits)
	_, _ = fmt.Fprint(sum, slices.Compact(commits))
	toRead := int64(mostRead)
	for _, change := range changes {
		path := filepath.Join(t.root.Path, change.Path)
		if t.home.Owns(path) {
			continue
		}
		_, _ = fmt.Fprint(sum, change)
		if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() && info.Size() <= toRead {
			content, _ := os.ReadFile(path)
			sum.Write(content)
			toRead -= max(info.Size(), 4<<10)
		} else if err == nil {
			_, _ = fmt.Fprint(sum, info.Size(), info.ModTime().UnixNano())
		}
	}
	return string(sum.Sum(nil))
}
