package agents

import (
	"context"
	"errors"
	"strings"

	"nightledger.example/ledger/internal/config"
)

func init() {
	drivers[config.KindAPI] = func(agent config.Agent, settings *config.Config) Driver { return apiDriver{agent, settings} }
}

// apiDriver asks a model behind an OpenAI-compatible API.
type apiDriver struct {
	agent    config.Agent
	settings *config.Config
}

func (d apiDriver) Ready() (string, error) {
	agent, lang := d.agent, d.settings.Lang
	var err error
	switch {
	case agent.BaseURL == "":
		err = errors.New(lang.F("%s has no address; set agents.%[1]s.base_url", "%s の接続先がありません。agents.%[1]s.base_url を設定してください", agent.Name))
	case agent.Key == "" && agent.KeyVariable != "":
		err = errors.New(lang.F("%s has no key; add a line %s=… to secrets.env", "%s のキーがありません。secrets.env に %s=… を追加してください", agent.Name, agent.KeyVariable))
	case agent.Key == "":
		err = errors.New(lang.F("%s has no key; set agents.%[1]s.key", "%s のキーがありません。agents.%[1]s.key を設定してください", agent.Name))
	}
	return agent.Model, err
}

func (d apiDriver) Capabilities() Capabilities { return Capabilities{Timeout: d.agent.Timeout} }

func (d apiDriver) Run(ctx context.Context, r Request) (Result, error) {
	lang, clock, masker := d.settings.Lang, r.Child.Clock, r.Child.Masker
	began := clock.Awake()
	bounded, cancel := context.WithTimeout(ctx, r.Timeout)
	defer cancel()
	// The prompt leaves the machine, so it is masked like a message.
	answer := Ask(bounded, d.agent, masker.Text(r.Prompt), masker, clock.Now().In(d.settings.Zone))
	result := Result{Code: 1, Elapsed: clock.Awake() - began, Usage: Usage{InputTokens: answer.InputTokens, OutputTokens: answer.OutputTokens}.plausible()}
	switch {
	case answer.Failure == nil:
		result.Code = 0
		result.Usage.Turns = 1
		result.Reply = answer.Text
		result.Detail = d.explainStop(answer)
	case ctx.Err() != nil:
		result.Stop = Interrupted
	case bounded.Err() != nil:
		result.Stop = TimedOut
		result.Detail = lang.F("no answer within %s; raise agents.%s.timeout, or the work's own",
			"%s以内に回答がありませんでした。agents.%s.timeout か、作業のタイムアウトを延ばしてください", lang.Duration(r.AttemptTimeout-r.Timeout+result.Elapsed), d.agent.Name)
	default:
		result.Stop = Failed
		result.Failure = answer.Failure
		r.Child.Keep("stderr", answer.Failure.Text)
	}
	return result, nil
}

// explainStop says why an answer is empty or cut short, or returns "".
func (d apiDriver) explainStop(answer Answer) string {
	lang := d.settings.Lang
	switch {
	case answer.Text == "":
		return lang.F("the reply was empty%s; reword the request, or choose another agent",
			"回答が空でした%s。依頼を書き直すか、別のエージェントを選んでください", strings.TrimSuffix(" ("+answer.Stopped+")", " ()"))
	case answer.Stopped == "length":
		return lang.F("the answer was cut at the model's own limit", "回答はモデルの上限で途切れています")
	case strings.HasPrefix(answer.Stopped, "content_filter"):
		return lang.F("the provider's filter left out a part of the answer", "回答の一部が提供元のフィルターで省かれています")
	}
	return ""
}
