package demo

import (
	"slices"
	"testing"
	"time"

	"nightledger.example/ledger/deploy/verifier"
	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/notifier"
	"nightledger.example/ledger/projectors/verdict"
)

func TestTheStoryIsTheSameAtAnyHour(t *testing.T) {
	want := []events.Code{
		"complete", "complete", "complete", "login-failed", "complete", "complete", "deadline-cut",
		"complete", "not-fired", "complete", "interrupted", "attention", "complete", "deadline-cut",
	}
	for _, c := range []struct {
		name, zone, now string
		lang            text.Lang
	}{
		{"afternoon", "UTC", "2026-01-20 15:00:00", text.English},
		{"night", "Asia/Tokyo", "2026-01-20 03:00:00", text.Japanese},
		{"verification", "Asia/Tokyo", "2026-01-20 07:45:00", text.Japanese},
		{"midnight", "UTC", "2026-01-20 00:10:00", text.English},
		{"spring forward", "America/New_York", "2026-03-08 09:05:00", text.English},
		{"fall back", "America/New_York", "2026-11-01 23:59:00", text.English},
	} {
		t.Run(c.name, func(t *testing.T) {
			zone, _ := time.LoadLocation(c.zone)
			now, _ := time.ParseInLocation(time.DateTime, c.now, zone)
			dir := home.Dir(t.TempDir())
			ctx := t.Context()
			standIn := []string{"stand-in", `a\b "c"`}
			if err := (Stage{Home: dir, Lang: c.lang, StandIn: standIn}).Fill(ctx, now); err != nil {
				t.Fatal(err)
			}
			w := workspace.Open(dir, &steppedClock{now})
			defer w.Close()
			if w.Broken != nil || len(w.Config.Warnings) > 0 {
				t.Fatal(w.Broken, w.Config.Warnings)
			}
			for name, agent := range w.Config.Agents {
				if agent.Kind != config.KindCommand || !slices.Equal(agent.Command, standIn) {
					t.Errorf("%s is no stand-in", name)
				}
			}
			var codes []events.Code
			for _, night := range w.Log.Nights(ctx, w.Config.Host, "") {
				all := w.Log.Night(ctx, w.Config.Host, night)
				if i := slices.IndexFunc(all, func(e events.Event) bool { return e.Shifted || e.Time.After(now) }); i >= 0 {
					t.Errorf("%+v is not history", all[i])
				}
				if again, recorded, _ := verdict.Replay(all, now); recorded != nil {
					codes = append(codes, recorded.Code)
					if again.Code != recorded.Code || again.Counts != recorded.Counts {
						t.Errorf("%s replays as %+v", night, again)
					}
				}
			}
			if !slices.Equal(codes, want) {
				t.Errorf("got %v, want %v", codes, want)
			}
			if v := verifier.Preview(ctx, w, verifier.Due(ctx, w, false)); v.Code != events.CodeDeadlineCut {
				t.Errorf("status would tell of %s", v.Code)
			}
			if cooling, owed := w.Cooling(ctx), notifier.Owed(ctx, w); len(cooling) != 1 || len(owed) > 0 {
				t.Errorf("%v cool down, and %v are owed", cooling, owed)
			}
		})
	}
}
