package attempt

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/proc"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/producers/internal/agents"
	"nightledger.example/ledger/producers/internal/kinds"
)

// judge gives the attempt the first status that fits how its child ended.
func (a *attempt) judge(ctx context.Context, child ended, slot *resultSlot, tree workTree) {
	e := &a.exit
	e.Code, e.Summary, e.SessionID = child.Code, child.Reply, cmp.Or(child.SessionID, e.SessionID)
	e.InputTokens += child.InputTokens
	e.OutputTokens += child.OutputTokens
	e.CostUSD += child.CostUSD
	e.Turns += child.Turns
	lang, lingered := a.rec.Config.Lang, errors.Is(child.Ended, errLingered)
	switch {
	// A shutdown signals the child too, which may exit before we hear of it.
	case ctx.Err() != nil && child.Code != 0:
		a.end(events.StatusInterrupted, "", "")
	case child.Ended != nil && child.Held:
		a.fail(child)
	case errors.Is(child.Ended, proc.ErrTimeout):
		a.end(events.StatusTimeout, "", explain(child.Notice, outOfTime(lang, a.work.Timeout)))
	case errors.Is(child.Ended, errStalled):
		a.end(events.StatusTimeout, events.ReasonStalled, explain(child.Notice, lang.F("silent for %s", "%s応答がありませんでした", lang.Duration(a.night.Stall))))
	case child.Error != "" || child.Code != 0 && !lingered:
		a.fail(child)
	default:
		a.judgeWork(ctx, child, slot, tree)
	}
}

func (a *attempt) output(child ended) agents.Output {
	return agents.Output{Stdout: child.stdout, Stderr: child.stderr, Prompt: a.work.Prompt, LimitPattern: a.agent.LimitPattern}
}

func (a *attempt) fail(child ended) {
	failure := child.Failure(a.output(child), a.rec.Now().In(a.command.Zone))
	if failure.Reason != events.ReasonLimit && child.Error == "" {
		failure.Text = explain(failure.Text, child.State)
	}
	a.meet(failure)
}

func (a *attempt) meet(failure agents.Failure) {
	if a.end(events.StatusFailure, failure.Reason, failure.Text); failure.Reason == events.ReasonLimit {
		a.exit.Status, a.until = events.StatusDeferred, new(events.At(failure.Until.In(a.rec.Config.Zone)))
	}
}

// explain puts how a child ended behind its last words, where a cut spares it.
func explain(said, state string) string {
	if said == "" {
		return state
	}
	return said + " (" + state + ")"
}

// judgeResult judges a child by its result file, and reports whether there is one.
func (a *attempt) judgeResult(slot *resultSlot, mentions []string) bool {
	result, err := slot.read(mentions, a.paths, a.used)
	if err != nil {
		a.end(events.StatusFailure, events.ReasonResult, err.Error())
	} else if result != nil {
		a.exit.Summary = cmp.Or(result.Summary, a.exit.Summary)
		if a.end(events.StatusIncomplete, "", ""); *result.Completed {
			a.exit.Status = events.StatusSuccess
		}
	}
	return err != nil || result != nil
}

// judgeWork judges a child that ended well by what it has to show.
func (a *attempt) judgeWork(ctx context.Context, child ended, slot *resultSlot, tree workTree) {
	switch {
	case a.judgeResult(slot, child.Mentions):
	case a.output(child).Limited():
		a.meet(agents.ParsedOutput{Error: text.LastLines(child.stdout+child.stderr, 3)}.Failure(a.output(child), a.rec.Now().In(a.command.Zone)))
	case len(child.Denied) > 0:
		a.end(events.StatusFailure, events.ReasonBlocked, a.rec.Config.Lang.F(
			"it was refused %s; allow that in the agent's own settings", "%s の使用を拒否されました。エージェント側の設定で許可してください", strings.Join(child.Denied, ", ")))
	case child.Plain && !child.Structured:
		if a.exit.Summary = text.LastLines(child.stdout, 3); kinds.Talk(a.work.Kind) {
			a.exit.Summary = strings.TrimSpace(child.stdout)
		}
		a.end(events.StatusSuccess, "", "")
	case tree.changed(ctx):
		a.end(events.StatusSuccess, "", "")
	default:
		a.end(events.StatusEmpty, "", "")
	}
}
