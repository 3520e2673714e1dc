package agents

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/coder/acp-go-sdk"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/proc"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/producers/internal/child"
)

// result turns how the conversation and the program ended into a [Result].
func (c *acpRun) result(ctx context.Context) Result {
	t, o := c.turn, c.outcome
	t.mu.Lock()
	defer t.mu.Unlock()
	if strings.Contains(t.out.Reply, ResultSuffix) {
		for line := range strings.Lines(t.out.Reply) {
			t.out.mention([]byte(line), false)
		}
	}
	r := Result{
		Stop: Failed, Code: c.child.Code, Elapsed: c.child.Elapsed, Usage: c.usage(), Reply: strings.TrimSpace(t.out.Reply),
		Session: o.session.SessionID, OpaqueSession: true, Mentions: t.out.Mentions, Refused: c.refused(),
	}
	timedOut, stalled := errors.Is(c.child.Ended, proc.ErrTimeout), errors.Is(c.child.Ended, errStalled)
	switch {
	case ctx.Err() != nil && (!t.overInTime || o.answer.StopReason != acp.StopReasonEndTurn):
		r.Stop = Interrupted
	case t.broken():
		r.Failure = c.brokeProtocol()
	case t.prompted && !t.overInTime && timedOut:
		r.Stop, r.Detail = TimedOut, c.timedOut(c.silence())
	case t.prompted && !t.overInTime && stalled:
		r.Stop, r.Detail = Stalled, c.stalled(c.silence())
	case errors.Is(o.err, errNoAnswer):
		r.Failure = c.noAnswer(timedOut || stalled)
		r.SessionLost = o.method == o.agent.resumeMethod() && c.child.Ended == nil && r.Failure.Reason == events.ReasonError
	case o.err != nil:
		r.Failure = c.badAnswer()
	default:
		c.readStopReason(&r)
	}
	return r
}

// readStopReason gives the result of a turn that the agent ended.
func (c *acpRun) readStopReason(r *Result) {
	lang := c.settings.Lang
	switch reason := c.outcome.answer.StopReason; reason {
	case acp.StopReasonEndTurn:
		if len(c.turn.out.openCalls) > 0 {
			r.Unfinished = lang.F("it ended its turn before a tool call had returned", "ツールの呼び出しが終わる前にターンを終了しました")
		}
	case acp.StopReasonMaxTokens, acp.StopReasonMaxTurnRequests, acp.StopReasonCancelled:
		r.Unfinished = halted(lang, string(reason))
	case acp.StopReasonRefusal:
		r.Failure = &Failure{Reason: events.ReasonError, Text: child.Explain(r.Reply,
			lang.F("the model declined, with the stop reason refusal; reword the task", "モデルが依頼を断りました（停止理由 refusal）。依頼を書き直してください"))}
		return
	default:
		r.Failure = &Failure{Reason: events.ReasonError, Text: lang.F("it ended its turn with the stop reason %q, which ACP 1 does not have",
			"ACP 1 にない停止理由 %q でターンを終了しました", c.quote(string(reason)))}
		return
	}
	r.Stop = Finished
	switch limited := (Output{Stdout: r.Reply, Stderr: c.child.Stderr, LimitPattern: c.agent.LimitPattern}); {
	case limited.Limited():
		r.Failure = c.classify(ParsedOutput{Error: text.LastLines(r.Reply+"\n"+c.child.Stderr, 3)})
	case r.Refused != "":
		r.Failure = &Failure{Reason: events.ReasonBlocked, Text: lang.F("it was refused %s; %s", "%s を拒否されました。%s", r.Refused, c.refusalFix())}
	}
}

// refused lists the first refusals.
func (c *acpRun) refused() string {
	const most = 3
	var parts []string
	for _, refusal := range c.turn.refusals[:min(most, len(c.turn.refusals))] {
		parts = append(parts, c.describeRefusal(refusal))
	}
	lang := c.settings.Lang
	if more := len(c.turn.refusals) - most; more > 0 {
		parts = append(parts, lang.F("and %d more", "ほか%d件", more))
	}
	return strings.Join(parts, lang.F(", ", "、"))
}

