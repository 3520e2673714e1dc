package power

import "golang.org/x/sys/unix"

// keepAwake takes its two locks separately: outside a local login, logind grants the idle lock
// and refuses the sleep lock.
func keepAwake(why string) (func(), error) {
	inhibit := func(what string) (func(), error) {
		return hold("systemd-inhibit", "--what="+what, "--mode=block", "--who=ledger", "--why="+why)
	}
	idle, err := inhibit("idle")
	if err != nil {
		return nil, err
	}
	sleep, err := inhibit("sleep")
	if err != nil {
		idle()
		return nil, err
	}
	return func() { idle(); sleep() }, nil
}

// readUptime leaves out the last sleep, which Linux records only in logs that a user may not be
// allowed to read.
func readUptime() (uptime, bool) { return readClocks(unix.CLOCK_MONOTONIC, unix.CLOCK_BOOTTIME) }
