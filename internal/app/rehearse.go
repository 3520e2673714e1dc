package app

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"nightledger.example/ledger/deploy"
	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/producers/batch"
)

// RehearseOptions adds to a rehearsal.
type RehearseOptions struct {
	// Notify also sends a test message to the user's own channels.
	Notify bool
	// Keep leaves the scratch home behind. If it is set, it gets the home's path before the night starts.
	Keep func(scratch string)
}

// Rehearse runs tonight now, in a scratch home and with a stand-in agent, and checks the traces.
// Like [Doctor], it replaces the process's environment for a moment.
func Rehearse(ctx context.Context, w *workspace.Workspace, o RehearseOptions) (CheckReport, error) {
	if w.Broken != nil {
		return CheckReport{}, w.Broken
	}
	d, _, err := loadDescription(ctx, w, deploy.Options{})
	if err != nil {
		return CheckReport{}, err
	}
	scratch, err := scratchHome("rehearsal")
	if err != nil {
		return CheckReport{}, err
	}
	if o.Keep != nil {
		o.Keep(scratch)
	} else {
		defer os.RemoveAll(scratch)
	}
	say := words(w)
	r := rehearsal{own: w, say: say, scratch: home.Dir(scratch)}
	withNightEnv(w, d, func(bare *workspace.Workspace) {
		r.expect("settings", bare.Broken == nil, say.F("Your settings can be read in the scheduler's environment.", "スケジューラの環境でも設定を読めます。"),
			say.Trouble(events.ReasonSettings, "", fmt.Sprint(bare.Broken)))
		if abort := (batch.Request{Settings: w.Config.Night}).Obstacle(); abort != nil {
			r.add("settings", CheckProblem, say.Trouble(abort.Reason, abort.Subject, abort.Detail))
		}
		// The sources are tested here. The scratch home has none, so that nothing is posted.
		if bare.Broken == nil && bare.Config.Night.Enabled {
			plan, abort := batch.MakePlan(ctx, bare, batch.Request{Settings: bare.Config.Night, Began: bare.Now()})
			r.withoutTodo = abort == nil && !slices.Contains(plan.Sources, bare.Config.Night.Todo)
			if abort == nil {
				checkSources(ctx, bare, plan, &r.CheckReport)
			}
		}
	})
	if err := r.perform(ctx, d); err != nil {
		return CheckReport{}, err
	}
	if o.Notify {
		withNightEnv(w, d, func(bare *workspace.Workspace) { sendTestMessage(ctx, bare, &r.CheckReport) })
	}
	conclusion := say.F("The rehearsal failed; --keep leaves its home to look into.", "リハーサルは失敗しました。--keep で一時的なホームを残して調べられます。")
	if r.OK {
		conclusion = say.F("The rehearsal went through. Only `ledger run --max 1` proves the real agent.", "リハーサルは通りました。本物のエージェントは `ledger run --max 1` で確認してください。")
	}
	r.Conclusion = strings.TrimSpace(r.message + "\n\n" + conclusion)
	return r.CheckReport, nil
}
