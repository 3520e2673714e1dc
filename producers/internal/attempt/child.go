package attempt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/clock"
	"nightledger.example/ledger/internal/proc"
	"nightledger.example/ledger/internal/sys/capture"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/producers/internal/agents"
)

// ended is a child that has ended, with the masked end of each of its streams.
type ended struct {
	proc.Result
	agents.ParsedOutput
	stdout, stderr string
}

// outOfTime words how a child ended that had this long.
func outOfTime(lang text.Lang, timeout time.Duration) string {
	return lang.F("ended after %s", "%sで打ち切りました", lang.Duration(timeout))
}

// variables returns what every child of a run is told.
func variables(rec *workspace.Recorder) []string {
	return append(clock.Environ(rec.Clock),
		"LEDGER_HOME="+string(rec.Home), "LEDGER_RUN="+rec.Run, "LEDGER_NIGHT="+rec.NightName, "PYTHONUTF8=1", "PYTHONIOENCODING=utf-8")
}

// run runs a child, keeps its output under a name in the night's output folder, and
// records each sleep of the machine.
func run(ctx context.Context, rec *workspace.Recorder, name, item string, spec proc.Spec, watch proc.Watch) (ended, error) {
	stdout := capture.New(rec.Home.Output(rec.NightName, name+".stdout"), rec.Masker)
	stderr := capture.New(rec.Home.Output(rec.NightName, name+".stderr"), rec.Masker)
	outGuard, errGuard := &guard{to: stdout}, &guard{to: stderr}
	if spec.Stdout != nil {
		outGuard.to = io.MultiWriter(stdout, spec.Stdout)
	}
	if spec.Stderr != nil {
		errGuard.to = io.MultiWriter(stderr, spec.Stderr)
	}
	// A night's children have the launcher to end them if this process is killed.
	spec.Stdout, spec.Stderr, spec.Minded = outGuard, errGuard, rec.Aside
	tick := watch.Tick
	watch.Clock, watch.Tick = rec.Clock, func(elapsed, slept time.Duration) error {
		if slept > 0 {
			rec.Record(events.Sleep{Item: item, SleptMS: slept.Milliseconds()})
		}
		if tick == nil {
			return nil
		}
		return tick(elapsed, slept)
	}
	result, err := proc.Run(ctx, spec, watch)
	if err != nil {
		err = cmp.Or(checkWorkdir(rec.Config.Lang, spec.Dir), err)
	}
	if fault := errors.Join(outGuard.fault, errGuard.fault); fault != nil {
		panic(fault)
	}
	unkept(rec, errors.Join(stdout.Close(), stderr.Close()))
	return ended{Result: result, stdout: stdout.End(), stderr: stderr.End()}, err
}

// unkept tells of output that could not be written, if there is any.
func unkept(rec *workspace.Recorder, err error) {
	// Without the file's name, the same fault is told once.
	if named, ok := errors.AsType[*fs.PathError](err); ok {
		err = named.Err
	}
	if err != nil {
		rec.Warn(events.Boot{Phase: events.PhaseWarn, Reason: events.ReasonTrace, Subject: rec.Home.Output(), Detail: err.Error()})
	}
}

// guard carries a panic out of the goroutine that copies a child's output, where it
// would end the whole batch, to the attempt that it belongs to.
type guard struct {
	to    io.Writer
	fault error
}

func (g *guard) Write(p []byte) (n int, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			g.to, g.fault = io.Discard, fmt.Errorf("%v", fault)
			n, err = len(p), nil
		}
	}()
	return g.to.Write(p)
}
