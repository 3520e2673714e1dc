//go:build !windows

package clock

import "time"

var origin = time.Now()

// Go's monotonic clock stands still during suspend on Linux and macOS.
func awake() time.Duration { return time.Since(origin) }
