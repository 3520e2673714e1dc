//go:build !linux && !darwin

package journal

import "os"

// skipHole returns offset: on this system, the holes of a sparse file are read like data.
func skipHole(_ *os.File, offset int64) int64 { return offset }
