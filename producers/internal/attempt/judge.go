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
	cutShort := child.Ended != nil && !lingered && !child.Held && !errors.Is(child.Ended, errLostAutoMode)
	if !child.UsageKnown() && (child.Worked || cutShort) {
		a.usageMissing = true
	}
	switch {
	// A shutdown signals the child too, which may exit before we hear of it.
	case ctx.Err() != nil && (child.Code != 0 || child.Error != ""):
		a.end(events.StatusInterrupted, "", "")
	case child.Ended != nil && child.Held:
		a.fail(child)
	case errors.Is(child.Ended, errLostAutoMode):
		a.failOnLostAutoMode(child)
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
	if failure.Reason != events.ReasonLimit && failure.Reason != events.ReasonAllowanceOff && child.Error == "" {
		failure.Text = explain(failure.Text, child.State)
	}
	a.meet(failure)
}

func (a *attempt) meet(failure agents.Failure) {
	a.end(events.StatusFailure, failure.Reason, failure.Text)
	a.retryAfter = failure.RetryAfter
	switch failure.Reason {
	case events.ReasonLimit:
		a.exit.Status = events.StatusDeferred
		a.until = new(events.At(failure.Until.In(a.rec.Config.Zone)))
	case events.ReasonAllowanceOff:
		a.exit.Unusable = true
		a.exit.Detail += a.rec.Config.Lang.F(" (waiting does not help; ask the account's admin to allow usage for %s)",
			"（待っても解除されません。%s の利用枠をアカウントの管理者に依頼してください）", a.agent.Name)
		// The next night takes up an item again. Other work has no time to wait for.
		if a.work.Source == events.SourceNight {
			a.exit.Status = events.StatusDeferred
		}
	default:
	}
}

func (a *attempt) failOnLostAutoMode(child ended) {
	a.exit.Unusable = true
	a.end(events.StatusFailure, events.ReasonBlocked, a.refusedTools(child)+a.rec.Config.Lang.F(
		`Claude Code did not grant the permission mode auto with the model %s, so it may not write; choose a newer model, or set agents.%s.args = ["--permission-mode", "acceptEdits"]`,
		`モデル %s では権限モード auto が有効にならず、Claude Code は書き込めません。新しいモデルを選ぶか、agents.%s.args = ["--permission-mode", "acceptEdits"] を設定してください`,
		cmp.Or(child.Model, a.agent.Model, "?"), a.agent.Name))
}

// refusedTools names the tools that a child was refused, as the start of a longer message.
func (a *attempt) refusedTools(child ended) string {
	if len(child.Denied) == 0 {
		return ""
	}
	return a.rec.Config.Lang.F("it was refused %s; ", "%s の使用を拒否されました。", strings.Join(child.Denied, ", "))
}

// unfinished says how a child's stream shows that its work was not over. It returns "" if it was.
func (a *attempt) unfinished(child ended) string {
	lang := a.rec.Config.Lang
	switch child.Ending() {
	case agents.Halted:
		return lang.F("the agent's program stopped it early (%s)", "エージェントのプログラムが途中で停止させました（%s）", child.Halt)
	case agents.BackgroundTasks:
		return lang.F("it exited while its background tasks were running", "バックグラウンドのタスクが実行中のまま終了しました")
	case agents.InToolCall:
		return lang.F("it exited before a tool call had returned", "ツールの呼び出しが終わる前に終了しました")
	case agents.NoFinalEvent:
		return lang.F("its output broke off before its final event", "最後のイベントの前に出力が途切れました")
	default:
		return ""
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
	unfinished := a.unfinished(child)
	if a.judgeResult(slot, child.Mentions) {
		// A wrapper may leave out the final event, so the result file outranks that alone.
		if a.exit.Status == events.StatusSuccess && unfinished != "" && child.Ending() != agents.NoFinalEvent {
			a.end(events.StatusIncomplete, events.ReasonUnfinished, unfinished)
		}
		return
	}
	switch {
	case a.output(child).Limited():
		a.meet(agents.ParsedOutput{Error: text.LastLines(child.stdout+child.stderr, 3)}.Failure(a.output(child), a.rec.Now().In(a.command.Zone)))
	case len(child.Denied) > 0 && a.command.LostAutoMode(child.ParsedOutput):
		a.failOnLostAutoMode(child)
	case len(child.Denied) > 0:
		a.end(events.StatusFailure, events.ReasonBlocked, a.refusedTools(child)+a.rec.Config.Lang.F(
			"allow that in the agent's own settings", "エージェント側の設定で許可してください"))
	case child.Plain && !child.Structured:
		if a.exit.Summary = text.LastLines(child.stdout, 3); kinds.Talk(a.work.Kind) {
			a.exit.Summary = strings.TrimSpace(child.stdout)
		}
		a.end(events.StatusSuccess, "", "")
	case !tree.changed(ctx):
		a.end(events.StatusEmpty, "", unfinished)
	case unfinished != "":
		a.end(events.StatusIncomplete, events.ReasonUnfinished, unfinished)
	default:
		a.end(events.StatusSuccess, "", "")
	}
}
