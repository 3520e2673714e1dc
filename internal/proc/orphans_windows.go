package proc

import "nightledger.example/ledger/internal/home"

// Windows ends a Job Object's processes when its owner dies, so there are no orphans to track.

// Track does nothing on Windows.
func Track(home.Dir) {}

// Untrack does nothing on Windows.
func Untrack() {}

// EndOrphans does nothing on Windows.
func EndOrphans(home.Dir) {}
