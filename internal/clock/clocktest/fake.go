// Package clocktest has a clock whose wall time and awake time move apart.
package clocktest

import (
	"sync"
	"time"
)

// Fake is a clock that moves only when it is told to, or, after [Fake.Race],
// whenever something waits on it.
type Fake struct {
	mu    sync.Mutex
	wall  time.Time
	awake time.Duration
	step  time.Duration
}

// New returns a Fake that stands at an RFC 3339 time.
func New(now string) *Fake {
	wall, err := time.Parse(time.RFC3339, now)
	if err != nil {
		panic(err)
	}
	return &Fake{wall: wall}
}

// Now returns the wall time.
func (f *Fake) Now() time.Time {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.wall
}

// Awake returns the awake time.
func (f *Fake) Awake() time.Duration {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.awake
}

// After fires in a real millisecond, whatever is asked.
func (f *Fake) After(time.Duration) <-chan time.Time {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.wall, f.awake = f.wall.Add(f.step), f.awake+f.step
	return time.After(time.Millisecond)
}

// Race makes every later wait pass step of both times.
func (f *Fake) Race(step time.Duration) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.step = step
}

// Advance moves both times.
func (f *Fake) Advance(d time.Duration) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.wall, f.awake = f.wall.Add(d), f.awake+d
}

// Jump moves the wall time alone: forward as sleep does, or back as a person does.
func (f *Fake) Jump(d time.Duration) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.wall = f.wall.Add(d)
}
