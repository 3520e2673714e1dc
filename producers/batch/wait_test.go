package batch

import (
	"fmt"
	"testing"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/projectors/verdict"
)

// steps runs a night, calls waiting at each wait, and returns the verdict and the local
// time and the title of each spawn.
func (r *rig) steps(waiting func(), titles ...string) (v events.Verdict, spawns []string) {
	r.on = func(data events.Data) {
		switch data := data.(type) {
		case events.Spawn:
			r.clock.Race(0)
			spawns = append(spawns, r.w.Now().Format("15:04 ")+data.Title)
		case events.Wait:
			waiting()
		}
	}
	v, _ = r.night(titles...)
	return v, spawns
}

// sleepThrough has the machine sleep for two hours and a minute.
func (r *rig) sleepThrough() {
	r.clock.Jump(2*time.Hour - time.Minute)
	r.clock.Race(10 * time.Second)
}

func TestTheNightSleepsUntilTheResetAndGoesOnInOrder(t *testing.T) {
	r := tokyo(t, "timeout = '5m'")
	v, spawns := r.steps(func() {
		// Without a probe, its long silence must not be mistaken for a crash.
		r.want(verdict.Judge(r.w.Night(r.Context(), "2026-01-01"), r.w.Now().Add(2*time.Hour)).Code, "still-running")
		r.sleepThrough()
	}, "do:limit", "b")
	r.want([]any{v.Code, v.Counts.Success, spawns, v.Evidence[0].Topic}, []any{"complete", 2, "[00:30 do:limit 02:30 do:limit 02:30 b]", "waited"})
}

func TestAResetThatLeavesNoSlotIsNotWaitedFor(t *testing.T) {
	for _, night := range []string{"deadline = '02:35'", "wait_for_reset = false"} {
		t.Run(night, func(t *testing.T) {
			r := tokyo(t, night)
			v, spawns := r.steps(func() { t.Fatal("it waited") }, "do:limit", "b")
			r.want([]any{v.Code, v.Counts.Deferred, len(spawns), v.Items[1].Reason, v.Items[1].Until.Format("15:04")}, []any{"deferred", 2, 1, "cooldown", "02:30"})
		})
	}
}

func TestTheKillswitchEndsAWait(t *testing.T) {
	r := tokyo(t, "")
	v, spawns := r.steps(func() { r.write(r.w.Home.Killswitch(), "") }, "do:limit", "b")
	r.want([]any{v.Code, v.Counts.Deferred, v.Counts.Unprocessed, len(spawns)}, []any{"stopped", 1, 1, 1})
}

func TestClearingTheCooldownEndsAWait(t *testing.T) {
	r := tokyo(t, "")
	v, spawns := r.steps(func() {
		fold, _ := r.w.Cooldowns(r.Context())
		r.w.Recorder(r.w.Tonight()).Record(fold.Clear("test", r.w.Now()))
		r.clock.Race(time.Second)
	}, "do:limit")
	r.want([]any{v.Code, spawns}, []any{"complete", "[00:30 do:limit 00:30 do:limit]"})
}

func TestAMachineThatSleepsPastTheDeadlineStartsNothing(t *testing.T) {
	r := tokyo(t, "")
	v, spawns := r.steps(func() { r.clock.Jump(8 * time.Hour) }, "do:limit", "b")
	r.want([]any{v.Code, len(spawns)}, []any{"deadline-cut", 1})
}

func TestAnItemWithAnotherAgentRunsMeanwhile(t *testing.T) {
	r := tokyo(t, "")
	_, spawns := r.steps(r.sleepThrough, "do:limit", "b", "c\n  agent: other")
	r.want(spawns, "[00:30 do:limit 00:30 c 02:30 do:limit 02:30 b]")
}

func TestAnItemReachesALimitThreeTimesAtMost(t *testing.T) {
	r := tokyo(t, "deadline = '23:00'")
	v, spawns := r.steps(r.sleepThrough, "do:limit do:forever", "b")
	r.want([]any{v.Code, v.Counts.Success, len(spawns)}, []any{"deferred", 1, 4})
}

func TestALimitThatAnotherProcessReachesDefersTheNextItem(t *testing.T) {
	r := tokyo(t, "")
	r.on = func(data events.Data) {
		if data.Type() == events.TypeSpawn {
			until := events.At(r.w.Now().Add(30 * 24 * time.Hour))
			r.w.Recorder(r.w.Tonight()).Record(events.Deferred{Source: events.SourceDelegate, Agent: "test", Reason: events.ReasonLimit, Until: &until})
		}
	}
	v, _ := r.night("a", "b")
	r.want(fmt.Sprint(v.Counts.Success, v.Counts.Deferred), "1 1")
	r.on = func(events.Data) {}
	for _, want := range []string{"deferred", "complete"} {
		r.clock.Advance(29 * 24 * time.Hour)
		v, _ = r.night("b")
		r.want(v.Code, want)
	}
}