func (c *acpRun) refusalFix() string {
	lang := c.settings.Lang
	if at := slices.IndexFunc(c.turn.refusals, func(r acpRefusal) bool { return !r.outside }); at >= 0 {
		return lang.F("to grant that, add %q to agents.%s.allow", "許可するには %q を agents.%s.allow に追加してください", c.turn.refusals[at].kind, c.agent.Name)
	}
	return lang.F("keep the task inside its folder", "作業フォルダの中で済む依頼にしてください")
}

// silence says what is known of a turn that did not end.
func (c *acpRun) silence() string {
	if c.turn.out.Worked || c.turn.out.Notice != "" {
		return cmp.Or(c.turn.out.Notice, c.strayAnswer())
	}
	return child.Explain(c.strayAnswer(), c.settings.Lang.F("it did not answer %s", "%s に応答しませんでした", acp.AgentMethodSessionPrompt))
}

// strayAnswer names an answer that may have been meant for the open request, or returns "".
func (c *acpRun) strayAnswer() string {
	if c.turn.strayID == "" {
		return ""
	}
	return c.settings.Lang.F("it sent an answer with the ID %s, but the request has the ID %d", "ID %s の応答が届きましたが、要求の ID は %d です", c.quote(c.turn.strayID), c.turn.request)
}

// quote returns the start of an agent's text for a message.
func (c *acpRun) quote(said string) string {
	return text.Head(text.Line(c.request.Child.Masker.Text(said)), 100)
}

// checkCommand is the fix for a program that does not speak the protocol.
func (c *acpRun) checkCommand() string {
	return c.settings.Lang.F("check that agents.%s.command starts it for ACP", "agents.%s.command が ACP 用の起動コマンドか確認してください", c.agent.Name)
}

// loginPrompt matches what a program prints when it waits for a person to log in.
var loginPrompt = text.Pattern(`(?i)\b(?:please|must|need to|to continue,?) (?:log ?in|sign ?in|authenticate)\b|\b(?:log ?in|sign[ -]?in|authentication|authorization) (?:is )?(?:required|page|code|url)` +
	`|\b(?:visit|open|go to|press)\b.*\bto (?:authori[sz]e|authenticate|log ?in|sign ?in)\b|\b(?:enter|paste) .*\b(?:api key|password|(?:device|verification|one-time) code)|ログイン(?:してください|が必要)`)

func (c *acpRun) brokeProtocol() *Failure {
	lang := c.settings.Lang
	if c.turn.overlong {
		return &Failure{Reason: events.ReasonError, Text: lang.F("it sent a line of over %d MiB, which is too long for a message", "メッセージの上限 %d MiB を超える行を送ってきました", maxACPLine>>20)}
	}
	// Before the model's first step, the line cannot be its prose or a tool's output.
	if noise := c.turn.noise; !c.turn.out.Worked && (loginPrompt().MatchString(noise) || c.classify(ParsedOutput{Error: noise}).Reason == events.ReasonAuth) {
		return &Failure{Reason: events.ReasonAuth, Text: lang.F("it asked for a login with %q; log in to it by hand, or give it a key in agents.%s.env",
			"ログインを求められました（%q）。手動でログインするか、agents.%s.env でキーを渡してください", c.quote(noise), c.agent.Name)}
	}
	return &Failure{Reason: events.ReasonError, Unusable: !c.turn.prompted, Text: lang.F(
		"it printed %q on stdout, which is not a JSON-RPC message; %s", "標準出力に JSON-RPC ではない %q を出力しました。%s", c.quote(c.turn.noise), c.checkCommand())}
}

