package batch

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/clock"
	"nightledger.example/ledger/internal/proc"
	"nightledger.example/ledger/internal/sys/capture"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/producers/internal/item"
	"nightledger.example/ledger/projectors/night"
)

const (
	// stopTime is how long a batch that was asked to stop has to do so.
	stopTime = 15 * time.Second
	// workerStopTime leaves the batch the time to close the record of a worker that does not stop.
	workerStopTime = 10 * time.Second
	// overtime is added to the longest time that a batch can need, before it counts as hung.
	overtime = 10 * time.Minute
)

// Supervise runs a night in a batch process, started by argv, and passes its events
// to the recorder's observer. If the batch dies, Supervise ends what it left running
// and closes its record. It reports whether the batch neither aborted nor was interrupted.
func Supervise(ctx context.Context, rec *workspace.Recorder, argv []string, r Request) (ok bool) {
	_, deadline := r.Times(rec.Workspace)
	var lastEvent events.Data
	state := runProcess(ctx, rec, job{Request: r, Argv: argv}, deadline, func(line eventLine) {
		if last, _ := endsBatch(line.Event.Data); last {
			lastEvent = line.Event.Data
		}
	})
	if last, ok := endsBatch(lastEvent); last {
		return ok
	}
	return recordCrash(ctx, rec, state)
}

// runWorker makes a try in a worker process. The error says how one ended that gave no report.
func runWorker(ctx context.Context, rec *workspace.Recorder, argv []string, r Request, a item.Assignment) (item.Report, error) {
	var report *item.Report
	state := runProcess(ctx, rec, job{Request: r, Argv: argv, Assignment: &a}, a.Rules.Deadline, func(line eventLine) { report = cmp.Or(line.Report, report) })
	if report == nil {
		return item.Report{}, errors.New(state)
	}
	return *report, nil
}

// runProcess runs a batch or a worker. It passes the process's events to the recorder's observer, and
// each of its lines to see. It returns how the process ended.
func runProcess(ctx context.Context, rec *workspace.Recorder, j job, deadline time.Time, see func(eventLine)) (state string) {
	j.Home, j.Settings, j.Night, j.Run = rec.Home, rec.Config.Source, rec.NightName, rec.Run
	line, err := json.Marshal(j)
	if err != nil {
		return err.Error()
	}
	name, patience := "batch", stopTime
	if j.Assignment != nil {
		name, patience = "worker-"+j.Assignment.Item.ID, workerStopTime
	}
	stdin, toChild := io.Pipe()
	eventLines, stdout := io.Pipe()
	stderr := capture.New(rec.Home.Output(rec.NightName, rec.Run+"."+name+".stderr"), rec.Masker)
	var crash firstLine
	child, err := proc.Start(proc.Spec{
		Argv: j.Argv, Env: append(os.Environ(), clock.Environ(rec.Clock)...), Stdin: stdin, Stdout: stdout, Stderr: io.MultiWriter(stderr, &crash),
		Peer: j.Assignment == nil,
	})
	if err != nil {
		return err.Error()
	}
	life, kill := context.WithCancel(context.WithoutCancel(ctx))
	defer kill()
	go func() {
		_, _ = toChild.Write(append(line, '\n')) // A dead child shows in Wait.
		select {
		case <-ctx.Done():
			time.AfterFunc(patience, kill)
			_, _ = toChild.Write([]byte("stop\n"))
		case <-life.Done():
		}
	}()
	var relaying sync.WaitGroup
	relaying.Go(func() { relay(life, rec, eventLines, see) })

	// Both clocks must agree, so neither a sleep nor a clock set back ends a healthy batch.
	grace := j.Request.grace()
	limit := max(0, deadline.Sub(rec.Now())) + grace
	result := child.Wait(life, proc.Watch{Clock: rec.Clock, Timeout: 1<<63 - 1, Tick: func(elapsed, _ time.Duration) error {
		if elapsed > limit && rec.Now().After(deadline.Add(grace)) {
			return proc.ErrTimeout
		}
		return nil
	}})
	_, _, _ = stdout.Close(), stdin.Close(), stderr.Close()
	relaying.Wait()
	if errors.Is(result.Ended, proc.ErrTimeout) {
		result.State = "it hung past the deadline"
	}
	// A Go program's first line says why it crashed; the stack is in the file.
	return text.Line(result.State + "\n" + text.Head(rec.Masker.Text(crash.String()), 200))
}

// grace returns how long a healthy batch can go on after its deadline.
func (r Request) grace() time.Duration {
	// A setup or a baseline may still be running, and three checks may follow the agent.
	steps := 4
	// Each running item may need a setup and two checks to land, one item at a time.
	if r.Settings.Land {
		steps += 3 * max(1, r.Settings.Parallel)
	}
	return time.Duration(steps)*r.Settings.Timeout + time.Duration(len(r.Settings.Prepare))*prepareTime + overtime
}

// firstLine keeps the first line that is written to it.
type firstLine struct{ start []byte }

func (f *firstLine) Write(p []byte) (int, error) {
	// This is longer than any secret, so that masking still finds one near the start.
	const kept = 32 << 10
	f.start = append(f.start, p[:min(len(p), kept-len(f.start))]...)
	return len(p), nil
}

func (f *firstLine) String() string {
	line, _, _ := strings.Cut(strings.TrimSpace(string(f.start)), "\n")
	return line
}

// endsBatch reports whether an event is a batch's last, and if so whether it ended well.
func endsBatch(data events.Data) (last, ok bool) {
	switch data := data.(type) {
	case events.Boot:
		return data.Phase == events.PhaseAbort, false
	case events.BatchEnd:
		return true, data.Reason != events.ReasonSignal && data.Reason != events.ReasonBatchDied
	}
	return false, false
}

// relay passes a child's events to the recorder's observer, and each of its lines to see.
func relay(ctx context.Context, rec *workspace.Recorder, eventLines io.Reader, see func(eventLine)) {
	defer func() { _, _ = io.Copy(io.Discard, eventLines) }()
	for dec := json.NewDecoder(eventLines); ; {
		var line eventLine
		if err := dec.Decode(&line); err != nil {
			return
		}
		var err error
		if line.Unwritten {
			_, err = rec.Log.Import(ctx, []events.Event{line.Event.Event})
		}
		if rec.Observe != nil && line.Report == nil {
			rec.Observe(line.Event.Event, err)
		}
		see(line)
	}
}

// recordCrash closes the record of a batch that died. The log is asked, since the batch
// may have recorded more than it printed.
func recordCrash(ctx context.Context, rec *workspace.Recorder, how string) (ok bool) {
	run := cmp.Or(night.Fold(rec.Night(context.WithoutCancel(ctx), rec.NightName)).Run(rec.Run), &night.Run{})
	switch {
	case run.End != nil:
		_, ok = endsBatch(*run.End)
	case run.Abort != nil:
	case run.Manifest == nil:
		rec.Record(events.Boot{Phase: events.PhaseAbort, Reason: events.ReasonBatchDied, Detail: how})
	default:
		for _, open := range slices.Backward(run.AllOpen()) {
			exit := item.Killed(ctx, rec, open)
			if open.Source == events.SourceNight {
				exit.ElapsedMS = max(0, rec.Now().Sub(run.Last).Milliseconds())
			}
			rec.Record(exit)
		}
		rec.Record(events.BatchEnd{Reason: events.ReasonBatchDied, Detail: how})
	}
	return ok
}
