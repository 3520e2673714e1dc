package main

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"nightledger.example/ledger/internal/timetable"
)

// mentions counts the delivered messages that hold a text.
func (s *site) mentions(text string) (count int) {
	for _, m := range s.hook.received() {
		if strings.Contains(m.Text, text) {
			count++
		}
	}
	return count
}

// reportingNights lists the nights whose delivered messages hold a text.
func (s *site) reportingNights(text string) (nights []string) {
	for _, m := range s.hook.received() {
		if strings.Contains(m.Text, text) {
			nights = append(nights, m.Night)
		}
	}
	return slices.Compact(nights)
}

func january(day int, clock string) string {
	return fmt.Sprintf("2026-01-%02dT%s:00+09:00", day, clock)
}

// losePower runs a night, and then keeps only what the journal held once the item had started.
func (s *site) losePower(day int, clock string) {
	s.write("todo.md", fmt.Sprintf("- item of day %d\n  do succeed", day))
	s.hook.answer(404)
	s.at(january(day, clock)).ledger("run")
	s.hook.answer(200)
	night := fmt.Sprintf("2026-01-%02d", day)
	var kept strings.Builder
	cut := false
	for line := range strings.Lines(s.ledger("export")) {
		if !cut {
			kept.WriteString(line)
		}
		cut = cut || strings.Contains(line, `"type":"spawn"`) && strings.Contains(line, `"night":"`+night)
	}
	for _, folder := range []string{"journal", "log"} {
		s.must(os.RemoveAll(filepath.Join(s.home, folder)))
	}
	s.write("kept.jsonl", kept.String())
	s.ledger("import", filepath.Join(s.home, "kept.jsonl"))
	s.write("todo.md", "- later\n  do succeed")
}

func TestANightCutByAPowerLossIsReportedByOneLaterNight(t *testing.T) {
	t.Parallel()
	for name, after := range map[string]func(*site){
		"the next night runs first": func(s *site) { s.at(january(2, "00:30")).ledger("run") },
		"only verify comes":         func(s *site) { s.at(january(2, "07:45")).ledger("verify", "--scheduled") },
		"several nights pass":       func(s *site) { s.at(january(9, "00:30")).ledger("run") },
		"a run comes within the timeout": func(s *site) {
			s.at(january(1, "07:50")).ledger("run")
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, t.TempDir())
			s.losePower(1, "07:10")
			after(s)
			s.ledger("verify", "--scheduled")
			s.at(january(10, "00:30")).ledger("run")
			s.ledger("verify")
			s.same(len(s.reportingNights("The night of 2026-01-01 had a problem (interrupted)")), "1")
			s.same(s.mentions("had no run"), "0")
		})
	}
}

func TestCutAndMissedNightsOfAnInstallAreReportedByOneLaterNight(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it installs with cron")
	}
	t.Parallel()
	s := newSite(t, t.TempDir())
	s.write("todo.md", "- one\n  do succeed")
	s.at("2025-12-31T12:00:00+09:00").ledger("deploy", "install", "--scheduler", "cron")
	s.losePower(1, "00:30")
	s.losePower(2, "00:30")
	for day := 5; day <= 6; day++ {
		s.at(january(day, "00:30")).ledger("run", "--scheduled")
		s.at(january(day, "07:45")).ledger("verify", "--scheduled")
	}
	for _, text := range []string{"2026-01-01 had a problem", "2026-01-02 had a problem", "from 2026-01-03 to 2026-01-04, had no run"} {
		s.same(s.reportingNights(text), "[2026-01-05]")
	}
}

func TestLostSettingsAreReportedOnTheLastGoodChannel(t *testing.T) {
	t.Parallel()
	s := newSite(t, t.TempDir())
	s.write("todo.md", "- one\n  do succeed")
	s.ledger("run")
	s.must(os.Remove(filepath.Join(s.home, "ledger.toml")))
	s.at(january(2, "00:30")).says("run --scheduled", "the launch failed")
	s.same(s.mentions("ledger.toml: the file is missing"), "1")

	const truncated = "timezone = 'Asia/Tokyo'\nhost = 'desk'\n"
	s.write("ledger.toml", truncated)
	s.write("todo.md", "- two\n  do succeed")
	s.at(january(3, "00:30")).says("run", "1/1 ran", "needs a look")
	s.same(s.mentions("has no usable [[notify]] channel any more"), "1")

	s.write("ledger.toml", "notify = []\n"+truncated)
	s.write("todo.md", "- three\n  do succeed")
	s.at(january(4, "00:30")).says("run", "✅")
	s.told("complete", "launcher-failed", "attention")
}

func TestEachScheduleRequestIsSentOnce(t *testing.T) {
	t.Parallel()
	s := newSite(t, t.TempDir())
	s.settings("[night]\nenabled = false")
	s.tasks("do succeed", "do succeed")
	s.ledger("schedule", "key")
	morning := func(day int) { s.at(january(day, "07:45")).ledger("verify", "--scheduled") }
	morning(1)
	s.says("schedule remove t0", "filed as a request")
	s.hook.answer(404)
	morning(2)
	s.hook.answer(200)
	morning(3)
	morning(4)
	s.says("schedule remove t1", "filed as a request")
	for day := 5; day <= 8; day++ {
		morning(day)
	}
	s.same(s.mentions("waits for approval: remove t0"), "1")
	s.same(s.mentions("waits for approval: remove t1"), "1")
	s.told("idle", "attention", "idle", "attention", "idle")
}

func TestASecretInTheScheduleIsNotCopiedInClear(t *testing.T) {
	t.Parallel()
	secret := "starfruit" + strings.Repeat("0a1B2c3D4e", 8)
	s := newSite(t, t.TempDir())
	s.settings("[night]\nenabled = false")
	s.write("secrets.env", "LOGIN="+secret)
	good := fmt.Sprintf(`{"tasks": [{"id": "a", "time": "00:30", "freq": "daily", "command": ["ledger", "emit", %q]}]}`, secret)
	nowhere := func() {
		t.Helper()
		s.must(filepath.WalkDir(s.home, func(path string, entry fs.DirEntry, err error) error {
			content, _ := os.ReadFile(path)
			if name := entry.Name(); bytes.Contains(content, []byte("starfruit")) && name != "secrets.env" && !strings.HasPrefix(name, "schedule.json") {
				t.Errorf("%s holds the secret", path)
			}
			return err
		}))
	}
	s.write("schedule.json", good)
	s.says("dispatch", "a: success")
	nowhere()

	// The secret has lost its quotes, so the error quotes it, and the copy runs.
	s.write("schedule.json", strings.Replace(good, `"`+secret+`"`, secret, 1))
	s.at(january(2, "00:30")).says("dispatch", "is broken", "a: success")
	nowhere()

	// An earlier release left clear copies, and no key.
	s.must(os.Remove(filepath.Join(s.home, "state", "schedules.key")))
	for i, command := range []string{"verify", "dispatch"} {
		s.must(os.RemoveAll(filepath.Join(s.home, "state", "schedules")))
		s.must(os.Mkdir(filepath.Join(s.home, "state", "schedules"), 0o700))
		s.write("state/schedules/shifted-"+timetable.Hash([]byte(good))+".json", good)
		s.write("state/schedules/.partial-1", good)
		s.at(january(3+i, "00:30")).says("dispatch --dry-run", "00:30  a")
		s.ledger(command)
		nowhere()
	}
	s.ledger("schedule", "reject", "--file")
	restored, _ := os.ReadFile(filepath.Join(s.home, "schedule.json"))
	s.same(string(restored), good)
}
