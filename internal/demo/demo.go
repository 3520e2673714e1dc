// Package demo makes the homes that show the program with no agent and no network.
//
// A [Stage] runs the real commands on a small repository. [Fill] writes two weeks of made-up nights,
// for exploring the views. It simulates them on a stepped clock, and writes through the real recorder
// and store, so the real projectors judge them. The events are not marked as shifted, so commands on
// the real clock treat them as history.
package demo

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/oklog/ulid/v2"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/calendar"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/timetable"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/projectors/outbox"
)

// Fill writes the settings and the history into an empty home. The last night is the
// latest to have ended before now, in now's zone. If the shop is a repository, one of the nights really runs in it.
func (s Stage) Fill(ctx context.Context, now time.Time) error {
	sim := &simulator{stage: s, lang: s.Lang, present: now, random: rand.New(rand.NewPCG(7, 14)), clock: &steppedClock{now}}
	return sim.fill(ctx)
}

func (s *simulator) fill(ctx context.Context) error {
	dir, now := s.stage.Home, s.present
	s.write(dir.Settings(), s.settings())
	if s.err != nil {
		return s.err
	}
	settings, err := config.Load(dir)
	if err != nil {
		return err
	}
	s.Workspace = workspace.With(dir, s.clock, settings, nil)
	defer s.Close()

	scenarios := twoWeeks()
	nights := make([]calendar.Night, len(scenarios)+1)
	nights[len(scenarios)] = settings.Nights().Of(now)
	for i := len(scenarios); i > 0; i-- {
		nights[i-1] = settings.Nights().Ended(nights[i].Begin)
	}
	s.backlog = s.newBacklog()
	s.schedule(ctx, nights)
	for i, p := range scenarios {
		if err := errors.Join(s.err, ctx.Err()); err != nil {
			return err
		}
		s.day(nights[i], p)
		s.night(ctx, nights[i], p)
	}
	s.day(nights[len(scenarios)], scenario{})
	s.latestDelegations()
	s.write(settings.Night.Todo, s.todo())
	return s.err
}

// simulator holds the state of the simulation.
type simulator struct {
	*workspace.Workspace
	stage Stage
	lang  text.Lang
	// present is the real time, which no event may pass.
	present time.Time
	clock   *steppedClock
	random  *rand.Rand
	// backlog is the work that has not succeeded yet.
	backlog []*workItem
	table   *timetable.Timetable
	outbox  outbox.Outbox
	// err is the first write error.
	err error
}

type steppedClock struct{ now time.Time }

func (c *steppedClock) Now() time.Time                         { return c.now }
func (c *steppedClock) Awake() time.Duration                   { return time.Duration(c.now.UnixNano()) }
func (c *steppedClock) After(d time.Duration) <-chan time.Time { return time.After(d) }

func (s *simulator) advance(d time.Duration) { s.clock.now = s.clock.now.Add(d) }

// between returns a random number from low to high.
func (s *simulator) between(low, high int) int { return low + s.random.IntN(high-low+1) }

func (s *simulator) minutes(low, high int) time.Duration {
	return time.Duration(s.between(low*60, high*60)) * time.Second
}

// id returns a run's or an attempt's ID, with the simulated time in it.
func (s *simulator) id() string {
	var id ulid.ULID
	for i := range id {
		id[i] = byte(s.random.Uint32() >> 24)
	}
	s.keepError(id.SetTime(ulid.Timestamp(s.clock.now)))
	return id.String()
}

func hash(s string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(s))) }

// recorder returns the recorder of a new simulated command.
func (s *simulator) recorder(night string) *workspace.Recorder {
	return &workspace.Recorder{Workspace: s.Workspace, NightName: night, Run: s.id(), Observe: func(e events.Event, err error) {
		s.outbox.Apply(e)
		s.keepError(err)
	}}
}

func (s *simulator) keepError(err error) {
	if s.err == nil {
		s.err = err
	}
}

// write writes a file, unless it would be empty.
func (s *simulator) write(path, content string) {
	if content != "" {
		s.keepError(writeFile(path, content))
	}
}
