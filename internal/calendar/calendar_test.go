package calendar

import (
	"math/rand/v2"
	"testing"
	"time"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func at(s string) time.Time { return must(time.Parse(time.RFC3339, s)) }

func TestAfter(t *testing.T) {
	for name, c := range map[string]struct{ zone, now, clock, want string }{
		"evening":           {"Asia/Tokyo", "2026-01-01T19:00:00+09:00", "7:30", "2026-01-02T07:30:00+09:00"},
		"on the dot":        {"Asia/Tokyo", "2026-01-01T07:30:00+09:00", "０７：３０", "2026-01-02T07:30:00+09:00"},
		"short night":       {"America/New_York", "2026-03-08T00:30:00-05:00", "07:30", "2026-03-08T07:30:00-04:00"},
		"skipped":           {"America/New_York", "2026-03-08T00:30:00-05:00", "02:30", "2026-03-08T03:00:00-04:00"},
		"repeated":          {"America/New_York", "2026-11-01T00:30:00-04:00", "01:30", "2026-11-01T01:30:00-04:00"},
		"not a second time": {"America/New_York", "2026-11-01T01:10:00-05:00", "01:30", "2026-11-02T01:30:00-05:00"},
		"skipped midnight":  {"America/Santiago", "2026-09-05T20:00:00-04:00", "00:30", "2026-09-06T01:00:00-03:00"},
	} {
		got := must(ParseTimeOfDay(c.clock)).After(at(c.now), must(time.LoadLocation(c.zone)))
		if got.Format(time.RFC3339) != c.want {
			t.Errorf("%s: got %v, want %s", name, got, c.want)
		}
	}
}

func TestNames(t *testing.T) {
	zone := must(time.LoadLocation("Asia/Tokyo"))
	usual, evening := Nights{zone, 30, 7*60 + 45}, Nights{zone, 23 * 60, 7*60 + 45}
	for i, c := range [][2]string{
		{usual.Of(at("2026-01-01T23:00:00+09:00")).Name, "2026-01-02"},
		{usual.Of(at("2026-01-02T07:44:59+09:00")).Name, "2026-01-02"},
		{usual.Of(at("2026-01-02T07:45:00+09:00")).Name, "2026-01-03"},
		{usual.Started(at("2026-01-02T09:00:00+09:00")).Name, "2026-01-02"},
		{usual.Ended(at("2026-01-02T07:44:00+09:00")).Name, "2026-01-01"},
		{evening.Of(at("2026-01-02T03:00:00+09:00")).Name, "2026-01-01"},
		{evening.Ended(at("2026-01-02T07:45:00+09:00")).Name, "2026-01-01"},
	} {
		if c[0] != c[1] {
			t.Errorf("case %d: got %s, want %s", i, c[0], c[1])
		}
	}
}

func TestEveryInstantIsInExactlyOneNight(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	for _, name := range []string{"UTC", "Europe/London", "America/Santiago", "Australia/Lord_Howe", "Pacific/Kiritimati"} {
		zone := must(time.LoadLocation(name))
		for range 3000 {
			nights := Nights{zone, TimeOfDay(dice.IntN(240)), TimeOfDay(dice.IntN(1440))}
			now := at("2024-01-01T00:00:00Z").Add(time.Duration(dice.Int64N(int64(20 * 365 * 24 * time.Hour))))
			n := nights.Of(now)
			if now.Before(n.Begin) || !now.Before(n.End) || n.Start.Before(n.Begin) || n.Start.After(n.End) ||
				!nights.Ended(now).End.Equal(n.Begin) || must(nights.Named(n.Name)) != n {
				t.Fatalf("%+v at %v: %+v", nights, now, n)
			}
		}
	}
}
