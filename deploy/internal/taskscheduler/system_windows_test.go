//go:build amd64 || arm64

package taskscheduler

import (
	"context"
	"crypto/rand"
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/windows"

	"nightledger.example/ledger/events"
)

func TestTheSystemKeepsATask(t *testing.T) {
	s := New()
	e := night
	e.Name = "ledger-test-" + strings.ToLower(rand.Text())
	e.Wrapper = filepath.Join(t.TempDir(), "予定表 & (a)", "night.cmd")
	e.Description = "試験"
	missing := func() {
		t.Helper()
		if found, err := s.Inspect(t.Context(), e, morning, morning.AddDate(0, 0, 1)); err != nil || found.Standing != events.StandingMissing {
			t.Fatalf("got %+v, %v", found, err)
		}
	}
	missing()
	if err := s.Fire(t.Context(), e); !errors.Is(err, errNoTask) {
		t.Errorf("firing no task: %v", err)
	}
	t.Cleanup(func() { _ = s.Remove(context.Background(), e.Name) })
	for range 2 {
		if err := s.Install(t.Context(), e); err != nil {
			t.Fatal(err)
		}
	}
	found, err := s.Inspect(t.Context(), e, morning, morning.AddDate(0, 0, 1))
	if wine := windows.NewLazySystemDLL("ntdll.dll").NewProc("wine_get_version").Find() == nil; wine {
		// Wine keeps only the settings.
		got, _ := system{}.read(t.Context(), e.Name)
		stored, _ := parse(got.xml)
		if run, _ := got.last(tokyo); err == nil || !got.enabled || run != nil || !stored.Settings.WakeToRun || stored.Settings.StopIfGoingOnBatteries {
			t.Errorf("got %v, %+v", err, got)
		}
	} else if err != nil || found.Standing != events.StandingOK || found.LastRun != nil {
		t.Errorf("got %+v, %v", found, err)
	}
	for range 2 {
		if err := s.Remove(t.Context(), e.Name); err != nil {
			t.Fatal(err)
		}
	}
	missing()
}
