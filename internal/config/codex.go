package config

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/text"
)

// NeedsWindowsSandbox reports whether the agent is a native Windows Codex for which nothing
// chooses a sandbox. Such a Codex lowers workspace-write to read-only.
func (a Agent) NeedsWindowsSandbox() bool {
	return runtime.GOOS == "windows" && a.Kind == KindCodex && !a.WSL && len(a.Mounts) == 0 && !a.choosesWindowsSandbox()
}

// codexSettings is the part of Codex's config.toml, or of a profile in it, that chooses the sandbox.
type codexSettings struct {
	Windows  struct{ Sandbox string }
	Features struct {
		Elevated     bool `toml:"elevated_windows_sandbox"`
		Experimental bool `toml:"experimental_windows_sandbox"`
		Enabled      bool `toml:"enable_experimental_windows_sandbox"`
	}
	Profile  string
	Profiles map[string]codexSettings
}

func (s codexSettings) hasSandbox() bool {
	return s.Windows.Sandbox != "" || s.Features.Elevated || s.Features.Experimental || s.Features.Enabled
}

func (a Agent) choosesWindowsSandbox() bool {
	var profile string
	words := slices.Concat(a.Command, a.Args)
	for i, word := range words {
		if strings.Contains(word, "windows.sandbox") || word == "--yolo" || word == "--dangerously-bypass-approvals-and-sandbox" {
			return true
		}
		if (word == "-p" || word == "--profile") && i+1 < len(words) {
			profile = words[i+1]
		}
	}
	if slices.Contains(words, "--ignore-user-config") {
		return false
	}
	folder := cmp.Or(a.Env["CODEX_HOME"], os.Getenv("CODEX_HOME"), filepath.Join(home.Tilde("~"), ".codex"))
	// Codex itself reports a file that cannot be read.
	source, _ := text.ReadFile(filepath.Join(folder, "config.toml"), 1<<20)
	var settings codexSettings
	_ = toml.Unmarshal([]byte(source), &settings)
	return settings.hasSandbox() || settings.Profiles[cmp.Or(profile, settings.Profile)].hasSandbox()
}
