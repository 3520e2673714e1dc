package attempt

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/proc"
	"nightledger.example/ledger/internal/text"
)

// judge gives the attempt the first status that fits how its child ended.
func (a *attempt) judge(ctx context.Context, child ended, slot *resultSlot, tree workTree) {
	e := &a.exit
	e.Code, e.Summary, e.SessionID = child.Code, child.Reply, child.SessionID
	e.InputTokens += child.InputTokens
	e.OutputTokens += child.OutputTokens
	e.CostUSD += child.CostUSD
	e.Turns += child.Turns
	lang, lingered := a.rec.Config.Lang, errors.Is(child.Ended, errLingered)
	switch {
	// A shutdown signals the child too, which may exit before we hear of it.
	case ctx.Err() != nil && child.Code != 0:
		a.end(events.StatusInterrupted, "", "")
	case errors.Is(child.Ended, proc.ErrTimeout):
		a.end(events.StatusTimeout, "", lang.F("ended after %s", "%sで打ち切りました", lang.Duration(a.work.Timeout)))
	case errors.Is(child.Ended, errStalled):
		a.end(events.StatusTimeout, events.ReasonStalled, lang.F("silent for %s", "%s応答がありませんでした", lang.Duration(a.night.Stall)))
	case child.Error != "" || child.Code != 0 && !lingered:
		a.fail(child)
	default:
		a.judgeWork(ctx, child, slot, tree)
	}
}

func (a *attempt) fail(child ended) {
	trouble := child.Trouble(child.stdout, child.stderr, a.rec.Now())
	status, detail := events.StatusFailure, trouble.Text
	if trouble.Reason == events.ReasonLimit {
		status, a.until = events.StatusDeferred, trouble.Until
	} else if child.Error == "" {
		detail = explain(trouble.Text, child.State)
	}
	a.end(status, trouble.Reason, detail)
}

// explain puts how a child ended behind its last words, where a cut spares it.
func explain(said, state string) string {
	if said == "" {
		return state
	}
	return said + " (" + state + ")"
}

// judgeWork judges a child that ended well by what it has to show.
func (a *attempt) judgeWork(ctx context.Context, child ended, slot *resultSlot, tree workTree) {
	result, err := slot.read(child.Mentions, a.used)
	switch {
	case err != nil:
		a.end(events.StatusFailure, events.ReasonResult, err.Error())
	case result != nil:
		a.exit.Summary = cmp.Or(result.Summary, a.exit.Summary)
		if a.end(events.StatusIncomplete, "", ""); *result.Completed {
			a.exit.Status = events.StatusSuccess
		}
	case len(child.Denied) > 0:
		a.end(events.StatusFailure, events.ReasonBlocked, a.rec.Config.Lang.F(
			"it was refused %s; allow that in the agent's own settings", "%s の使用を拒否されました。エージェント側の設定で許可してください", strings.Join(child.Denied, ", ")))
	case child.Plain && !child.Structured:
		a.exit.Summary = text.LastLines(child.stdout, 3)
		a.end(events.StatusSuccess, "", "")
	case tree.changed(ctx):
		a.end(events.StatusSuccess, "", "")
	default:
		a.end(events.StatusEmpty, "", "")
	}
}
