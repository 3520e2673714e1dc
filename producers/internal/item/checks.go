package item

import (
	"cmp"
	"context"
	"strings"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/producers/internal/attempt"
	"nightledger.example/ledger/producers/internal/kinds"
)

// start is a working folder with some content. night.check runs once for each, as the baseline.
type start struct{ folder, content, check string }

func (t *try) startAt(content string) start { return start{t.it.Dir, content, t.it.Settings.Check} }

// runCheck runs the check of a stage. It returns no result if the item has no such check.
func (t *try) runCheck(ctx context.Context, stage events.CheckStage) attempt.CheckRun {
	var tree string
	if p, inWorktree := t.place.(*inWorktree); inWorktree {
		tree = p.files
	}
	return t.runCheckIn(ctx, stage, t.Work.Dir, tree)
}

func (t *try) runCheckIn(ctx context.Context, stage events.CheckStage, dir, tree string) (run attempt.CheckRun) {
	commands := []string{t.it.Settings.Check}
	if stage == events.StageOwn || stage == events.StageOwnBefore || stage == events.StageLandingOwn {
		commands = strings.Split(t.it.OwnCheck, "\n")
	}
	for _, command := range commands {
		if command == "" || ctx.Err() != nil {
			return attempt.CheckRun{}
		}
		run = t.RunCheck(ctx, events.Checked{Stage: stage, Command: command, Folder: t.it.Dir, Tree: tree}, dir, t.night.Timeout/time.Duration(len(commands)))
		if run.Result != events.CheckPassed {
			break
		}
	}
	return run
}

// checkBefore finds out how the checks stand before the agent.
func (t *try) checkBefore(ctx context.Context) {
	content, pristine := t.place.startingPoint()
	endTurn := t.shareBaselines(ctx)
	defer endTurn()
	t.baseline = t.baselines[t.startAt(content)]
	needsBaseline := t.it.Settings.Check != "" && t.baseline == ""
	needsOwn := t.it.OwnCheck != "" && t.it.OwnBefore == ""
	if !needsBaseline && !needsOwn {
		return
	}
	if !pristine {
		t.recallBefore(ctx)
		return
	}
	t.place.check(ctx, func() {
		if needsBaseline && t.timeLeft() > 0 {
			t.baseline = t.runCheck(ctx, events.StageBaseline).Result
		}
		endTurn()
		if needsOwn && t.timeLeft() > 0 {
			t.it.OwnBefore = t.runCheck(ctx, events.StageOwnBefore).Result
		}
	})
	// A check may change tracked files, as a formatter does.
	after, _ := t.place.startingPoint()
	t.baselines[t.startAt(content)] = t.baseline
	t.baselines[t.startAt(after)] = t.baseline
}

// recallBefore is for a worktree that has work from an earlier run of this night. It takes the
// results that were recorded before that work.
func (t *try) recallBefore(ctx context.Context) {
	for _, e := range t.rec.Decisive(t.rec.Log.Skim(ctx, t.rec.Config.Host, t.rec.NightName, events.TypeChecked)) {
		switch check, _ := e.Data.(events.Checked); {
		case check.Stage == events.StageBaseline && check.Folder == t.it.Dir && check.Command == t.rec.Masker.Text(t.it.Settings.Check):
			t.baseline = check.Result
		case check.Stage == events.StageOwnBefore && check.Item == t.it.ID:
			t.it.OwnBefore = check.Result
		}
	}
}

// noteBaseline keeps the last result of night.check for the next item, which starts from this one's work.
func (t *try) noteBaseline() {
	if t.shared.Result != "" {
		content, _ := t.place.startingPoint()
		t.baselines[t.startAt(content)] = t.shared.Result
	}
}

// needsChecks is false for an answer that changed nothing in a git repository, and has no check
// of its own. A check that was already failing says nothing about it.
func (t *try) needsChecks(ctx context.Context) bool {
	if t.it.OwnCheck != "" || t.it.Settings.Check == "" {
		return t.it.OwnCheck != ""
	}
	return !kinds.Talk(t.it.Kind) || t.Exit.Repo == "" || t.place.change(ctx).commits != nil
}

func (t *try) asksForWords() bool { return kinds.Talk(t.it.Kind) || t.it.Kind == events.KindVerify }

// checkAfter runs the checks on a success, and fails the attempt if one fails. It returns the
// failures that a fix round may repair: a night.check that was already failing is not the item's doing.
func (t *try) checkAfter(ctx context.Context) (fixable []attempt.CheckRun) {
	t.place.check(ctx, func() {
		t.own = t.runCheck(ctx, events.StageOwn)
		t.shared = t.runCheck(ctx, events.StageNight)
	})
	// Once the item has made it pass, a later failure is worth a fix round.
	fixable = t.judgeChecks()
	if t.shared.Result == events.CheckPassed && t.it.InWorktree {
		t.baseline = events.CheckPassed
	}
	return fixable
}

// judgeChecks gives the attempt the result of the checks that have just run.
func (t *try) judgeChecks() (fixable []attempt.CheckRun) {
	if t.it.OwnCheck != "" && t.own.Result == "" || t.it.Settings.Check != "" && t.shared.Result == "" {
		t.SetStatus(events.StatusInterrupted, "", "")
		return nil
	}
	t.Exit.Check = events.CheckPassed
	if t.own.Failed() {
		fixable = append(fixable, t.own)
	}
	if t.shared.Failed() && t.baseline != events.CheckFailed {
		fixable = append(fixable, t.shared)
	}
	if t.own.Failed() || t.shared.Failed() {
		t.Exit.Check = events.CheckFailed
		t.SetStatus(events.StatusFailure, events.ReasonCheck, cmp.Or(t.own.Detail, t.shared.Detail))
		t.OfferResume()
	}
	return fixable
}
