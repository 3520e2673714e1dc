package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Pick applies the change between two commits to a third, and returns the tree. If there are
// conflicts, the tree has their markers. No checkout, index or ref changes.
//
// It uses `git merge-recursive` in an empty folder, as `git merge-tree` takes a base only since 2.40.
func (d Dir) Pick(ctx context.Context, onto, from, to string) (tree string, conflicts []string, err error) {
	if onto == from {
		tree, err = d.Run(ctx, "rev-parse", "--verify", to+"^{tree}")
		return tree, nil, err
	}
	gitDir, err := d.Run(ctx, "rev-parse", "--absolute-git-dir")
	if err != nil {
		return "", nil, err
	}
	d, done, err := d.WithScratchIndex()
	if err != nil {
		return "", nil, err
	}
	defer done()
	d.Path = filepath.Join(filepath.Dir(d.Index), "files")
	d.Options = append(d.Options, "--git-dir="+gitDir, "--work-tree="+d.Path, "-c", "core.sparseCheckout=false")
	// These name the two sides of a conflict.
	d.Env = append(slices.Clip(d.Env), "GITHEAD_"+onto+"=the newer base", "GITHEAD_"+to+"=this task")
	if err := os.Mkdir(d.Path, 0o700); err != nil {
		return "", nil, err
	}
	if _, err := d.Run(ctx, "read-tree", onto); err != nil {
		return "", nil, err
	}
	if _, mergeErr := d.Run(ctx, "merge-recursive", from, "--", onto, to); mergeErr != nil {
		conflicts, err = d.stageConflicts(ctx)
		if err != nil || len(conflicts) == 0 {
			return "", nil, errors.Join(mergeErr, err)
		}
	}
	tree, err = d.Run(ctx, "write-tree")
	return tree, conflicts, err
}

// stageConflicts stages each unmerged file as the merge left it, and returns their paths.
func (d Dir) stageConflicts(ctx context.Context) (paths []string, err error) {
	// Each is "MODE ID STAGE\tPATH".
	entries, err := d.List(ctx, "ls-files", "-z", "--unmerged")
	for _, entry := range entries {
		about, path, _ := strings.Cut(entry, "\t")
		paths = append(paths, path)
		// The merge does not write a file of which it keeps the version that it takes to be there.
		if _, missing := os.Lstat(filepath.Join(d.Path, path)); missing != nil && strings.HasSuffix(about, " 2") {
			_, _ = d.Run(ctx, "checkout-index", "--stage=2", "--", path)
		}
	}
	paths = slices.Compact(paths)
	return paths, errors.Join(err, d.Add(ctx, paths))
}

// Recommit creates a commit with the author and the message of another. The same arguments always
// give the same commit.
func (d Dir) Recommit(ctx context.Context, source, tree, parent string) (string, error) {
	const fields = 5
	out, err := d.Run(ctx, "log", "--no-walk=unsorted", "-z", "--encoding=UTF-8", "--date=raw", "--format=%an%x00%ae%x00%ad%x00%ct%x00%B", source, parent, "--")
	about := strings.Split(out, "\x00")
	if err != nil || len(about) < 2*fields {
		return "", errors.Join(fmt.Errorf("read the commit %s", source), err)
	}
	// Git's walks of history expect no commit to be older than its parent.
	own, _ := strconv.ParseInt(about[3], 10, 64)
	parents, _ := strconv.ParseInt(about[fields+3], 10, 64)
	_, zone, _ := strings.Cut(about[2], " ")
	d.Env = append(slices.Clip(d.Env), "GIT_AUTHOR_NAME="+about[0], "GIT_AUTHOR_EMAIL="+about[1], "GIT_AUTHOR_DATE=@"+about[2],
		"GIT_COMMITTER_NAME="+about[0], "GIT_COMMITTER_EMAIL="+about[1], fmt.Sprintf("GIT_COMMITTER_DATE=@%d %s", max(own, parents), zone))
	return d.Commit(ctx, tree, about[4], parent)
}

// IsAncestor reports whether a commit is in the history of another, or is that one.
func (d Dir) IsAncestor(ctx context.Context, commit, of string) bool {
	_, err := d.Run(ctx, "merge-base", "--is-ancestor", commit, of)
	return err == nil
}

// CheckVersion returns an error that names the fix if git is missing, or too old for landing and review.
func (d Dir) CheckVersion(ctx context.Context) error {
	const oldestMajor, oldestMinor = 2, 31
	said, err := d.Run(ctx, "version")
	if err != nil {
		return fmt.Errorf("%w; install git %d.%d or later", err, oldestMajor, oldestMinor)
	}
	var major, minor int
	_, err = fmt.Sscanf(said, "git version %d.%d", &major, &minor)
	if err == nil && (major < oldestMajor || major == oldestMajor && minor < oldestMinor) {
		return fmt.Errorf("%s is too old; install git %d.%d or later", said, oldestMajor, oldestMinor)
	}
	return nil
}
