package app

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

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

// Resume clears the killswitch, and reports whether it was set.
func Resume(w *workspace.Workspace) (wasSet bool, err error) {
	err = os.Remove(w.Home.Killswitch())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, fmt.Errorf("clear the killswitch: %w; remove it by hand", err)
	}
	return err == nil, nil
}
