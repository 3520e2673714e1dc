package demo

import (
	"context"
	"fmt"
	"slices"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/calendar"
	"nightledger.example/ledger/internal/traces"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/projectors/verdict"
)

// run is a simulated run of a night.
type run struct {
	*simulator
	scenario
	due      calendar.Night
	deadline time.Time
	rec      *workspace.Recorder
	// agent is the one that is given the next item.
	agent string
	probe events.Probe
}

// night simulates a night, from its start until its verdict is sent.
func (s *simulator) night(ctx context.Context, due calendar.Night, p scenario) {
	s.clock.now = due.Start.Add(time.Duration(s.between(1, 4)) * time.Second)
	r := &run{simulator: s, scenario: p, due: due, rec: s.recorder(due.Name), agent: claude, probe: events.Probe{Start: events.At(due.Start)}}
	r.deadline = s.Config.Night.Deadline.After(due.Start, s.Config.Zone)
	// The morning's verifier reports a run that never started or that died.
	finished := false
	if p.inShop && s.stage.hasRepository() {
		s.keepError(r.workInShop(ctx))
		finished = true
	} else if p.items > 0 {
		finished = r.launch()
	}
	if !finished {
		s.clock.now = due.End.Add(2 * time.Second)
		r.rec = s.recorder(due.Name)
		r.probe.Machine = &events.Machine{Booted: events.At(due.End.Add(-s.minutes(10, 40)))}
	}
	r.conclude(ctx)
}

// launch simulates the run, and reports whether it finished.
func (r *run) launch() bool {
	began := r.Now()
	pid := r.between(2000, 60000)
	settings := r.Config.Night
	r.trace(events.PhaseStart, fmt.Sprint("pid ", pid))
	r.rec.Record(events.Boot{Phase: events.PhaseStart, PID: pid, Scheduled: true})
	plan := slices.Clone(r.backlog[:r.items])
	manifest := events.Manifest{Count: len(plan), Dropped: []events.Dropped{}, Deadline: events.At(r.deadline), PID: pid + 9, Options: events.Options{
		Todo: settings.Todo, TodoID: hash(settings.Todo), Workdir: string(r.Home), Agents: settings.Agents, Scheduled: true,
		TimeoutMS: settings.Timeout.Milliseconds(), MinSlotMS: settings.MinSlot.Milliseconds(),
	}}
	if r.noFallback {
		manifest.Options.Agents = []string{claude}
	}
	for _, c := range plan {
		manifest.Items = append(manifest.Items, events.Item{ID: hash(c.title), Title: c.title, Tried: c.tried})
	}
	r.advance(time.Second)
	r.rec.Record(manifest)
	end, alive := r.batch(plan)
	if alive {
		r.rec.Record(end)
		elapsed := r.Now().Sub(began)
		r.rec.Record(events.Boot{Phase: events.PhaseExit, Code: new(0), ElapsedMS: new(elapsed.Milliseconds())})
		r.trace(events.PhaseExit, fmt.Sprint("0 after ", elapsed.Round(time.Second)))
	}
	return alive
}

func (r *run) batch(plan []*workItem) (end events.BatchEnd, alive bool) {
	for i, c := range plan {
		if r.deadline.Sub(r.Now()) < r.Config.Night.MinSlot {
			r.rec.Record(events.DeadlineCut{Unprocessed: len(plan) - i, Deadline: events.At(r.deadline)})
			return events.BatchEnd{Reason: events.ReasonDeadline}, true
		}
		r.item(c, r.incidents[i])
		switch r.incidents[i] {
		case losesPower:
			return end, false
		case isLoggedOut:
			for _, held := range plan[i+1:] {
				r.rec.Record(events.Deferred{Source: events.SourceNight, Item: hash(held.title), Agent: r.agent, Reason: events.ReasonAuth, Kind: events.KindImplement})
			}
			return end, true
		default:
			r.advance(time.Second)
		}
	}
	return end, true
}

// trace writes a line to boot.log, and adds it to the probe.
func (r *run) trace(phase events.Phase, text string) {
	line := traces.Line{Time: r.Now(), Phase: phase, Text: text}
	r.probe.Trace = append(r.probe.Trace, events.TraceLine{Phase: phase, Text: line.String()})
	line.Run = r.rec.Run
	line.Night = r.due.Name
	r.keepError(traces.Append(r.Home, line))
}

// conclude records the probe, the verdict, and the outbox's decision about it.
func (r *run) conclude(ctx context.Context) {
	all := r.Night(ctx, r.due.Name)
	if len(all) > 0 {
		r.probe.After = all[len(all)-1].ID
	}
	r.advance(time.Second)
	v := verdict.Judge(append(all, r.rec.Record(r.probe)), r.Now())
	v.Channels = []string{channel}
	r.rec.Record(v)
	r.advance(time.Second)
	for _, owed := range slices.Clone(r.outbox.Owed) {
		decision := r.outbox.Decide(owed, hash(channel)[:8])
		if r.offline {
			failed := decision
			failed.Delivery = events.DeliveryFailed
			failed.Turn = 0
			failed.Error = "network is unreachable"
			r.rec.Record(failed)
			r.clock.now = r.due.End.Add(3 * time.Second)
			r.rec = r.recorder(r.due.Name)
		}
		r.rec.Record(decision)
	}
}
