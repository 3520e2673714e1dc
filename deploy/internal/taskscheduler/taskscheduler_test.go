package taskscheduler

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"nightledger.example/ledger/deploy/internal/scheduler"
	"nightledger.example/ledger/events"
)

var (
	update = flag.Bool("update", false, "rewrite the expected output in testdata")

	tokyo   = time.FixedZone("JST", 9*3600)
	morning = time.Date(2026, 1, 1, 8, 10, 20, 0, tokyo)
	night   = scheduler.Entry{
		Name: "ledger-1a2b3c-night", Description: "The night & its agents", Args: []string{"run", "--scheduled"},
		Wrapper: `C:\Users\山田 太郎\R&D^(予定表)\deploy\night.cmd`, At: 30, Wake: true, Limit: 510 * time.Minute,
	}
)

// fake is a Task Scheduler with room for one task.
type fake struct {
	state
	err error
	// log is nil while it is off. It ignores the query, as a wrong one might be ignored.
	log []string
}

func (f *fake) register(_ context.Context, _, xml string) error {
	f.xml = xml
	f.enabled = true
	return f.err
}
func (f *fake) read(context.Context, string) (state, error) { return f.state, f.err }
func (f *fake) run(context.Context, string) error           { return f.err }
func (f *fake) remove(context.Context, string) error        { return f.err }

func (f *fake) events(_ context.Context, _ string, limit int) ([]string, error) {
	if f.log == nil {
		return nil, errors.New("off")
	}
	return f.log[:min(limit, len(f.log))], nil
}

func (f *fake) tasks() tasks { return tasks{f, true, func() time.Time { return morning }} }

