package clock

import (
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

var unbiasedInterruptTime = windows.NewLazySystemDLL("kernel32.dll").NewProc("QueryUnbiasedInterruptTime")

// Go's monotonic clock counts sleep on Windows; the unbiased interrupt time does not.
func awake() time.Duration {
	var ticks uint64
	_, _, _ = unbiasedInterruptTime.Call(uintptr(unsafe.Pointer(&ticks))) // Fails only on a nil pointer.
	return time.Duration(ticks) * 100 * time.Nanosecond
}
