package attempt

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/proc"
	"nightledger.example/ledger/internal/sys/git"
	"nightledger.example/ledger/internal/sys/spool"
	"nightledger.example/ledger/producers/internal/agents"
)

// linger is how long an agent may stay after it has given its result.
const linger = 10 * time.Second

var (
	errStalled      = errors.New("stalled")
	errLingered     = errors.New("lingered")
	errLostAutoMode = errors.New("lost the permission mode auto")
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
	if err = a.addPolicy(slot); err != nil {
		return ended{}, cmp.Or(checkWorkdir(a.rec.Config.Lang, a.work.Dir), err)
	}
	own := slices.Concat(a.command.Own, a.workerVariables(slot))
	if a.agent.WSL {
		own = append(own, a.wslMark())
	}
	// An agent's login shell may reset PATH, and so lose `ledger emit`.
	if self, err := os.Executable(); err == nil && !a.paths.Foreign() {
		own = append(own, "LEDGER_PROGRAM="+self)
	}
	defer a.relay(slot.spool, true)
	var reader agents.Reader
	var heard agents.Pulse
	var heardAt time.Duration
	// beforeStop is the output as of the last tick, which comes just before any stop.
	var beforeStop agents.ParsedOutput
	child, err := run(ctx, a.rec, a.id, a.work.ID, proc.Spec{
		Argv:   a.command.Argv,
		Dir:    a.work.Dir,
		Env:    append(git.Unpinned(a.command.Inherited), a.paths.Environ(own, os.Getenv("WSLENV"))...),
		Stdin:  strings.NewReader(a.programPrompt(slot)),
		Stdout: &reader,
		// Claude Code reports its cost on SIGINT, and not on SIGTERM.
		InterruptFirst: a.agent.Kind == config.KindClaude,
	}, proc.Watch{Timeout: a.work.Timeout - a.elapsed, Tick: func(elapsed, _ time.Duration) error {
		a.relay(slot.spool, false)
		if pulse := reader.Pulse(); pulse != heard {
			heard, heardAt = pulse, elapsed
		}
		beforeStop = reader.Snapshot()
		switch silent := elapsed - heardAt; {
		case a.command.LostAutoMode(beforeStop) && !beforeStop.Concluded():
			return errLostAutoMode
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
	if child.Ended != nil {
		if !child.Held {
			child.ParsedOutput = beforeStop.WithUsageOf(child.ParsedOutput)
		}
		a.killInWSL(ctx)
	}
	a.elapsed += child.Elapsed
	return child, err
}

// addPolicy writes Gemini CLI's policy file, and adds the arguments that load it.
func (a *attempt) addPolicy(slot *resultSlot) error {
	if !agents.NeedsPolicy(a.agent) {
		return nil
	}
	_ = os.Remove(slot.policy) // An earlier try may have changed it.
	_ = os.Mkdir(filepath.Dir(slot.policy), 0o700)
	if err := createFile(slot.policy, agents.GeminiPolicy); err != nil {
		return err
	}
	path := a.paths.ToAgent(slot.policy)
	// Gemini CLI splits the value at commas, and a .cmd shim cannot be given a "%".
	if relative, err := filepath.Rel(a.work.Dir, slot.policy); err == nil && strings.ContainsAny(path, ",%") {
		path = filepath.ToSlash(relative)
	}
	a.command.Argv = append(a.command.Argv, agents.PolicyArgs(a.agent, path)...)
	return nil
}

// wslMark returns the variable by which the attempt's processes are found in WSL.
func (a *attempt) wslMark() string { return "LEDGER_ATTEMPT=" + a.id }

// killInWSL ends the attempt's Linux processes, which outlive the wsl.exe that started them.
func (a *attempt) killInWSL(ctx context.Context) {
	argv := a.command.WSLKill(a.wslMark())
	if argv == nil || !a.agent.WSL {
		return
	}
	spec := proc.Spec{Argv: argv, Env: a.command.Inherited, Stdin: strings.NewReader(agents.WSLKillScript)}
	_, _ = proc.Run(context.WithoutCancel(ctx), spec, proc.Watch{Clock: a.rec.Clock, Timeout: 10 * time.Second})
}

// relay records what a child that cannot reach the log has emitted.
func (a *attempt) relay(from *spool.Reader, last bool) {
	for _, message := range from.Next(last) {
		a.rec.Record(events.Progress{Message: a.toHost(message), Item: a.work.ID})
	}
}
