package app

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/clock"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/workspace"
)

// openHome opens a new home for the host "desk".
func openHome(t *testing.T) *workspace.Workspace {
	t.Helper()
	dir := home.Dir(t.TempDir())
	must(t, os.WriteFile(dir.Settings(), []byte("host = 'desk'\ntimezone = 'UTC'\nlanguage = 'en'\n"), 0o600))
	w := workspace.Open(dir, clock.System{})
	t.Cleanup(w.Close)
	must(t, w.Broken)
	return w
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// exportMessages records progress messages, and returns the path of their export.
func exportMessages(t *testing.T, w *workspace.Workspace, messages ...string) string {
	t.Helper()
	for _, message := range messages {
		_, err := recordNow(w, events.Progress{Message: message})
		must(t, err)
	}
	path := filepath.Join(t.TempDir(), "export.jsonl")
	must(t, Export(t.Context(), w, ExportOptions{Path: path, Warn: func(warnings ...string) { t.Error(warnings) }}))
	return path
}

func TestAuditFileFindsAnEditedLine(t *testing.T) {
	w := openHome(t)
	path := exportMessages(t, w, "first", "second", "third")
	audit, err := AuditFile(t.Context(), w, path)
	if err != nil || audit.InLog != 3 || len(audit.Faults) > 0 || audit.Hash == "" {
		t.Fatalf("before the edit: %+v, %v", audit, err)
	}
	content, err := os.ReadFile(path)
	must(t, err)
	must(t, os.WriteFile(path, bytes.Replace(content, []byte("second"), []byte("edited"), 1), 0o600))
	audit, err = AuditFile(t.Context(), w, path)
	if err != nil || !slices.Equal(audit.Faults, []LineFault{{2, FaultChain}}) || audit.Hash != "" {
		t.Errorf("after the edit: %+v, %v", audit, err)
	}
}

func TestImportAddsEachEventOnce(t *testing.T) {
	file, err := OpenImport(exportMessages(t, openHome(t), "first", "second"))
	must(t, err)
	w := openHome(t)
	for _, added := range []int{2, 0} {
		got, err := Import(t.Context(), w, file)
		if err != nil || got.Added != added || got.Known != 2-added || got.OtherHosts != nil {
			t.Errorf("got %+v, %v; want %d added", got, err, added)
		}
	}
}

func TestBadOptionsAreUsageErrors(t *testing.T) {
	w := openHome(t)
	_, badNight := Night(t.Context(), w, NightOptions{Night: "soon"})
	for name, err := range map[string]error{
		"a night that is no date":   badNight,
		"a reversed range":          Export(t.Context(), w, ExportOptions{Since: "2026-02-01", Until: "2026-01-01"}),
		"a home file as the output": WriteOutput(w, w.Home.Settings(), nil),
	} {
		if _, ok := errors.AsType[UsageError](err); !ok {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestTheOutlookAndTheHealthFollowTheKillswitch(t *testing.T) {
	w := openHome(t)
	check := func(want bool) {
		t.Helper()
		outlook := ReadOutlook(t.Context(), w)
		health := Health(t.Context(), w)
		if outlook.Killswitch != want || health.Killswitch != want {
			t.Errorf("want %v; got %+v and %+v", want, outlook, health)
		}
	}
	must(t, Stop(w))
	check(true)
	for _, want := range []bool{true, false} {
		if wasSet, err := Resume(t.Context(), w); wasSet != want || err != nil {
			t.Errorf("got %v, %v; want %v", wasSet, err, want)
		}
	}
	check(false)
}
