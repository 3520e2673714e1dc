package issues

import (
	"context"
	"errors"

	"nightledger.example/ledger/internal/forge"
	"nightledger.example/ledger/internal/landing"
	"nightledger.example/ledger/internal/sys/disk"
	"nightledger.example/ledger/internal/sys/git"
)

// Check tests what a night needs of the forge: the token, its rights, the label, and with
// pull_requests the base, the push from the checkout that holds dir, and the right to open one.
// It creates nothing.
func (t *Tracker) Check(ctx context.Context, dir, base string) (problems []error) {
	lang := t.w.Config.Lang
	note := func(err error) {
		if err != nil {
			problems = append(problems, errors.New(t.w.Masker.Text(err.Error())))
		}
	}
	repo, err := t.forge.Repository(ctx)
	if err != nil {
		note(err)
		return problems
	}
	note(t.checkLabel(ctx))
	// No issue has the number 0. A forge checks the token's scope before it looks for the issue.
	if err := t.forge.Comment(ctx, 0, ""); forge.IsForbidden(err) {
		note(errors.New(lang.F("the token may not comment; let it write issues", "トークンでコメントできません。issue への書き込みを許可してください")))
	}
	switch {
	case !t.PullRequests:
	case !repo.MayPush:
		note(errors.New(lang.F("the token's user may not push; give that user write access", "トークンのユーザーに push の権限がありません。書き込み権限を付けてください")))
	default:
		note(t.checkPush(ctx, dir, base))
		note(t.checkPull(ctx))
	}
	return problems
}

// checkPull asks for a pull request without branches, which no forge can open. A forge checks the
// right before the branches.
func (t *Tracker) checkPull(ctx context.Context) error {
	_, err := t.forge.OpenPull(ctx, forge.Draft{})
	if !forge.IsForbidden(err) && !forge.IsNotFound(err) {
		return nil
	}
	return errors.New(t.w.Config.Lang.F("the token may not open a pull request; let it write them, and check that the repository allows them",
		"トークンでプルリクエストを作成できません。書き込みを許可し、リポジトリでプルリクエストが有効かを確認してください"))
}

func (t *Tracker) checkPush(ctx context.Context, dir, base string) error {
	ctx, cancel := context.WithTimeout(ctx, 2*t.Timeout)
	defer cancel()
	target, err := t.Target(ctx, dir, base)
	if err != nil {
		return err
	}
	repo := landing.In(t.w, git.Root(disk.RealPath(dir)))
	if err := t.push(ctx, repo.Path, target.Remote, "HEAD", "nightledger/doctor", "--dry-run"); err != nil {
		return err
	}
	repo.Env = append(repo.Env, target.Env...)
	found, err := repo.Run(ctx, "ls-remote", "--", target.Remote, "refs/heads/"+target.Base)
	if err == nil && found == "" {
		err = errors.New(t.w.Config.Lang.F(`%s has no branch "%s" for the pull requests; set the base to one of its branches`,
			"%s に、プルリクエストの宛先になるブランチ「%s」がありません。base にそのリモートのブランチを指定してください", target.Remote, target.Base))
	}
	return err
}
