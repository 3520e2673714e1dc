package app

import (
	"context"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/producers/batch"
	"nightledger.example/ledger/projectors/stats"
)

// agents reports a problem if no agent could start before the deadline.
func (d *doctor) agents(ctx context.Context, request batch.Request) {
	_, deadline := request.Times(d.Workspace)
	cooling := map[string]time.Time{}
	fold, _ := d.Cooldowns(ctx)
	for _, c := range fold.Active(d.night.Start) {
		cooling[c.Agent] = c.Until
	}
	var obstacles []string
	usable := false
	for _, name := range request.Settings.Agents {
		program, err := batch.Locate(d.Config, name)
		until, cools := cooling[name]
		switch {
		case err != nil:
			obstacles = append(obstacles, err.Error())
		case cools:
			usable = usable || request.Settings.WaitForReset && request.Fits(deadline.Sub(until))
			obstacles = append(obstacles, d.say.F("%s cools down until %s. `ledger budget --clear %[1]s` ends that.", "%s は %s まで休止中です。`ledger budget --clear %[1]s` で解除できます。", name, until.Format("2006-01-02 15:04")))
		default:
			usable = true
		}
		if err == nil {
			d.add("agent", CheckOK, d.say.F("The agent %s is %s.", "エージェント %s は %s です。", name, program))
			if d.Config.Agents[name].NeedsWindowsSandbox() {
				d.add("agent", CheckNote, d.say.F(
					"%s has no Windows sandbox in its settings, and could not write without one, so ledger starts it with `-c windows.sandbox=unelevated`. To choose, set windows.sandbox in Codex's config.toml.",
					"%s の設定に Windows サンドボックスの指定がなく、そのままでは書き込めないため、`-c windows.sandbox=unelevated` を付けて起動します。変更するには Codex の config.toml で windows.sandbox を設定してください。", name))
			}
		}
	}
	for _, why := range obstacles {
		if usable {
			d.add("agent", CheckNote, why)
		} else {
			d.add("agent", CheckProblem, why)
		}
	}
}

// proof looks for a real item that had a result. Nothing else shows that the agent is
// logged in, and may write.
func (d *doctor) proof(ctx context.Context) {
	result := d.LastResult(ctx, func(event events.Event) bool {
		exit, _ := event.Data.(events.Exit)
		return stats.Result(event) && exit.Source == events.SourceNight && !exit.Answered
	})
	d.unproven = result == nil
	if d.unproven {
		d.add("proof", CheckNote, d.say.F("It is not proven: no item has ever ended as success or incomplete. Run `ledger run --max 1`.", "未実証（not proven）: 成功または未完了で終わった項目がまだありません。`ledger run --max 1` を実行してください。"))
	} else {
		d.add("proof", CheckOK, d.say.F("An item last came to a result at %s.", "最後に成果が出たのは %s です。", result.Time.In(d.Config.Zone).Format("2006-01-02 15:04")))
	}
}
