// Package power keeps the machine awake, and reports when it booted and slept.
//
// All of it is best effort. No system lets a user's program override a closed lid.
package power

import (
	"sync"
	"time"

	"nightledger.example/ledger/events"
)

// KeepAwake asks the system not to sleep until release is called or this process ends, however
// it ends. It returns at once, so it misses a later refusal. The system shows why in its list of
// what keeps the machine awake.
//
// Release is never nil, and may be called twice.
func KeepAwake(why string) (release func(), err error) {
	release, err = keepAwake(why)
	if err != nil {
		return func() {}, err
	}
	return sync.OnceFunc(release), nil
}

// Machine returns when the machine booted and slept, counted back from now. It returns false if
// the system does not say.
func Machine(now time.Time) (events.Machine, bool) {
	u, ok := readUptime()
	if !ok {
		return events.Machine{}, false
	}
	return u.at(now), true
}

// WakeTimers reports whether Windows' active power plan lets a task wake the machine.
// "Important wake timers only" does not. Other systems have no such setting.
func WakeTimers() (onPower, onBattery bool, known bool) { return wakeTimers() }

// CountsSleep reports whether [Machine] knows how long the machine slept. If it does not,
// nothing may be concluded from the time for which the machine seems to have been awake.
func CountsSleep() bool { return !modernStandby() }

// Standby describes a Windows machine with Modern Standby. That kind of sleep pauses desktop
// programs, and on battery it overrides [KeepAwake].
type Standby struct {
	OnBattery bool
	// SleepAfter is the idle time before sleep on mains power. It is 0 for never, or unknown.
	SleepAfter time.Duration
}

// ModernStandby returns nil on a machine without Modern Standby.
func ModernStandby() *Standby {
	if !modernStandby() {
		return nil
	}
	return new(readStandby())
}

// uptime holds lengths of time since the boot.
type uptime struct {
	// total counts sleep, and awake does not.
	total, awake time.Duration
	// slept and woke are when the last sleep began and ended, or 0.
	slept, woke time.Duration
	// standby is set if awake may count sleep too, as under Modern Standby.
	standby bool
}

func (u uptime) at(now time.Time) events.Machine {
	instant := func(sinceBoot time.Duration) *events.Time {
		return new(events.At(now.Add(sinceBoot - u.total).Round(time.Second)))
	}
	m := events.Machine{Booted: *instant(0)}
	// The two clocks are not read at the same moment, nor with the same precision.
	if asleep := u.total - u.awake; asleep > time.Second && !u.standby {
		m.AsleepMS = asleep.Milliseconds()
	}
	if 0 < u.slept && u.slept <= u.woke && u.woke <= u.total {
		m.Slept, m.Woke = instant(u.slept), instant(u.woke)
	}
	return m
}
