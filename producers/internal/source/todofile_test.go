package source

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/redact"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/producers/internal/todo"
)

var options = todo.Options{Today: time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC), Mask: redact.New("Kd8-_papaya_-Vn41").Text}

func TestIDsAreThoseOfTheFirstRelease(t *testing.T) {
	// The first release printed these IDs, by line, for the file at this path.
	const path = "/tmp/nightly-ids/todo.md"
	want := map[int]string{
		2: "a5d3ce0696458071", 4: "39ebbc4b1267a018", 10: "b7d5f5a7f395e8db", 11: "c414ff591391efba",
		16: "9c9924e50b4a9937", 17: "5b7c57c8a6e05bdd", 18: "6e54d712518fece3", 19: "4b2c1ba7326677e5",
		20: "07d5c17bc449154e", 22: "d32616b9f0f526e7", 24: "8ca13ea6b7617a93", 25: "c0e27de731ec6f8d",
		28: "af50d58c75d057f9",
	}
	content, err := text.ReadFile("testdata/released.md", todo.MaxSize)
	if err != nil {
		t.Fatal(err)
	}
	file, err := todo.Parse(content, options)
	if err != nil {
		t.Fatal(err)
	}
	got := map[int]string{}
	for _, item := range (TodoFile{path: path}).listing(file).Items {
		got[item.Line] = item.ID
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAFileThatCannotBeUsedNamesTheCause(t *testing.T) {
	for content, want := range map[string]Error{
		"prose":                             {Reason: events.ReasonTodoUnknown},
		"## Cosas Kd8-_papaya_-Vn41\n- a":   {Reason: events.ReasonTodoUnknown, Detail: "Cosas [masked]"},
		"\n- " + strings.Repeat("a", 1<<17): {Reason: events.ReasonTodoLongLine, Detail: "2"},
	} {
		path := filepath.Join(t.TempDir(), "todo.md")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := NewTodoFile(path, options).Items(t.Context())
		if got, ok := errors.AsType[*Error](err); !ok || *got != want {
			t.Errorf("%.40q: got %v", content, err)
		}
	}
}
