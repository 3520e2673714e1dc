package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"nightledger.example/ledger/deploy/verifier"
	"nightledger.example/ledger/internal/calendar"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/traces"
	"nightledger.example/ledger/internal/workspace"
)

// Stop sets the killswitch.
func Stop(w *workspace.Workspace) error {
	if traces.Stopped(w.Home) {
		return nil
	}
	note := "Set by `ledger stop` at " + w.Now().Format(time.RFC3339) + ". `ledger resume` removes it.\n"
	err := os.WriteFile(w.Home.Killswitch(), []byte(note), 0o600)
	// On a full disk the write fails, but the empty file is enough.
	if !traces.Stopped(w.Home) {
		return fmt.Errorf("set the killswitch: %w; make the home writable", err)
	}
	return nil
}

// longestPause is the most days of a pause.
const longestPause = 366

// Pause leaves out the nights before a date, and returns the next start.
func Pause(ctx context.Context, w *workspace.Workspace, until string) (time.Time, error) {
	say := words(w)
	first, err := w.Config.Nights().Named(until)
	if err != nil {
		return time.Time{}, Usagef("--until: %w", err)
	}
	pause := calendar.Pause{From: min(w.Tonight(), cmp.Or(RunningNight(w), w.Tonight())), Until: first.Name}
	switch {
	case pause.Until <= w.Tonight():
		return time.Time{}, Usagef("%s", say.F("--until: the night of that date is the first to run again, so give a date after %s", "--until には再開する夜の日付を指定します。%s より後の日付にしてください", w.Tonight()))
	case pause.Until > w.Day(longestPause):
		return time.Time{}, Usagef("%s", say.F("--until: give a date within a year, or use `ledger stop` alone", "--until は1年以内の日付にするか、`ledger stop` だけを使ってください"))
	}
	if earlier := traces.ReadPause(w.Home); earlier.Until >= pause.From {
		pause.From = min(pause.From, earlier.From)
	}
	if err := writePause(ctx, w, pause); err != nil {
		return time.Time{}, err
	}
	return nextDue(w), nil
}

func writePause(ctx context.Context, w *workspace.Workspace, pause calendar.Pause) error {
	if err := traces.WritePause(w.Home, pause); err != nil {
		return home.Unwritable(err)
	}
	verifier.Announce(ctx, w)
	return nil
}

// Resume clears the killswitch and ends a pause, and reports whether there was either.
func Resume(ctx context.Context, w *workspace.Workspace) (wasSet bool, err error) {
	pause := traces.ReadPause(w.Home)
	paused := pause.Until > w.Tonight()
	if paused {
		pause.Until = w.Tonight()
		// A night whose start passed during the pause was still not due. A person may run it by hand.
		if tonight := w.Config.Nights().Of(w.Now()); tonight.Start.Before(w.Now()) {
			pause.Excused = tonight.Name
		}
		if err := writePause(ctx, w, pause); err != nil {
			return false, err
		}
	}
	err = os.Remove(w.Home.Killswitch())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, fmt.Errorf("clear the killswitch: %w; remove it by hand", err)
	}
	return err == nil || paused, nil
}