// noAnswer explains a request that the agent left open, by its silence or by its exit.
func (c *acpRun) noAnswer(silent bool) *Failure {
	lang, method := c.settings.Lang, c.outcome.method
	f := c.classify(ParsedOutput{Structured: true, Notice: c.turn.out.Notice})
	if f.Reason == events.ReasonError && !c.turn.prompted && loginPrompt().MatchString(f.Text) {
		f.Reason = events.ReasonAuth
	}
	var cause string
	switch {
	case silent:
		cause = lang.F("it did not answer %s in %s", "%[2]s待っても %[1]s に応答しませんでした", method, lang.Duration(c.child.Elapsed-c.progressAt))
	case c.turn.prompted:
		cause = lang.F("it exited in the middle of its turn: %s", "ターンの途中で終了しました: %s", c.child.State)
	default:
		cause = lang.F("it exited before it answered %s: %s", "%s に応答する前に終了しました: %s", method, c.child.State)
	}
	if method == acp.AgentMethodInitialize && f.Reason == events.ReasonError {
		cause += lang.F("; ", "。") + c.checkCommand()
		f.Unusable = true
	}
	f.Text = child.Explain(cmp.Or(f.Text, c.strayAnswer()), cause)
	return f
}

// The JSON-RPC error by which an agent asks for a login.
const acpAuthRequired = -32000

// badAnswer explains an error that the agent returned, or an answer that ledger cannot go on from.
func (c *acpRun) badAnswer() *Failure {
	lang, o := c.settings.Lang, c.outcome
	said, isAgents := errors.AsType[*acp.RequestError](o.err)
	switch {
	case errors.Is(o.err, errOtherVersion):
		return &Failure{Reason: events.ReasonError, Unusable: true, Text: lang.F("it speaks protocol version %s, and ledger speaks ACP version 1; install a release of it that speaks 1",
			"エージェントのプロトコルはバージョン %s ですが、ledger は ACP バージョン 1 に対応しています。1 に対応した版をインストールしてください", cmp.Or(c.quote(string(o.agent.ProtocolVersion)), "?"))}
	case errors.Is(o.err, errNoSessionID):
		return &Failure{Reason: events.ReasonError, Text: lang.F("its answer to %s has no usable sessionId; %s", "%s の応答に有効な sessionId がありません。%s", o.method, c.checkCommand())}
	case !isAgents:
		return &Failure{Reason: events.ReasonError, Text: o.err.Error()}
	}
	out := ParsedOutput{Error: errorText(said)}
	// Gemini CLI passes its API's status on as the code.
	if said.Code >= 400 && said.Code < 600 {
		out.status = said.Code
	}
	f := c.classify(out)
	switch {
	case f.Reason != events.ReasonError:
	case said.Code == acpAuthRequired:
		f.Reason = events.ReasonAuth
	case o.method == acp.AgentMethodInitialize:
		f.Unusable = true
		f.Text = child.Explain(f.Text, lang.F("it refused %s; %s", "%s を拒否しました。%s", o.method, c.checkCommand()))
	case o.method == acp.AgentMethodSessionSetMode:
		var modes []string
		for _, mode := range o.session.Modes.AvailableModes {
			modes = append(modes, mode.ID)
		}
		f.Unusable = true
		f.Text = child.Explain(f.Text, lang.F("it did not take agents.%s.mode; its modes are: %s", "agents.%s.mode を設定できません。選べるモード: %s", c.agent.Name, cmp.Or(c.quote(strings.Join(modes, ", ")), "-")))
	case o.method == acp.AgentMethodSessionSetConfigOption, o.method == acpSetModel:
		f.Text = child.Explain(f.Text, lang.F("it did not take the model %s; correct agents.%s.model, or choose the model in its own settings",
			"モデル %s を設定できません。agents.%s.model を直すか、エージェント側の設定でモデルを選んでください", c.agent.Model, c.agent.Name))
	default:
		f.Text = child.Explain(f.Text, lang.F("error %[2]d from %[1]s", "%s のエラー %d", o.method, said.Code))
	}
	return f
}

// errorText joins an error's message and its data, where the SDKs put the cause of an "Internal error".
func errorText(e *acp.RequestError) string {
	var whole string
	var data struct{ Message, Details string }
	decode(e.Data, &whole)
	decode(e.Data, &data)
	cause := cmp.Or(whole, data.Message, data.Details, string(e.Data))
	if cause == "null" || cause == "{}" || strings.Contains(e.Message, cause) {
		return cmp.Or(e.Message, unexplained)
	}
	return e.Message + ": " + cause
}
