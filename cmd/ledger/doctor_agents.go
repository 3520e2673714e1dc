package main

import (
	"context"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/producers/batch"
	"nightledger.example/ledger/projectors/stats"
)

// agents finds it a problem if no agent could start before the deadline.
func (e *doctor) agents(ctx context.Context, request batch.Request) {
	_, deadline := request.Times(e.Workspace)
	cooling := map[string]time.Time{}
	fold, _ := e.Cooldowns(ctx)
	for _, c := range fold.Active(e.night.Start) {
		cooling[c.Agent] = c.Until
	}
	var hindered []string
	usable := false
	for _, name := range request.Settings.Agents {
		program, err := batch.Locate(e.Config, name)
		until, cools := cooling[name]
		switch {
		case err != nil:
			hindered = append(hindered, err.Error())
		case cools:
			usable = usable || request.Settings.WaitForReset && request.Fits(deadline.Sub(until))
			hindered = append(hindered, e.say.F("%s cools down until %s. `ledger budget --clear %[1]s` ends that.", "%s は %s まで休止中です。`ledger budget --clear %[1]s` で解除できます。", name, until.Format("2006-01-02 15:04")))
		default:
			usable = true
		}
		if err == nil {
			e.add("agent", checkOK, e.say.F("The agent %s is %s.", "エージェント %s は %s です。", name, program))
			if e.Config.Agents[name].NeedsWindowsSandbox() {
				e.add("agent", checkNote, e.say.F(
					"%s has no Windows sandbox in its settings, and could not write without one, so ledger starts it with `-c windows.sandbox=unelevated`. To choose, set windows.sandbox in Codex's config.toml.",
					"%s の設定に Windows サンドボックスの指定がなく、そのままでは書き込めないため、`-c windows.sandbox=unelevated` を付けて起動します。変更するには Codex の config.toml で windows.sandbox を設定してください。", name))
			}
		}
	}
	for _, why := range hindered {
		if usable {
			e.add("agent", checkNote, why)
		} else {
			e.add("agent", checkProblem, why)
		}
	}
}

// proof looks for a real item that came to something. Nothing else shows that the agent is
// logged in, and may write.
func (e *doctor) proof(ctx context.Context) {
	result := e.LastResult(ctx, func(event events.Event) bool {
		exit, _ := event.Data.(events.Exit)
		return stats.Result(event) && exit.Source == events.SourceNight && !exit.Answered
	})
	if e.unproven = result == nil; e.unproven {
		e.add("proof", checkNote, e.say.F("It is not proven: no item has ever ended as success or incomplete. Run `ledger run --max 1`.", "未実証（not proven）: 成功または未完了で終わった項目がまだありません。`ledger run --max 1` を実行してください。"))
	} else {
		e.add("proof", checkOK, e.say.F("An item last came to a result at %s.", "最後に成果が出たのは %s です。", result.Time.In(e.Config.Zone).Format("2006-01-02 15:04")))
	}
}
