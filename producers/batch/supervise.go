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
	"nightledger.example/ledger/internal/capture"
	"nightledger.example/ledger/internal/clock"
	"nightledger.example/ledger/internal/proc"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/projectors/night"
)

const (
	// stopTime is how long a batch that was asked to stop has to do so.
	stopTime = 15 * time.Second
	// overtime is how far past all that it could rightly take a batch may be.
	overtime = 10 * time.Minute
)

// Supervise runs a plan in a batch process, started by argv, and passes its events
// to the recorder's observer. If the batch dies, Supervise ends what it left running
// and closes its record. It returns how the batch ended, or an error if there was
// not even a manifest.
func Supervise(ctx context.Context, rec *workspace.Recorder, argv []string, r Request, p Plan) (events.BatchEnd, error) {
	j := job{Home: rec.Home, Settings: rec.Config.Source, Run: rec.Run, Request: r, Plan: p}
	if r.Settings.BudgetUSD > 0 {
		j.Spent = night.Fold(rec.Night(ctx, p.Night)).Spent.CostUSD
	}
	line, err := json.Marshal(j)
	if err != nil {
		return events.BatchEnd{}, err
	}
	stdin, orders := io.Pipe()
	bulletins, stdout := io.Pipe()
	stderr := capture.New(rec.Home.Output(p.Night, rec.Run+".batch.stderr"), rec.Masker)
	child, err := proc.Start(proc.Spec{
		Argv: argv, Env: append(os.Environ(), clock.Environ(rec.Clock)...), Stdin: stdin, Stdout: stdout, Stderr: stderr, Peer: true,
	})
	if err != nil {
		return events.BatchEnd{}, err
	}
	life, kill := context.WithCancel(context.WithoutCancel(ctx))
	defer kill()
	go func() {
		_, _ = orders.Write(append(line, '\n')) // A dead batch shows in Wait.
		select {
		case <-ctx.Done():
			time.AfterFunc(stopTime, kill)
			_, _ = orders.Write([]byte("stop\n"))
		case <-life.Done():
		}
	}()
	ended := make(chan *events.BatchEnd)
	go func() { ended <- relay(life, rec, bulletins) }()

	// Both clocks must agree, so neither a sleep nor a clock set back ends a sound batch.
	limit := max(0, p.Deadline.Sub(rec.Now())) + 2*r.Settings.Timeout + overtime
	result := child.Wait(life, proc.Watch{Clock: rec.Clock, Timeout: 1<<63 - 1, Tick: func(elapsed, _ time.Duration) error {
		if elapsed > limit && rec.Now().After(p.Deadline.Add(2*r.Settings.Timeout+overtime)) {
			return proc.ErrTimeout
		}
		return nil
	}})
	_, _, _ = stdout.Close(), stdin.Close(), stderr.Close()
	if end := <-ended; end != nil {
		return *end, nil
	}
	if errors.Is(result.Ended, proc.ErrTimeout) {
		result.State = "it hung past the deadline"
	}
	// A Go program's first line says why it crashed; the stack is in the file.
	crash, _, _ := strings.Cut(stderr.End(), "\n")
	return bury(context.WithoutCancel(ctx), rec, text.Line(result.State+"\n"+text.Head(crash, 200)))
}

// relay passes on the batch's events, and returns its end if it told of one.
func relay(ctx context.Context, rec *workspace.Recorder, bulletins io.Reader) (end *events.BatchEnd) {
	defer func() { _, _ = io.Copy(io.Discard, bulletins) }()
	for dec := json.NewDecoder(bulletins); ; {
		var b bulletin
		if dec.Decode(&b) != nil {
			return end
		}
		var err error
		if b.Unwritten {
			_, err = rec.Log.Import(ctx, []events.Event{b.Event})
		}
		if rec.Observe != nil {
			rec.Observe(b.Event, err)
		}
		if data, ok := b.Event.Data.(events.BatchEnd); ok {
			end = &data
		}
	}
}

// bury closes the record of a batch that died. The log is asked, since the batch
// may have recorded more than it lived to tell.
func bury(ctx context.Context, rec *workspace.Recorder, how string) (events.BatchEnd, error) {
	run := cmp.Or(night.Fold(rec.Night(ctx, rec.NightName)).Run(rec.Run), &night.Run{})
	switch {
	case run.End != nil:
		return *run.End, nil
	case run.Manifest == nil:
		return events.BatchEnd{}, errors.New(how)
	case run.Open != nil:
		rec.Record(events.Exit{
			Source: run.Open.Source, Item: run.Open.Item, Attempt: run.Open.Attempt, Agent: run.Open.Agent,
			Status: events.StatusInterrupted, Code: -1, ElapsedMS: max(0, rec.Now().Sub(run.Last).Milliseconds()),
		})
	}
	end := events.BatchEnd{Reason: events.ReasonBatchDied, Detail: how}
	rec.Record(end)
	return end, nil
}
