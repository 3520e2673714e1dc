package batch

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"strings"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/clock"
	"nightledger.example/ledger/internal/proc"
	"nightledger.example/ledger/internal/sys/capture"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/internal/worktree"
	"nightledger.example/ledger/producers/internal/attempt"
	"nightledger.example/ledger/projectors/night"
)

const (
	// stopTime is how long a batch that was asked to stop has to do so.
	stopTime = 15 * time.Second
	// overtime is added to the longest time that a batch can need, before it counts as hung.
	overtime = 10 * time.Minute
)

// Supervise runs a night in a batch process, started by argv, and passes its events
// to the recorder's observer. If the batch dies, Supervise ends what it left running
// and closes its record. It reports whether the batch neither aborted nor was interrupted.
func Supervise(ctx context.Context, rec *workspace.Recorder, argv []string, r Request) (ok bool) {
	line, err := json.Marshal(job{Home: rec.Home, Settings: rec.Config.Source, Night: rec.NightName, Run: rec.Run, Request: r})
	if err != nil {
		return recordCrash(ctx, rec, err.Error())
	}
	stdin, toBatch := io.Pipe()
	eventLines, stdout := io.Pipe()
	stderr := capture.New(rec.Home.Output(rec.NightName, rec.Run+".batch.stderr"), rec.Masker)
	var crash firstLine
	child, err := proc.Start(proc.Spec{
		Argv: argv, Env: append(os.Environ(), clock.Environ(rec.Clock)...), Stdin: stdin, Stdout: stdout, Stderr: io.MultiWriter(stderr, &crash), Peer: true,
	})
	if err != nil {
		return recordCrash(ctx, rec, err.Error())
	}
	life, kill := context.WithCancel(context.WithoutCancel(ctx))
	defer kill()
	go func() {
		_, _ = toBatch.Write(append(line, '\n')) // A dead batch shows in Wait.
		select {
		case <-ctx.Done():
			time.AfterFunc(stopTime, kill)
			_, _ = toBatch.Write([]byte("stop\n"))
		case <-life.Done():
		}
	}()
	ended := make(chan events.Data)
	go func() { ended <- relay(life, rec, eventLines) }()

	// Both clocks must agree, so neither a sleep nor a clock set back ends a healthy batch.
	_, deadline := r.Times(rec.Workspace)
	// After the deadline, a setup or a baseline may still be running, and three checks may follow the agent.
	grace := 4*r.Settings.Timeout + time.Duration(len(r.Settings.Prepare))*prepareTime + overtime
	limit := max(0, deadline.Sub(rec.Now())) + grace
	result := child.Wait(life, proc.Watch{Clock: rec.Clock, Timeout: 1<<63 - 1, Tick: func(elapsed, _ time.Duration) error {
		if elapsed > limit && rec.Now().After(deadline.Add(grace)) {
			return proc.ErrTimeout
		}
		return nil
	}})
	_, _, _ = stdout.Close(), stdin.Close(), stderr.Close()
	lastEvent := <-ended
	if last, ok := endsBatch(lastEvent); last {
		return ok
	}
	if errors.Is(result.Ended, proc.ErrTimeout) {
		result.State = "it hung past the deadline"
	}
	// A Go program's first line says why it crashed; the stack is in the file.
	return recordCrash(ctx, rec, text.Line(result.State+"\n"+text.Head(rec.Masker.Text(crash.String()), 200)))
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

// relay passes on the batch's events, and returns the last if it came.
func relay(ctx context.Context, rec *workspace.Recorder, eventLines io.Reader) (end events.Data) {
	defer func() { _, _ = io.Copy(io.Discard, eventLines) }()
	for dec := json.NewDecoder(eventLines); ; {
		var line eventLine
		if err := dec.Decode(&line); err != nil {
			return end
		}
		var err error
		if line.Unwritten {
			_, err = rec.Log.Import(ctx, []events.Event{line.Event})
		}
		if rec.Observe != nil {
			rec.Observe(line.Event, err)
		}
		if last, _ := endsBatch(line.Event.Data); last {
			end = line.Event.Data
		}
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
		if review := run.OpenReview; review != nil {
			rec.Record(attempt.Killed(*review))
		}
		if open := run.Open; open != nil {
			exit := attempt.Killed(*open)
			exit.ElapsedMS = max(0, rec.Now().Sub(run.Last).Milliseconds())
			if open.Branch != "" {
				exit.Branch = worktree.Recover(context.WithoutCancel(ctx), rec.Home.Worktrees(rec.NightName, open.Item), rec.Config.Environ())
			}
			rec.Record(exit)
		}
		rec.Record(events.BatchEnd{Reason: events.ReasonBatchDied, Detail: how})
	}
	return ok
}
