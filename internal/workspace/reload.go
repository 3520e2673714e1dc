package workspace

import (
	"slices"
	"sync"

	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/redact"
)

// Reloaded returns a copy with the settings as they are now, for a process that outlives a change of
// them. The copy shares the log, so close only the original. It still masks the original's secrets.
func (w *Workspace) Reloaded() *Workspace {
	settings, broken := config.Load(w.Home)
	masker := redact.New(slices.Concat(w.Config.Secrets, settings.Secrets)...)
	return &Workspace{Home: w.Home, Config: settings, Broken: broken, Clock: w.Clock, Log: w.Log, Masker: masker, partial: new(sync.Map)}
}
