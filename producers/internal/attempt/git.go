package attempt

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"nightledger.example/ledger/internal/clock"
	"nightledger.example/ledger/internal/proc"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/producers/internal/agents"
)

// workTree is a git work tree as it was before an attempt.
type workTree struct {
	w *workspace.Workspace
	// root is empty outside git, and before if git did not answer.
	root, before string
}

func watchTree(ctx context.Context, w *workspace.Workspace, dir string) workTree {
	for ; ; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			t := workTree{w: w, root: dir}
			t.before = t.state(ctx)
			return t
		}
		if dir == filepath.Dir(dir) {
			return workTree{}
		}
	}
}

func (t workTree) changed(ctx context.Context) bool {
	if t.before == "" {
		return false
	}
	after := t.state(ctx)
	return after != "" && after != t.before
}

// state sums up the commit, the local branches and every file that differs. A file
// that was dirty before may change again, so its size and date count too.
func (t workTree) state(ctx context.Context) string {
	status, ok := t.git(ctx, "status", "--porcelain", "-z", "--untracked-files=all", "--no-renames")
	if !ok {
		return ""
	}
	sum := sha256.New()
	refs, _ := t.git(ctx, "show-ref", "--head", "--heads") // It fails where there is no commit yet.
	sum.Write(refs)
	for entry := range bytes.SplitSeq(status, []byte{0}) {
		if len(entry) < len("XY p") {
			continue
		}
		path := filepath.Join(t.root, string(entry[len("XY "):]))
		if t.w.Home.Owns(path) {
			continue
		}
		sum.Write(entry)
		if info, err := os.Lstat(path); err == nil {
			_, _ = fmt.Fprint(sum, info.Size(), info.ModTime().UnixNano())
		}
	}
	return string(sum.Sum(nil))
}

func (t workTree) git(ctx context.Context, args ...string) (stdout []byte, ok bool) {
	var out bytes.Buffer
	result, err := proc.Run(ctx, proc.Spec{
		Argv: append([]string{"git", "--no-optional-locks"}, args...), Dir: t.root, Env: agents.Environ(t.w.Config), Stdout: &out,
	}, proc.Watch{Clock: clock.System{}, Timeout: time.Minute})
	return out.Bytes(), err == nil && result.Code == 0
}
