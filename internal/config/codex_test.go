package config

import (
	"os"
	"path/filepath"
	"testing"
)

func TestCodexChoosesAWindowsSandbox(t *testing.T) {
	for source, want := range map[string]bool{
		"":                                  false,
		"sandbox_mode = 'workspace-write'":  false,
		"[windows]\r\nsandbox = 'elevated'": true,
		"[features]\nelevated_windows_sandbox = true":               true,
		"[profiles.a]\nwindows.sandbox = 'elevated'":                false,
		"profile = 'a'\n[profiles.a]\nwindows.sandbox = 'elevated'": true,
	} {
		folder := t.TempDir()
		if err := os.WriteFile(filepath.Join(folder, "config.toml"), []byte(source), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := (Agent{Env: map[string]string{"CODEX_HOME": folder}}).choosesWindowsSandbox(); got != want {
			t.Errorf("%q: got %v", source, got)
		}
	}
}
