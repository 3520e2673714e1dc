package attempt

import (
	"context"
	"io"
	"strings"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/sys/capture"
	"nightledger.example/ledger/producers/internal/agents"
)

// ask puts the work to an API model once, and returns how long that took.
func (a *attempt) ask(ctx context.Context) time.Duration {
	lang, began := a.rec.Config.Lang, a.rec.Clock.Awake()
	timeout := a.timeLimit() - a.elapsed
	bounded, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	// The prompt leaves the machine, so it is masked like a message.
	answer := agents.Ask(bounded, a.agent, a.rec.Masker.Text(a.modelPrompt()), a.rec.Masker, a.rec.Now())
	took := a.rec.Clock.Awake() - began
	a.elapsed += took
	a.exit.InputTokens, a.exit.OutputTokens = a.exit.InputTokens+answer.InputTokens, a.exit.OutputTokens+answer.OutputTokens
	if a.exit.Code = 1; answer.Failure == nil {
		a.exit.Code, a.exit.Turns = 0, 1
	}
	switch {
	case answer.Failure != nil && ctx.Err() != nil:
		a.end(events.StatusInterrupted, "", "")
	case answer.Failure != nil && bounded.Err() != nil:
		a.end(events.StatusTimeout, "", lang.F("no answer within %s; raise agents.%s.timeout, or the work's own",
			"%s以内に回答がありませんでした。agents.%s.timeout か、作業のタイムアウトを延ばしてください", lang.Duration(a.elapsed), a.agent.Name))
	case answer.Failure != nil:
		a.meet(*answer.Failure)
		a.keep("stderr", answer.Failure.Text)
	case answer.Text == "":
		a.end(events.StatusEmpty, "", lang.F("the reply was empty%s; reword the request, or choose another agent",
			"回答が空でした%s。依頼を書き直すか、別のエージェントを選んでください", strings.TrimSuffix(" ("+answer.Stopped+")", " ()")))
	case strings.Contains(answer.Text, needsTools) && !strings.Contains(a.task()+a.attachments(), needsTools), answer.Text == needsTools:
		a.end(events.StatusEmpty, "", lang.F("it cannot be done without files or tools; attach what it needs, or choose a coding agent",
			"ファイルやツールがないと実行できません。必要な資料を添付するか、コーディングエージェントを選んでください"))
	default:
		a.exit.Summary, a.exit.Answered = answer.Text, true
		if a.end(events.StatusSuccess, "", ""); answer.Stopped == "length" {
			a.exit.Detail = lang.F("the answer was cut at the model's own limit", "回答はモデルの上限で途切れています")
		} else if strings.HasPrefix(answer.Stopped, "content_filter") {
			a.exit.Detail = lang.F("the provider's filter left out a part of the answer", "回答の一部が提供元のフィルターで省かれています")
		}
		a.keep("stdout", answer.Text)
	}
	return took
}

// keep puts what a model said where a program's output would be.
func (a *attempt) keep(stream, said string) {
	file := capture.New(a.rec.Home.Output(a.rec.NightName, a.id+"."+stream), a.rec.Masker)
	_, _ = io.WriteString(file, said+"\n")
	unkept(a.rec, file.Close())
}
