package worktree

import (
	"context"
	"os"
	"path/filepath"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/sys/git"
)

// Trial checks a commit out in a new worktree in a night's folder, on no branch, for checks to run
// in. The caller must call remove. After a kill, [RecoverAll] removes it.
func Trial(ctx context.Context, repo git.Dir, folder, commit string) (path string, remove func(), err error) {
	id := events.NewID()
	t, err := loadInFolder(ctx, filepath.Join(folder, "trial-"+id[len(id)-8:]), repo.Env)
	if err != nil {
		return "", nil, err
	}
	remove = func() {
		t.remove(context.WithoutCancel(ctx))
		t.Close()
		_ = os.Remove(t.path + lockSuffix)
	}
	t.state = state{Repo: repo.Path, Branch: prefix + filepath.Base(t.path), Base: commit}
	err = t.begin(stepSetup)
	if err == nil {
		err = t.add(ctx, "--detach", t.path, commit)
	}
	if err != nil {
		remove()
		return "", nil, err
	}
	return t.path, remove, nil
}
