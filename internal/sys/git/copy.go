package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"nightledger.example/ledger/events"
)

// Copy makes a repository in an empty folder, with two commits: the files before a change, and
// after it. The copy reads its objects from d, and has none of its refs, remotes or messages.
func (d Dir) Copy(ctx context.Context, change events.Change, folder string) error {
	objects, err := d.Run(ctx, "rev-parse", "--path-format=absolute", "--git-path", "objects")
	if err != nil {
		return err
	}
	format, err := d.Run(ctx, "rev-parse", "--show-object-format")
	if err != nil {
		return err
	}
	// The copy has no remote from which to fetch large files.
	to := Dir{Path: folder, Env: append(slices.Clip(d.Env), "GIT_LFS_SKIP_SMUDGE=1")}.Unnamed()
	if _, err := to.Run(ctx, "init", "--quiet", "--template=", "--object-format="+format); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(folder, ".git", "objects", "info", "alternates"), []byte(objects+"\n"), 0o600); err != nil {
		return err
	}
	before, err := to.Commit(ctx, d.Resolve(ctx, change.From+"^{tree}"), "Before the change\n")
	if err != nil {
		return err
	}
	after, err := to.Commit(ctx, d.Resolve(ctx, change.To+"^{tree}"), "The change\n", before)
	if err != nil {
		return err
	}
	_, err = to.Run(ctx, "reset", "--quiet", "--hard", after)
	return err
}
