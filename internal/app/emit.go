package app

import (
	"fmt"
	"os"

	"github.com/oklog/ulid/v2"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/redact"
	"nightledger.example/ledger/internal/sys/spool"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/workspace"
)

// Emit records a progress message for the run and the item that the environment names. If the
// caller cannot write to the home, Emit leaves the message in the spool and does not call open.
func Emit(dir home.Dir, open func() *workspace.Workspace, message string) error {
	if path := spool.Needed(dir); path != "" {
		// The process that records it knows the user's secrets, and masks those too.
		if err := spool.Append(path, redact.New().Text(message)); err != nil {
			return fmt.Errorf("%w; let the agent write in its working folder", err)
		}
		return nil
	}
	w := open()
	rec := w.Recorder(w.Tonight())
	if run, night := os.Getenv("LEDGER_RUN"), os.Getenv("LEDGER_NIGHT"); events.ValidNight(night) {
		if _, err := ulid.ParseStrict(run); err == nil {
			rec.Run = run
			rec.NightName = night
		}
	}
	progress := events.Progress{Message: message, Item: text.Head(os.Getenv("LEDGER_ITEM"), 64)}
	if err := w.Log.Jot(rec.Event(progress)); err != nil {
		return home.Unwritable(err)
	}
	return nil
}
