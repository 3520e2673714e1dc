//go:build outside

package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"nightledger.example/ledger/internal/demo"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/text"
)

func TestOutsidePromtoolAcceptsTheMetrics(t *testing.T) {
	promtool := outside(t, "LEDGER_TEST_PROMTOOL")
	empty, filled := t.TempDir(), t.TempDir()
	if err := (demo.Stage{Home: home.Dir(filled), Lang: text.English, StandIn: []string{"agent"}}).Fill(t.Context(), time.Now()); err != nil {
		t.Fatal(err)
	}
	for dir, want := range map[string]string{empty: "ledger_last_verdict_timestamp_seconds{", filled: "ledger_cooldown_end_timestamp_seconds{"} {
		if out, err := exec.Command("ledger", "project", "metrics", "--home", dir).CombinedOutput(); err != nil {
			t.Fatalf("project metrics: %v\n%s", err, out)
		}
		written, _ := os.ReadFile(filepath.Join(dir, "metrics.prom"))
		check := exec.Command(promtool, "check", "metrics")
		check.Stdin = bytes.NewReader(written)
		if out, err := check.CombinedOutput(); err != nil || len(out) > 0 || !bytes.Contains(written, []byte(want)) {
			t.Errorf("promtool printed %q: %v; want %s in\n%s", out, err, want, written)
		}
	}
}

func TestOutsidePromtoolFiresTheSampleAlerts(t *testing.T) {
	promtool := outside(t, "LEDGER_TEST_PROMTOOL")
	for _, args := range [][]string{{"check", "rules", "../../docs/examples/alerts.yml"}, {"test", "rules", "testdata/alerts_test.yml"}} {
		if out, err := exec.Command(promtool, args...).CombinedOutput(); err != nil || !bytes.Contains(out, []byte("SUCCESS")) {
			t.Errorf("promtool %v: %v\n%s", args, err, out)
		}
	}
}
