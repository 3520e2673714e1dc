// Package app holds the use cases of ledger, for the command line and the views.
//
// A use case takes a context, an open workspace and options, and returns a struct. It never
// prints. It returns its warnings in the struct, and one that runs for long reports its steps to
// callbacks. A result's JSON is what the command prints with --json.
package app

import (
	"encoding/json"
	"fmt"
	"io"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/notifier/wording"
)

// UsageError is a bad option or argument. The command line exits 2 for it.
type UsageError struct{ error }

// Usage marks an error as a [UsageError].
func Usage(err error) error { return UsageError{err} }

// Usagef returns a [UsageError].
func Usagef(format string, args ...any) error { return Usage(fmt.Errorf(format, args...)) }

// In returns the error's text in a language.
func (e UsageError) In(lang text.Lang) string { return lang.Error(e.error) }

// Observer gets each event that a use case records, with the error if the log did not take it.
type Observer = func(events.Event, error)

func words(w *workspace.Workspace) wording.Words { return wording.In(w.Config.Lang) }

// linkedReport words a verdict of this host as its message does.
func linkedReport(w *workspace.Workspace, night string, v events.Verdict) wording.Report {
	say := words(w)
	return say.Linked(say.Report(w.Config.Host, night, v), v, w.Config.WebURL)
}

// asideRecorder returns the recorder for work that is not part of a night's run.
func asideRecorder(w *workspace.Workspace, observe Observer) *workspace.Recorder {
	rec := w.Recorder(w.Tonight())
	rec.Aside = true
	rec.Observe = observe
	return rec
}

// recordNow appends one event to tonight's log, and returns it.
func recordNow(w *workspace.Workspace, data events.Data) (events.Event, error) {
	e := w.Recorder(w.Tonight()).Event(data)
	if err := w.Log.Append(e); err != nil {
		return e, home.Unwritable(err)
	}
	return e, nil
}

// parseNight checks a night that the user typed.
func parseNight(w *workspace.Workspace, typed string) (string, error) {
	if typed == "" {
		return "", nil
	}
	night, err := w.Config.Nights().Named(typed)
	if err != nil {
		return "", UsageError{err}
	}
	return night.Name, nil
}

// WriteJSON writes indented JSON, the format of --json and of the view files.
func WriteJSON(out io.Writer, value any) error {
	enc := json.NewEncoder(out)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "  ")
	return enc.Encode(value)
}