func (f *fake) inspect(t *testing.T, e scheduler.Entry) events.Entry {
	t.Helper()
	found, err := f.tasks().Inspect(t.Context(), e, morning.Add(-8*time.Hour), morning)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func stored(t *testing.T) *fake {
	text, err := os.ReadFile("testdata/stored.xml")
	if err != nil {
		t.Fatal(err)
	}
	return &fake{state: state{xml: string(text), enabled: true}}
}

func TestRender(t *testing.T) {
	often := night
	often.Every = 15 * time.Minute
	often.Wake = false
	often.Limit = 0
	for golden, c := range map[string]struct {
		tasks tasks
		entry scheduler.Entry
	}{"daily": {tasks{headless: true}, night}, "repeating-before-1809": {tasks{}, often}} {
		files, err := c.tasks.Render(c.entry)
		if err != nil {
			t.Fatal(err)
		}
		path := "testdata/" + golden + ".xml"
		if *update {
			_ = os.WriteFile(path, []byte(files[0].Text), 0o600)
		}
		if want, _ := os.ReadFile(path); files[0].Text != string(want) {
			t.Errorf("%s: got\n%s", golden, files[0].Text)
		}
	}
}

func TestExitErrors(t *testing.T) {
	for want, change := range map[string]func(*scheduler.Entry){
		"without % in its path": func(e *scheduler.Entry) { e.Wrapper = `C:\100%\deploy\night.cmd` },
		"shorter path":          func(e *scheduler.Entry) { e.Wrapper = `C:\` + strings.Repeat("𠮷", 120) + `\night.cmd` },
		"local drive":           func(e *scheduler.Entry) { e.Wrapper = `\\server\share\night.cmd` },
		"full path":             func(e *scheduler.Entry) { e.Wrapper = `night.cmd` },
		"control character":     func(e *scheduler.Entry) { e.Wrapper = "/a\nb/night.cmd" },
		`given "a&b"`:           func(e *scheduler.Entry) { e.Args = []string{"a&b"} },
		"whole minutes":         func(e *scheduler.Entry) { e.Every = 30 * time.Second },
	} {
		e := night
		change(&e)
		if _, err := New().Render(e); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestATaskBeginsAfterItsInstallAndHasNotDrifted(t *testing.T) {
	for want, e := range map[string]scheduler.Entry{
		"2026-01-02T00:30:00": {At: 30},
		"2026-01-02T08:10:00": {At: 8*60 + 10},
		"2026-01-01T08:11:00": {At: 8*60 + 11},
		"2026-01-01T08:20:00": {Every: 10 * time.Minute},
		"2026-01-01T09:00:00": {Every: time.Hour},
	} {
		f := &fake{}
		e.Name = night.Name
		e.Wrapper = night.Wrapper
		if err := f.tasks().Install(t.Context(), e); err != nil || !strings.Contains(f.xml, ">"+want+"<") {
			t.Errorf("want %s, got %v\n%s", want, err, f.xml)
		}
		later := tasks{f, true, func() time.Time { return morning.Add(1000*time.Hour + 7*time.Minute) }}
		if found, err := later.Inspect(t.Context(), e, morning, morning); found.Standing != events.StandingOK {
			t.Errorf("%s: got %+v, %v", want, found, err)
		}
	}
}

func TestDrift(t *testing.T) {
	const daily, settings, start = "<ScheduleByDay>", "<IdleSettings>", "2025-11-03T00:30:00"
	for _, c := range []struct{ old, with, want string }{
		{"", "", "ok "},
		{`C:\Users`, `c:\users`, "ok "},
		{"InteractiveToken", "Password", "ok "},
		{daily, "<Enabled>true</Enabled><ExecutionTimeLimit>PT0S</ExecutionTimeLimit>" + daily, "ok "},
		{"<WakeToRun>true</WakeToRun>", "", "drifted WakeToRun is false, not true"},
		{"<StartWhenAvailable>true</StartWhenAvailable>", "", "drifted StartWhenAvailable is false, not true"},
		{"<DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>", "", "drifted DisallowStartIfOnBatteries is true, not false"},
		{"<StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>", "", "drifted StopIfGoingOnBatteries is true, not false"},
		{"<ExecutionTimeLimit>PT510M</ExecutionTimeLimit>", "", "drifted ExecutionTimeLimit is PT72H, not PT8H30M"},
		{"PT510M", "P1DT1S", "drifted ExecutionTimeLimit is PT24H1S, not PT8H30M"},
		{"<Priority>5</Priority>", "<RunOnlyIfIdle>true</RunOnlyIfIdle>", "drifted RunOnlyIfIdle is true, not false; Priority is 7, not 5"},
		{settings, "<RunOnlyIfNetworkAvailable>1</RunOnlyIfNetworkAvailable>" + settings, "drifted RunOnlyIfNetworkAvailable is true, not false"},
		{start, "2025-11-03T12:30:00", "drifted the time is 12:30:00, not 00:30:00"},
		{start, start + "+09:00", `drifted StartBoundary is "2025-11-03T00:30:00+09:00", not 00:30:00 in local time`},
		{start, "2027-01-01T00:30:00", "drifted it does not begin until 2027-01-01"},
		{daily, "<EndBoundary>2025-12-01T00:00:00</EndBoundary>" + daily, "drifted EndBoundary is 2025-12-01T00:00:00, not absent"},
		{daily, "<RandomDelay>PT1H</RandomDelay>" + daily, "drifted RandomDelay is PT1H, not PT0S"},
		{daily, "<ExecutionTimeLimit>PT30M</ExecutionTimeLimit>" + daily, "drifted the trigger's ExecutionTimeLimit is PT30M, not PT0S"},
		{daily, "<Repetition><Interval>PT1H</Interval><Duration>P1D</Duration></Repetition>" + daily, "drifted Repetition is every PT1H for PT24H, not absent"},
		{"<DaysInterval>1", "<DaysInterval>2", "drifted the schedule is every 2 days, not daily"},
		{"ScheduleByDay", "ScheduleByWeek", "drifted the schedule is weekly or monthly, not daily"},
		{"CalendarTrigger", "LogonTrigger", "drifted the trigger is LogonTrigger, not CalendarTrigger"},
		{"</Triggers>", "<BootTrigger/></Triggers>", "drifted the number of triggers is 2, not 1"},
		{"</Actions>", "<Exec/></Actions>", "drifted the number of actions is 2, not 1"},
		{"conhost", "calc", `drifted Command is "%SystemRoot%\System32\calc.exe", not "%SystemRoot%\System32\conhost.exe"`},
		{"--headless %SystemRoot%", "", `drifted Arguments is "\System32\cmd.exe /d /c .\night.cmd run --scheduled", not "--headless %SystemRoot%\System32\cmd.exe /d /c .\night.cmd run --scheduled"`},
		{"太郎", "花子", `drifted WorkingDirectory is "C:\Users\山田 花子\R&D^(予定表)\deploy", not "C:\Users\山田 太郎\R&D^(予定表)\deploy"`},
		{"<WakeToRun>true</WakeToRun>", "<Enabled>false</Enabled>", "disabled the task is disabled"},
		{daily, "<Enabled>false</Enabled>" + daily, "disabled its trigger is disabled"},
	} {
		f := stored(t)
		f.xml = strings.ReplaceAll(f.xml, c.old, c.with)
		if found := f.inspect(t, night); string(found.Standing)+" "+found.Detail != c.want {
			t.Errorf("with %s: got %s %s, want %s", c.with, found.Standing, found.Detail, c.want)
		}
	}
}

func TestOnlyATaskThatIsNotThereIsMissing(t *testing.T) {
	gone := &fake{err: errNoTask}
	if found := gone.inspect(t, night); found.Standing != events.StandingMissing || gone.tasks().Remove(t.Context(), night.Name) != nil {
		t.Errorf("got %+v", found)
	}
	off := stored(t)
	off.enabled = false
	if off.inspect(t, night).Standing != events.StandingDisabled {
		t.Error("COM's word that the task is disabled was not taken")
	}
	for name, f := range map[string]*fake{
		"denied":  {err: errors.New("access is denied")},
		"garbled": {state: state{xml: "<Task"}},
		"emptied": {state: state{xml: `<Task xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task"><Actions><Exec/></Actions></Task>`}},
	} {
		if found, err := f.tasks().Inspect(t.Context(), night, morning, morning); err == nil || found.Standing != events.StandingUnknown {
			t.Errorf("%s: got %+v, %v", name, found, err)
		}
	}
}
