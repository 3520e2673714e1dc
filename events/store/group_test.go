package store_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/events/store"
)

func progressOf(night, message string) events.Event {
	return events.Event{ID: events.NewID(), Time: time.Unix(0, 0), Host: "desk", Night: night, Run: events.NewID(), Data: events.Progress{Message: message}}
}

func TestAnEventThatSharesASyncIsAcknowledgedOnceAndKeepsItsPlace(t *testing.T) {
	log := store.Open(t.TempDir())
	acknowledged := make(chan error, 2)
	for name, follow := range map[string]func() error{
		"the same night": func() error { return log.Append(progressOf("2026-01-01", "next")) },
		"another night":  func() error { return log.Append(progressOf("2026-01-02", "next")) },
	} {
		log.AppendWithNext(progressOf("2026-01-01", name), func(err error) { acknowledged <- err })
		if err := follow(); err != nil || len(acknowledged) != 1 || <-acknowledged != nil {
			t.Fatalf("%s: it is not acknowledged when the next append returns: %v", name, err)
		}
	}
	last := progressOf("2026-01-01", "alone")
	log.AppendWithNext(last, func(err error) { acknowledged <- err })
	err := <-acknowledged
	all := log.Night(t.Context(), "desk", "2026-01-01")
	log.Close()
	if err != nil || len(all) != 4 || all[3].ID != last.ID || len(acknowledged) > 0 {
		t.Errorf("got %v, %+v", err, all)
	}
}

func TestAnEventThatSharesASyncIsKeptIfTheJournalRefusesIt(t *testing.T) {
	home := t.TempDir()
	if err := os.WriteFile(filepath.Join(home, "journal"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	log := store.Open(home)
	defer log.Close()
	var refusal error
	e := progressOf("2026-01-01", "kept")
	log.AppendWithNext(e, func(err error) { refusal = err })
	if all := log.Night(t.Context(), "desk", "2026-01-01"); refusal == nil || len(all) == 0 || all[0].ID != e.ID {
		t.Errorf("got %v, %+v", refusal, all)
	}
}
