package metrics

import (
	"context"
	"os"
	"runtime"
	"testing"

	"nightledger.example/ledger/internal/clock"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/workspace"
)

func TestALabelStaysText(t *testing.T) {
	x := exposition{host: "机"}
	x.gauge("a", "Help.", number(1798183348, label{"agent", "a\"} 1\n\\b\xff"}))
	want := "# HELP ledger_a Help.\n# TYPE ledger_a gauge\n" + `ledger_a{host="机",agent="a\"} 1\n\\b` + "\ufffd\"} 1798183348\n"
	if string(x.text) != want {
		t.Errorf("got %q, want %q", x.text, want)
	}
}

func TestTheFileIsWholeAndReadableByAll(t *testing.T) {
	w := workspace.Open(home.Dir(t.TempDir()), clock.System{})
	defer w.Close()
	path := w.Home.Resolve("metrics.prom")
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if err := Write(ended, w); err == nil {
		t.Error("a reading that was cut short was written")
	}
	if err := Write(t.Context(), w); err != nil {
		t.Fatal(err)
	}
	if info, err := os.Stat(path); err != nil || runtime.GOOS != "windows" && info.Mode() != 0o644 {
		t.Errorf("got %v, %v", info, err)
	}
	if !w.Home.Owns(path) {
		t.Error("the file would pass for an agent's work")
	}
}
