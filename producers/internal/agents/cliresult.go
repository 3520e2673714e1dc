package agents

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/proc"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/producers/internal/child"
)

// result turns how a program ended, and what it printed, into a [Result].
func (c *cliRun) result(ctx context.Context) Result {
	out, ended := c.output, c.child.Ended
	lingered := errors.Is(ended, errLingered)
	cutShort := ended != nil && !lingered && !out.Held && !errors.Is(ended, errLostAutoMode)
	r := Result{
		Code: c.child.Code, Elapsed: c.child.Elapsed, Reply: out.Reply, Session: out.SessionID, ResumeCommand: c.command.resume, Mentions: out.Mentions,
		Usage: out.usageSince(c.request.Session),
	}
	r.Usage.Incomplete = !out.UsageKnown() && (out.Worked || cutShort)
	r.Usage = r.Usage.plausible()
	switch {
	// A shutdown signals the child too, which may exit before the context ends.
	case ctx.Err() != nil && (c.child.Code != 0 || out.Error != ""):
		r.Stop = Interrupted
	case ended != nil && out.Held:
		r.Stop, r.Failure = Failed, c.failure()
	case errors.Is(ended, errLostAutoMode):
		r.Stop, r.Failure = Failed, c.lostAutoMode()
	case errors.Is(ended, proc.ErrTimeout):
		r.Stop, r.Detail = TimedOut, c.timedOut(out.Notice)
	case errors.Is(ended, errStalled):
		r.Stop, r.Detail = Stalled, c.stalled(out.Notice)
	case out.Error != "" || c.child.Code != 0 && !lingered:
		r.Stop, r.Failure = Failed, c.failure()
		r.SessionLost = c.request.Session != nil && !out.Worked && r.Failure.Reason == events.ReasonError
	default:
		r.Failure = c.failureDespiteExit()
		r.Unfinished = c.unfinished()
		r.MayBeFinished = out.Ending() == NoFinalEvent
		if out.Plain && !out.Structured {
			r.Plain = &c.child.Stdout
		}
	}
	return r
}

// failure classifies the error of a program that failed.
func (c *cliRun) failure() *Failure {
	f := c.classify(c.output)
	if f.Reason != events.ReasonLimit && f.Reason != events.ReasonAllowanceOff && c.output.Error == "" {
		f.Text = child.Explain(f.Text, c.child.State)
	}
	return f
}

// failureDespiteExit returns the limit or the refusal that a program met although it exited well, or nil.
func (c *cliRun) failureDespiteExit() *Failure {
	switch {
	case c.streams().Limited():
		return c.classify(ParsedOutput{Error: text.LastLines(c.child.Stdout+c.child.Stderr, 3)})
	case len(c.output.Denied) == 0:
		return nil
	case c.command.LostAutoMode(c.output):
		return c.lostAutoMode()
	}
	fix := c.settings.Lang.F("allow that in the agent's own settings", "エージェント側の設定で許可してください")
	return &Failure{Reason: events.ReasonBlocked, Text: c.refusedTools() + fix}
}

func (c *cliRun) lostAutoMode() *Failure {
	return &Failure{Reason: events.ReasonBlocked, Unusable: true, Text: c.refusedTools() + c.settings.Lang.F(
		`Claude Code did not grant the permission mode auto with the model %s, so it may not write; choose a newer model, or set agents.%s.args = ["--permission-mode", "acceptEdits"]`,
		`モデル %s では権限モード auto が有効にならず、Claude Code は書き込めません。新しいモデルを選ぶか、agents.%s.args = ["--permission-mode", "acceptEdits"] を設定してください`,
		cmp.Or(c.output.Model, c.agent.Model, "?"), c.agent.Name)}
}

// refusedTools names the tools that the agent was refused, as the start of a longer message.
func (c *cliRun) refusedTools() string {
	if len(c.output.Denied) == 0 {
		return ""
	}
	return c.settings.Lang.F("it was refused %s; ", "%s の使用を拒否されました。", strings.Join(c.output.Denied, ", "))
}

// unfinished says how the stream shows that the work was not over. It returns "" if it was.
func (c *cliRun) unfinished() string {
	lang := c.settings.Lang
	switch c.output.Ending() {
	case Halted:
		return halted(lang, c.output.Halt)
	case BackgroundTasks:
		return lang.F("it exited while its background tasks were running", "バックグラウンドのタスクが実行中のまま終了しました")
	case InToolCall:
		return lang.F("it exited before a tool call had returned", "ツールの呼び出しが終わる前に終了しました")
	case NoFinalEvent:
		return lang.F("its output broke off before its final event", "最後のイベントの前に出力が途切れました")
	default:
		return ""
	}
}

func halted(lang text.Lang, reason string) string {
	return lang.F("the agent's program stopped it early (%s)", "エージェントのプログラムが途中で停止させました（%s）", reason)
}
