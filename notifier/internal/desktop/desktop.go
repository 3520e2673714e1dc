// Package desktop shows a notification to the user who runs ledger: over D-Bus on
// Linux, through osascript on macOS, and as a toast on Windows.
//
// A test binary has no desktop, so that no test of any package reaches a person.
package desktop

import (
	"context"
	"errors"
	"testing"

	"nightledger.example/ledger/notifier/internal/program"
)

// Note is a notification in plain text.
type Note struct {
	Title, Body string
	Urgent      bool
}

var errNoDesktop = errors.New("this user is not logged in to a desktop")

// Find returns nil if there is a desktop, and otherwise why not. It shows nothing.
func Find(ctx context.Context) error {
	if testing.Testing() {
		return errNoDesktop
	}
	return find(ctx)
}

// Show shows a note. Where that takes a program, it is run in the environment env.
func Show(ctx context.Context, note Note, run program.Runner, env []string) error {
	if err := Find(ctx); err != nil {
		return err
	}
	return show(ctx, note, run, env)
}
