package attempt

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/proc"
	"nightledger.example/ledger/internal/sys/git"
	"nightledger.example/ledger/internal/sys/spool"
	"nightledger.example/ledger/producers/internal/agents"
)

// linger is how long an agent may stay after it has given its result.
const linger = 10 * time.Second

var (
	errStalled  = errors.New("stalled")
	errLingered = errors.New("lingered")
)

func (a *attempt) variables() []string {
	return []string{"LEDGER_ITEM=" + a.work.ID, "LEDGER_DEADLINE=" + a.work.Deadline.UTC().Format(time.RFC3339)}
}

// workerVariables returns all that an agent or a job is told.
func (a *attempt) workerVariables(slot *resultSlot) []string {
	return slices.Concat(variables(a.rec), a.variables(), []string{"LEDGER_RESULT=" + slot.path}, spool.Environ(slot.spool.Path, a.paths.Foreign()))
}

func (a *attempt) spawn(ctx context.Context, slot *resultSlot) (ended, error) {
	var err error
	if a.command, err = agents.CommandOf(a.agent, a.rec.Config, a.work.Dir); err != nil {
		return ended{}, err
	}
	own := slices.Concat(a.command.Own, a.workerVariables(slot))
	// An agent's login shell may reset PATH, and so lose `ledger emit`.
	if self, err := os.Executable(); err == nil && !a.paths.Foreign() {
		own = append(own, "LEDGER_PROGRAM="+self)
	}
	defer a.relay(slot.spool, true)
	var reader agents.Reader
	var heard agents.Pulse
	var heardAt time.Duration
	child, err := run(ctx, a.rec, a.id, a.work.ID, proc.Spec{
		Argv:   a.command.Argv,
		Dir:    a.work.Dir,
		Env:    append(git.Unpinned(a.command.Inherited), a.paths.Environ(own, os.Getenv("WSLENV"))...),
		Stdin:  strings.NewReader(a.programPrompt(slot)),
		Stdout: &reader,
	}, proc.Watch{Timeout: a.work.Timeout - a.elapsed, Tick: func(elapsed, _ time.Duration) error {
		a.relay(slot.spool, false)
		if pulse := reader.Pulse(); pulse != heard {
			heard, heardAt = pulse, elapsed
		}
		switch silent := elapsed - heardAt; {
		case heard.Lingering && silent >= min(linger, a.night.Stall):
			return errLingered
		case heard.Streams && silent >= a.night.Stall:
			return errStalled
		}
		return nil
	}})
	// It had given its result, and only its time to linger ran out.
	if errors.Is(child.Ended, proc.ErrTimeout) && heard.Lingering {
		child.Ended = errLingered
	}
	child.ParsedOutput = reader.Parsed()
	a.elapsed += child.Elapsed
	return child, err
}

// relay records what a child that cannot reach the log has emitted.
func (a *attempt) relay(from *spool.Reader, last bool) {
	for _, message := range from.Next(last) {
		a.rec.Record(events.Progress{Message: a.paths.ToHost(message), Item: a.work.ID})
	}
}
