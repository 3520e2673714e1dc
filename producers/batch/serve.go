package batch

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/clock"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/producers/internal/item"
)

// The batch is a process of its own, and its pipes are how it and the launcher watch
// each other. Its input is a job, on one line. Any further byte asks it to stop, and
// the input's end means that the launcher is dead. Its output is its events.

// job is all that the batch needs, so that it works from the settings that the launcher read.
type job struct {
	Home       home.Dir
	Settings   config.Source
	Night, Run string
	Request    Request
	// Argv starts another such process. With an Assignment, the process is a worker of the batch.
	Argv       []string
	Assignment *item.Assignment
}

// eventLine is a line of the batch's output.
type eventLine struct {
	Event storedEvent `json:",omitzero"`
	// Unwritten asks the launcher, which makes the report, to keep the event.
	Unwritten bool
	// Report is a worker's last line, which has no event.
	Report *item.Report `json:",omitempty"`
}

// storedEvent is an event that crosses the pipe in its stored form, which is read several times as fast as its JSON.
type storedEvent struct{ events.Event }

func (s storedEvent) MarshalJSON() ([]byte, error) {
	stored, err := events.Encode(s.Event)
	if err != nil {
		return nil, err
	}
	return json.Marshal(stored)
}

func (s *storedEvent) UnmarshalJSON(data []byte) error {
	var stored []byte
	err := json.Unmarshal(data, &stored)
	if err == nil {
		s.Event, err = events.Decode(stored)
	}
	return err
}

var errLauncherDied = errors.New("the launcher died")

// Serve is the process of the batch, or of one of its workers. It calls report only if the launcher cannot.
func Serve(ctx context.Context, c clock.Clock, in io.Reader, out io.Writer, report func(*workspace.Recorder)) error {
	input := bufio.NewReader(in)
	var j job
	line, err := input.ReadBytes('\n')
	if err == nil {
		err = json.Unmarshal(line, &j)
	}
	if err != nil {
		return fmt.Errorf("read the job: %w; start a night with `ledger run`, which sends it", err)
	}
	settings, err := config.Reload(j.Home, j.Settings)
	if err != nil {
		return err
	}
	w := workspace.With(j.Home, c, settings, nil)
	defer w.Close()
	w.Hurried = true

	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	orphaned := make(chan struct{})
	go func() {
		if _, err := input.ReadByte(); err == nil {
			stop(nil)
			_, _ = io.Copy(io.Discard, input)
		}
		close(orphaned)
		stop(errLauncherDied)
	}()

	feed := newFeed(out)
	rec := &workspace.Recorder{Workspace: w, NightName: j.Night, Run: j.Run, Observe: feed.add}
	if j.Assignment != nil {
		learnt := item.Work(ctx, rec, j.Request.Settings, *j.Assignment)
		feed.close()
		return json.NewEncoder(out).Encode(eventLine{Report: &learnt})
	}
	work(ctx, rec, j.Request, j.Argv...)
	rec.Observe = nil
	feed.close()
	select {
	case <-orphaned:
		report(rec)
	default:
		w.Log.LeaveShipping()
	}
	return nil
}
