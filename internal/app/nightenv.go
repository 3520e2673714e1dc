package app

import (
	"os"
	"strings"

	"nightledger.example/ledger/deploy"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/workspace"
)

// withNightEnv replaces this process's environment by the one that the night gets, and calls fn
// with the settings as they read there. It restores the environment afterwards.
func withNightEnv(w *workspace.Workspace, d *deploy.Description, fn func(*workspace.Workspace)) {
	defer setEnviron(os.Environ())
	setEnviron(append(d.Environ(), "LEDGER_LANG="+os.Getenv("LEDGER_LANG")))
	bare := *w
	settings, err := config.Reload(w.Home, w.Config.Source)
	if w.Broken == nil {
		settings.Lang = w.Config.Lang
		bare.Config = settings
		bare.Broken = err
	}
	fn(&bare)
}

func setEnviron(env []string) {
	os.Clearenv()
	for _, pair := range env {
		if name, value, _ := strings.Cut(pair, "="); name != "" {
			_ = os.Setenv(name, value)
		}
	}
}
