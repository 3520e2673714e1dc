package item

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/producers/internal/agents"
	"nightledger.example/ledger/producers/internal/attempt"
)

// askReviewer has night.reviewer read the item's change. It returns nil for an approval, and if nothing changed.
func (t *try) askReviewer(ctx context.Context) *events.Finding {
	made := t.place.change(ctx)
	if made.commits == nil {
		return nil
	}
	reviewer := t.rec.Config.Agents[t.night.Reviewer]
	outcome, err := t.runReviewer(ctx, reviewer, made)
	lang := t.rec.Config.Lang
	switch {
	case err != nil:
	case outcome.Status == events.StatusSuccess:
		return nil
	case outcome.Status == events.StatusIncomplete:
		return &events.Finding{Flag: events.FlagReviewer, Reason: events.ReasonObjection, Detail: cmp.Or(text.Head(outcome.Whole, 4000), lang.F("it gave no reason", "理由は示されていません"))}
	default:
		err = errors.New(cmp.Or(text.Tail(outcome.Detail, 300), string(outcome.Status)))
	}
	return &events.Finding{Flag: events.FlagReviewer, Reason: events.ReasonNotReviewed, Detail: reviewer.Name + ": " + err.Error()}
}

// runReviewer makes the reviewer's attempt, or returns why it cannot start.
func (t *try) runReviewer(ctx context.Context, reviewer config.Agent, made change) (outcome attempt.Outcome, err error) {
	driver := agents.DriverOf(reviewer, t.rec.Config)
	if err := t.reviewerReady(ctx, reviewer, driver); err != nil {
		return outcome, err
	}
	diff, err := t.diffOf(ctx, made)
	if err != nil {
		return outcome, err
	}
	work := attempt.Work{
		Source: events.SourceReview, Kind: t.it.Kind, ID: t.it.ID, Title: t.it.Title, Prompt: t.it.Prompt, Background: t.it.Background, Discussion: t.it.Discussion,
		Memory: attempt.Memory{Answers: t.it.Memory.Answers}, Retries: t.it.Retries, EstimateUSD: t.estimate(reviewer),
		Timeout: min(t.night.Timeout, max(t.timeLeft(), time.Minute)), Deadline: t.Work.Deadline,
	}
	if driver.Capabilities().Tools {
		copied, err := os.MkdirTemp("", "nightledger-review-")
		if err != nil {
			return outcome, err
		}
		defer os.RemoveAll(copied)
		if err := made.repo.Copy(ctx, *made.commits, copied); err != nil {
			return outcome, err
		}
		work.Dir = filepath.Join(copied, filepath.FromSlash(t.it.folder.inside))
		_ = os.MkdirAll(work.Dir, 0o700) // The change may have removed the folder.
	}
	review := attempt.Begin(t.rec, work, reviewer)
	defer func() {
		outcome = review.End()
		t.account(outcome)
	}()
	review.Review(ctx, driver, diff, t.night.Stall)
	return outcome, nil
}

func (t *try) reviewerReady(ctx context.Context, reviewer config.Agent, driver agents.Driver) error {
	lang := t.rec.Config.Lang
	if _, err := driver.Ready(); err != nil {
		return err
	}
	for _, cooling := range t.limits.Active(t.rec.Now()) {
		if cooling.Agent == reviewer.Name {
			return errors.New(lang.F("it has a usage limit until %s", "%s まで利用上限に達しています", cooling.Until.Format("2006-01-02 15:04")))
		}
	}
	usd, estimated := t.Cost()
	switch reason := t.queue.Unusable()[reviewer.Name]; {
	case reason != "":
		return errors.New(lang.F("it failed earlier in this run (%s)", "この実行で既に失敗しています（%s）", reason))
	case !t.affords(ctx, usd+estimated):
		return errors.New(lang.F("the night has reached budget.night_usd", "budget.night_usd に達しています"))
	case t.timeLeft() <= 0:
		return errors.New(lang.F("the deadline has passed", "締切を過ぎています"))
	}
	return nil
}

// longestDiff is how many bytes of a change go into the reviewer's prompt.
const longestDiff = 200 << 10

// diffOf returns the start of a change as a patch, masked.
func (t *try) diffOf(ctx context.Context, made change) (string, error) {
	var patch []byte
	err := made.repo.Read(ctx, "", func(from *bufio.Reader) (err error) {
		patch, err = io.ReadAll(io.LimitReader(from, longestDiff))
		return err
	}, "-c", "core.quotePath=false", "diff-tree", "-r", "--patch-with-stat", "--find-renames", made.commits.From, made.commits.To, "--")
	var diff strings.Builder
	for line := range bytes.Lines(patch) {
		// Half of a secret would not be masked, so a line that was cut is left out.
		if bytes.HasSuffix(line, []byte("\n")) {
			diff.WriteString(text.Decode(line))
		}
	}
	if len(patch) == longestDiff {
		diff.WriteString("[The rest of the change is left out.]\n")
	}
	return t.rec.Masker.Text(diff.String()), err
}
