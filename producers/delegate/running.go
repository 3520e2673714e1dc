package delegate

import (
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/traces"
)

// Running reports whether the process of a delegation, named by the run of its events, is alive on this machine.
func Running(dir home.Dir, run string) bool { return traces.Held(dir, lockName(run)) }
