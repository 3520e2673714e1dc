package git

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// WithScratchIndex returns d with a temporary index, which does not exist yet.
func (d Dir) WithScratchIndex() (_ Dir, done func(), err error) {
	folder, err := os.MkdirTemp("", "nightledger-index-")
	d.Index = filepath.Join(folder, "index")
	// A split index would write its shared part into the user's repository.
	d.Options = append(slices.Clip(d.Options), "-c", "core.splitIndex=false")
	return d, func() { _ = os.RemoveAll(folder) }, err
}

// CommitIndex is [Dir.Commit] for the files in the index.
func (d Dir) CommitIndex(ctx context.Context, message string, parents ...string) (string, error) {
	tree, err := d.Run(ctx, "write-tree")
	if err != nil {
		return "", err
	}
	return d.Commit(ctx, tree, message, parents...)
}

// CommitChanges creates a commit on top of base, which may be empty, with the new side of some changes.
func (d Dir) CommitChanges(ctx context.Context, base string, changes []FileChange, message string, otherParents ...string) (string, error) {
	d, done, err := d.WithScratchIndex()
	if err != nil {
		return "", err
	}
	defer done()
	if _, err := d.Run(ctx, "read-tree", cmp.Or(base, "--empty")); err != nil {
		return "", err
	}
	var removed, added strings.Builder
	for _, change := range changes {
		if change.Old.Path != "" {
			fmt.Fprintf(&removed, "0 %s\t%s\x00", change.Old.ID, change.Old.Path)
		}
		if change.New.Path != "" {
			fmt.Fprintf(&added, "%s %s\t%s\x00", change.New.Mode, change.New.ID, change.New.Path)
		}
	}
	if _, err := d.Pipe(ctx, removed.String()+added.String(), "update-index", "--add", "--replace", "-z", "--index-info"); err != nil {
		return "", err
	}
	return d.CommitIndex(ctx, message, append([]string{base}, otherParents...)...)
}
