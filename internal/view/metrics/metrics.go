// Package metrics shows what the projectors know as Prometheus gauges. [Render] returns
// them for a scrape, and [Write] leaves them for node_exporter's textfile collector.
//
// No label holds a title, a summary or a date, so there are few series and they reveal nothing
// about the work.
package metrics

import (
	"context"
	"fmt"
	"math"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/projectors/slots"
)

// Render returns this host's metrics in the text format, version 0.0.4. It records nothing.
func Render(ctx context.Context, w *workspace.Workspace) []byte {
	x := &exposition{host: w.Config.Host}
	health := app.Health(ctx, w)
	x.gauge("last_verdict_timestamp_seconds", "When the newest judged night got its last verdict, or 0 if none has one.", timestamp(timeOf(health.LastVerdict)))
	x.gauge("last_result_timestamp_seconds", "When an agent's work last ended as a success or as incomplete, or 0 if it never has.",
		timestamp(timeOf(health.LastResult)))
	if health.LastVerdict != nil {
		v, _ := health.LastVerdict.Data.(events.Verdict)
		x.verdict(v)
	}
	x.gauge("run_alive", "1 while a run holds the lock.", boolean(health.Running))
	x.gauge("killswitch_on", "1 while the killswitch stops nights.", boolean(health.Killswitch))
	x.gauge("verdicts_owed", "Verdicts that are still to be sent, counted once for each channel.", number(len(health.Owed)))
	x.limits(health)
	x.tasks(health.Tasks)
	x.review(health.Work)
	return x.text
}

func timeOf(e *events.Event) time.Time {
	if e == nil {
		return time.Time{}
	}
	return e.Time
}

func (x *exposition) verdict(v events.Verdict) {
	var levels []sample
	for _, level := range []events.Level{events.LevelOK, events.LevelWarn, events.LevelAlarm} {
		levels = append(levels, boolean(v.Level == level, label{"level", string(level)}))
	}
	x.gauge("last_verdict_level", "1 for the level of the last verdict, and 0 for the others.", levels...)
	x.gauge("last_verdict_info", "The level and the code of the last verdict. Always 1.", number(1, label{"level", string(v.Level)}, label{"code", string(v.Code)}))
	items := func(status events.Status, n int) sample { return number(n, label{"status", string(status)}) }
	c := v.Counts
	x.gauge("last_night_items", "The planned items of the last judged night, by status.",
		items(events.StatusSuccess, c.Success), items(events.StatusIncomplete, c.Incomplete), items(events.StatusEmpty, c.Empty),
		items(events.StatusFailure, c.Failure), items(events.StatusTimeout, c.Timeout), items(events.StatusDeferred, c.Deferred),
		items(events.StatusInterrupted, c.Interrupted), items(events.StatusRunning, c.Running), items(events.StatusUnprocessed, c.Unprocessed))
	x.gauge("last_night_cost_usd", "What that night cost in US dollars, as reported by the agents.", number(math.Round(v.Spent.CostUSD*1e6)/1e6))
	x.gauge("last_night_unpriced_attempts", "That night's attempts that reported no cost.", number(v.Spent.Unpriced))
	x.gauge("last_night_tokens", "The tokens that the agents read and wrote that night.",
		number(v.Spent.InputTokens, label{"direction", "input"}), number(v.Spent.OutputTokens, label{"direction", "output"}))
	x.gauge("last_night_work_seconds", "How long that night's attempts took in all.", number(float64(v.Spent.ElapsedMS)/1000))
}

func (x *exposition) limits(health app.HealthReport) {
	var ends []sample
	for _, cooldown := range health.Cooldowns {
		ends = append(ends, timestamp(cooldown.Until, label{"agent", cooldown.Agent}))
	}
	x.gauge("cooldown_end_timestamp_seconds", "When an agent that is cooling down may start again.", ends...)
	allowance := health.Allowance
	x.gauge("allowance_cap_calls", "The unattended calls that a day allows.", number(allowance.Cap))
	x.gauge("allowance_used_calls", "The unattended calls that were granted today.", number(allowance.Used))
	x.gauge("allowance_remaining_calls", "The unattended calls that are left today.", number(allowance.Remaining))
}

func (x *exposition) tasks(counts map[slots.State]int) {
	var samples []sample
	for _, state := range []slots.State{app.TaskPending, slots.Running, slots.Ran, slots.Failed, slots.Deferred, slots.Missed, app.TaskDisabled} {
		samples = append(samples, number(counts[state], label{"state", string(state)}))
	}
	x.gauge("scheduled_tasks", "Scheduled tasks, by what became of their latest occurrence.", samples...)
}

func (x *exposition) review(work app.TrendsReport) {
	window := fmt.Sprintf("the last %d nights", app.DefaultStatsNights)
	x.gauge("review_waiting_items", "The work that waits for review, of all nights.", number(work.Waiting))
	x.gauge("review_decided_items", "The work that was accepted or rejected in "+window+".",
		number(work.Total.Accepted, label{"decision", string(events.Accepted)}), number(work.Total.Rejected, label{"decision", string(events.Rejected)}))
	if work.Total.CostPerAcceptedUSD > 0 {
		x.gauge("cost_per_accepted_usd", "What "+window+" cost in US dollars, for each accepted item.", number(work.Total.CostPerAcceptedUSD))
	}
}
