package landing

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"nightledger.example/ledger/internal/checkout"
	"nightledger.example/ledger/internal/sys/git"
	"nightledger.example/ledger/projectors/review"
)

// Head is the branch that the user has checked out, and its commit.
type Head struct{ Branch, Commit string }

// Moved returns an error if the repository is no longer at its path.
func (r Repo) Moved() error {
	if git.Root(r.Path) == r.Path {
		return nil
	}
	return errors.New(r.w.Config.Lang.F("%s is no longer a git repository; move it back, or reject its work",
		"%s は git リポジトリではなくなっています。元の場所に戻すか、その作業を却下してください", r.Path))
}

// Head returns what is checked out, or why no work can be put there.
func (r Repo) Head(ctx context.Context) (Head, error) {
	lang := r.w.Config.Lang
	if err := r.Moved(); err != nil {
		return Head{}, err
	}
	if err := r.CheckVersion(ctx); err != nil {
		return Head{}, err
	}
	c, err := checkout.Open(ctx, r.Path, r.Env, nil)
	if err != nil {
		return Head{}, err
	}
	if command := c.Unfinished(ctx); command != "" {
		return Head{}, errors.New(lang.F("%s is in the middle of a git %s; finish it, or abort it", "%s は git %s の途中です。完了させるか、中止してください", r.Path, command))
	}
	head := r.head(ctx)
	if head.Branch == "" || head.Commit == "" || strings.HasPrefix(head.Branch, branchPrefix) {
		return Head{}, errors.New(lang.F("%s is on no branch of yours; switch to the branch that is to get the work",
			"%s で自分のブランチがチェックアウトされていません。作業を取り込むブランチに切り替えてください", r.Path))
	}
	return head, nil
}

func (r Repo) head(ctx context.Context) Head {
	name, _ := r.Run(ctx, "symbolic-ref", "--quiet", "HEAD")
	return Head{strings.TrimPrefix(name, "refs/heads/"), r.Resolve(ctx, "HEAD")}
}

// Amended returns some works as their branches have them now, since a person may have committed there.
func (r Repo) Amended(ctx context.Context, works []review.Work) ([]review.Work, error) {
	refs, err := r.refs(ctx, "refs/heads/"+branchPrefix)
	works = slices.Clone(works)
	for i, work := range works {
		tip := refs["refs/heads/"+work.Offer.Branch].commit
		if tip == "" || tip == work.Change.To || err != nil {
			continue
		}
		offer := *work.Offer
		// After a rebase or a merge, the work begins where the branch leaves the user's.
		offer.Parent, err = r.Run(ctx, "merge-base", tip, work.Change.From, "HEAD")
		if err == nil && r.holdsOtherWork(ctx, work, offer.Parent, tip) {
			err = errors.New(r.w.Config.Lang.F("%s was rewritten, and now holds other items' work too; merge it by hand, or reset it to %s",
				"%s は書き換えられており、他の項目の作業も含んでいます。手作業でマージするか、%s に戻してください", offer.Branch, work.Change.To))
		}
		if err == nil {
			offer.Commit, err = r.Recommit(ctx, offer.Commit, tip+"^{tree}", offer.Parent)
		}
		works[i].Offer = &offer
	}
	return works, err
}

func (r Repo) holdsOtherWork(ctx context.Context, work review.Work, from, to string) bool {
	messages, _ := r.Run(ctx, "log", "--format=%B", to, "^"+from, "--")
	return strings.Count(messages, "\n"+attemptTrailer) > strings.Count(messages, "\n"+attemptTrailer+work.Attempt)
}

// HasOwnCommits reports whether a person has committed on a night branch.
func (r Repo) HasOwnCommits(ctx context.Context, branch string) bool {
	now, published := r.Resolve(ctx, "refs/heads/"+branch), r.Resolve(ctx, publishedRefs+strings.TrimPrefix(branch, branchPrefix))
	return now != "" && published != "" && now != published && !r.IsAncestor(ctx, now, published) && !r.IsAncestor(ctx, now, "HEAD")
}

// Unchanged returns those of a work's paths that its commit in a stack does not change.
func (r Repo) Unchanged(ctx context.Context, s Stack, work review.Work) []string {
	commit, paths := s.Commits[work.Attempt], slices.Clone(work.Offer.Paths)
	if commit == "" {
		return paths
	}
	_ = r.Diff(ctx, commit+"^", commit, func(file git.FileChange) {
		paths = slices.DeleteFunc(paths, func(name string) bool { return name == file.Old.Path || name == file.New.Path })
	})
	return paths
}

// MayFastForward returns why the checkout cannot go from head to a later commit, or nil.
func (r Repo) MayFastForward(ctx context.Context, head Head, to string) error {
	lang := r.w.Config.Lang
	if r.head(ctx) != head {
		return errors.New(lang.F("%s moved to another commit meanwhile; try again", "途中で %s のコミットが変わりました。やり直してください", r.Path))
	}
	changes, err := r.Status(ctx)
	if err != nil {
		return err
	}
	uncommitted := map[string]bool{}
	for _, change := range changes {
		uncommitted[change.Path] = true
	}
	var inTheWay, added []string
	removed := map[string]bool{}
	err = r.Diff(ctx, head.Commit, to, func(file git.FileChange) {
		switch {
		case uncommitted[file.Old.Path]:
			inTheWay = append(inTheWay, file.Old.Path)
		case uncommitted[file.New.Path]:
			inTheWay = append(inTheWay, file.New.Path)
		case file.New.Path != file.Old.Path && file.New.Path != "" && file.New.Mode != git.ModeSubmodule:
			added = append(added, file.New.Path)
		}
		// A disk may ignore letter case, so a rename that changes only that is in nobody's way.
		if file.New.Path != file.Old.Path {
			removed[strings.ToLower(file.Old.Path)] = true
		}
	})
	for _, name := range added {
		inTheWay = append(inTheWay, slices.DeleteFunc(r.filesAt(name), func(file string) bool { return removed[strings.ToLower(file)] })...)
	}
	if err == nil && len(inTheWay) > 0 {
		return errors.New(lang.F("uncommitted or ignored files in %s are in the way: %s; commit them, or move them away",
			"%s の未コミットまたは無視されているファイルと衝突します: %s。コミットするか、別の場所へ移してください", r.Path, Files(inTheWay)))
	}
	return err
}

// filesAt returns the files that a new file would replace: one at its path, those in a folder
// there, or one where it needs a folder.
func (r Repo) filesAt(name string) (files []string) {
	for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
		if info, err := os.Lstat(filepath.Join(r.Path, folder)); err == nil && !info.IsDir() {
			return []string{folder}
		}
	}
	_ = filepath.WalkDir(filepath.Join(r.Path, name), func(file string, entry fs.DirEntry, err error) error {
		if inside, relErr := filepath.Rel(r.Path, file); err == nil && relErr == nil && !entry.IsDir() {
			files = append(files, filepath.ToSlash(inside))
		}
		return nil
	})
	return files
}

// FastForward moves the checkout to a later commit. Git refuses if that would overwrite a file.
// Once git has begun it finishes, even if this process is killed.
func (r Repo) FastForward(ctx context.Context, to string) error {
	g := r.Dir
	g.Outlives = true
	g.Env = append(slices.Clip(g.Env), "GIT_REFLOG_ACTION=ledger accept")
	// Only a fast-forward obeys --no-overwrite-ignore. The other options undo branch.NAME.mergeOptions.
	_, err := g.Run(context.WithoutCancel(ctx), "merge", "--quiet", "--ff-only", "--no-overwrite-ignore", "--no-autostash", "--no-squash", "--no-stat", to)
	return err
}
