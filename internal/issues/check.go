package issues

import (
	"context"
	"errors"

	"nightledger.example/ledger/internal/forge"
	"nightledger.example/ledger/internal/sys/disk"
	"nightledger.example/ledger/internal/sys/git"
)

// Check tests what a night needs of the forge: the token, its rights, the label, and with
// pull_requests the push from the checkout that holds dir. It creates nothing.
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
	}
	return problems
}

func (t *Tracker) checkPush(ctx context.Context, dir, base string) error {
	ctx, cancel := context.WithTimeout(ctx, 2*t.Timeout)
	defer cancel()
	target, err := t.Target(ctx, dir, base)
	if err != nil {
		return err
	}
	return t.push(ctx, git.Root(disk.RealPath(dir)), target.Remote, "HEAD", "nightledger/doctor", "--dry-run")
}
