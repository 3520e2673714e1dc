package clock

import "time"

// maxTickGap is the longest gap between two ticks that still counts as running. A
// stopped process and Windows' Modern Standby both leave awake time ticking, so
// the gap is all that shows them.
const maxTickGap = 5 * time.Second

// Meter measures elapsed time without sleeps and pauses. Call [Meter.Tick] about every [Poll].
type Meter struct {
	clock   Clock
	wall    time.Time
	awake   time.Duration
	elapsed time.Duration
}

// NewMeter starts a Meter.
func NewMeter(c Clock) *Meter { return &Meter{clock: c, wall: c.Now(), awake: c.Awake()} }

// Tick counts the time since the last tick, and returns how much of it the
// machine slept or was paused. A clock that was set forward reads as sleep.
func (m *Meter) Tick() (slept time.Duration) {
	wall, awake := m.clock.Now(), m.clock.Awake()
	ran := awake - m.awake
	slept = max(wall.Sub(m.wall), ran)
	m.wall, m.awake = wall, awake
	if ran <= maxTickGap {
		m.elapsed += ran
		slept -= ran
	}
	if slept <= maxTickGap {
		return 0
	}
	return slept
}

// Elapsed is the time counted up to the last tick.
func (m *Meter) Elapsed() time.Duration { return m.elapsed }
