package power

import (
	"time"

	"golang.org/x/sys/unix"
)

// keepAwake runs caffeinate. -i prevents idle sleep, but does nothing in a dark wake. -s covers
// a dark wake, but only on mains power.
func keepAwake(string) (func(), error) { return hold("caffeinate", "-i", "-s") }

func readUptime() (uptime, bool) {
	u, ok := readClocks(unix.CLOCK_UPTIME_RAW, unix.CLOCK_MONOTONIC_RAW)
	u.slept, u.woke = sinceBoot("kern.sleeptime"), sinceBoot("kern.waketime")
	return u, ok
}

func sinceBoot(name string) time.Duration {
	boot, bootErr := unix.SysctlTimeval("kern.boottime")
	at, err := unix.SysctlTimeval(name)
	if bootErr != nil || err != nil || at.Sec == 0 {
		return 0
	}
	return time.Duration(at.Nano() - boot.Nano())
}
