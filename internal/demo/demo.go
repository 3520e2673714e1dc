// Package demo fills an empty home with two weeks of made-up nights, for exploring the views.
//
// No launcher and no agent runs. The story is acted out on a clock that is stepped by hand,
// and goes through the real recorder into the real store, where the real projectors judge
// it. Its events are not shifted, so commands on the real clock take them as history.
package demo

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	"github.com/oklog/ulid/v2"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/calendar"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/timetable"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/projectors/outbox"
)

// Fill writes the settings and the history into an empty home. The last night is the
// latest to have ended before now, in now's zone. StandIn is a command that does nothing:
// it is every agent, task and channel of the home.
func Fill(ctx context.Context, dir home.Dir, now time.Time, lang text.Lang, standIn []string) error {
	s := &stage{lang: lang, standIn: standIn, present: now, dice: rand.New(rand.NewPCG(7, 14)), clock: &steppedClock{now}}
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

	plots := fortnight()
	nights := make([]calendar.Night, len(plots)+1)
	nights[len(plots)] = settings.Nights().Of(now)
	for i := len(plots); i > 0; i-- {
		nights[i-1] = settings.Nights().Ended(nights[i].Begin)
	}
	s.backlog = s.chores()
	s.schedule(ctx, nights)
	for i, p := range plots {
		if err := errors.Join(s.err, ctx.Err()); err != nil {
			return err
		}
		s.day(nights[i], p)
		s.night(ctx, nights[i], p)
	}
	s.day(nights[len(plots)], plot{})
	s.latestDelegations()
	s.write(settings.Night.Todo, s.todo())
	return s.err
}

// stage is the home while its story is acted out.
type stage struct {
	*workspace.Workspace
	lang    text.Lang
	standIn []string
	// present is the real time, which no event may pass.
	present time.Time
	clock   *steppedClock
	dice    *rand.Rand
	// backlog is the work that has not succeeded yet.
	backlog []*chore
	table   *timetable.Timetable
	box     outbox.Outbox
	// err is the first thing that could not be written.
	err error
}

type steppedClock struct{ now time.Time }

func (c *steppedClock) Now() time.Time                         { return c.now }
func (c *steppedClock) Awake() time.Duration                   { return time.Duration(c.now.UnixNano()) }
func (c *steppedClock) After(d time.Duration) <-chan time.Time { return time.After(d) }

func (s *stage) pass(d time.Duration) { s.clock.now = s.clock.now.Add(d) }

// between draws a number from low to high.
func (s *stage) between(low, high int) int { return low + s.dice.IntN(high-low+1) }

func (s *stage) minutes(low, high int) time.Duration {
	return time.Duration(s.between(low*60, high*60)) * time.Second
}

// id names a run or an attempt by the story's time, as the real ones are named by theirs.
func (s *stage) id() string {
	var id ulid.ULID
	for i := range id {
		id[i] = byte(s.dice.Uint32() >> 24)
	}
	s.note(id.SetTime(ulid.Timestamp(s.clock.now)))
	return id.String()
}

func hash(s string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(s))) }

// recorder begins a command.
func (s *stage) recorder(night string) *workspace.Recorder {
	return &workspace.Recorder{Workspace: s.Workspace, NightName: night, Run: s.id(), Observe: func(e events.Event, err error) {
		s.box.Apply(e)
		s.note(err)
	}}
}

func (s *stage) note(err error) {
	if s.err == nil {
		s.err = err
	}
}

// write leaves a file, unless it would be empty.
func (s *stage) write(path, content string) {
	if content != "" {
		s.note(os.MkdirAll(filepath.Dir(path), 0o700))
		s.note(os.WriteFile(path, []byte(content), 0o600))
	}
}
