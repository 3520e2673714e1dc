package app

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// A night's processes must stay under 50 MiB, of which the program itself takes about half. One fixed
// percentage for the collector either exceeds that in a long night, or collects all the time in a short one.
const (
	// freeHeap is the size up to which the heap grows without a collection.
	freeHeap = 10 << 20
	// leastGCPercent is how much a larger heap grows between two collections.
	leastGCPercent = 25
	// runtimeFloor is the heap below which the runtime never collects, at a percentage of 100.
	runtimeFloor = 4 << 20
)

// limitGarbage sets the collector's percentage from the live heap, now and after each collection.
func limitGarbage() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(gcPercent(int64(live[0].Value.Uint64())))
	runtime.AddCleanup(new([64]byte), func(struct{}) { limitGarbage() }, struct{}{})
}

// gcPercent returns the percentage for a live heap of so many bytes.
func gcPercent(live int64) int {
	return int(max(leastGCPercent, min(100*freeHeap/runtimeFloor, 100*(freeHeap-live)/max(live, 1))))
}
