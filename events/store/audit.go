package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/events/internal/transcode"
	"nightledger.example/ledger/events/store/internal/journal"
	"nightledger.example/ledger/events/store/internal/stream"
)

// Report is what [Log.Audit] found and did.
type Report struct {
	Events int `json:"events"`
	Nights int `json:"nights"`
	// Repairs is for the caller to record, in the night in which they were made.
	Repairs []events.Repair `json:"repairs"`
	Lost    []Lost          `json:"lost"`
}

// Lost describes the events that one night has lost.
type Lost struct {
	Host  string `json:"host"`
	Night string `json:"night"`
	events.Loss
	// New is false if an earlier audit had found it.
	New bool `json:"new"`
}

// Audit compares the two copies of every night and heals each from the other.
// The journal is refilled first, since a rebuild drops what only the store has.
// A damaged store is moved aside, never deleted. What neither copy has is recorded
// as an [events.Loss] in its night.
//
// On a cluster it covers this host's nights, and the stream is never rebuilt.
//
// After an error, the Report covers what could be done without the stream.
func (l *Log) Audit(ctx context.Context) (Report, error) {
	l.link.Vet()
	a := audit{log: l, report: Report{Repairs: []events.Repair{}, Lost: []Lost{}}}
	a.streamErr = l.withLongWait(ctx, func(ctx context.Context, c *stream.Conn) (err error) {
		_, a.lastSeq, err = c.Extent(ctx)
		return err
	})
	for _, key := range l.ownKeys(ctx, a.with) {
		a.night(ctx, key)
	}
	if !l.Shared() {
		a.recordUnexplained()
	}
	if a.restored > 0 {
		a.report.Repairs = append(a.report.Repairs, events.Repair{Remedy: events.RemedyJournal, Events: a.restored})
	}
	broken := errors.Is(a.streamErr, stream.ErrBroken)
	switch {
	case a.journalErr != nil:
		// The store may hold the only copy, so it is not touched.
		return a.report, fmt.Errorf("heal the journal: %w", a.journalErr)
	case a.streamErr != nil && !broken:
		return a.report, fmt.Errorf("read %s: %w", l.streamName(), a.streamErr)
	case l.Shared():
	case broken || a.inconsistent || a.readable != a.lastSeq:
		if err := a.rebuild(ctx); err != nil {
			return a.report, fmt.Errorf("rebuild the store in %s: %w", l.dir, err)
		}
	}
	if err := l.shipAll(ctx, l.journal.Keys()); err != nil {
		return a.report, fmt.Errorf("ship to %s: %w", l.streamName(), err)
	}
	if l.Shared() && a.inconsistent {
		return a.report, errors.New("the cluster's stream has lost or doubled some of this host's events; to have every host ship its journal anew, delete the stream")
	}
	return a.report, nil
}

func (l *Log) streamName() string {
	if l.Shared() {
		return "the cluster"
	}
	return "the store in " + l.dir
}

type audit struct {
	log                   *Log
	report                Report
	streamErr, journalErr error
	// An intact store has lastSeq readable messages. It is inconsistent if a night has a gap or a duplicate.
	lastSeq, readable uint64
	inconsistent      bool
	// explained counts the messages whose absence some night accounts for.
	explained int
	restored  int
	// refilled is the last night whose journal lacked events.
	refilled *comparison
}

func (a *audit) with(ctx context.Context, do work) error {
	if a.streamErr == nil {
		a.streamErr = a.log.withLongWait(ctx, do)
	}
	return a.streamErr
}

func (a *audit) night(ctx context.Context, key journal.Key) {
	var messages []stream.Message
	err := a.with(ctx, func(ctx context.Context, c *stream.Conn) (err error) {
		messages, err = c.Read(ctx, filterOf(key), 0)
		return err
	})
	c := a.log.compareWith(key, messages)
	for _, m := range c.messages {
		if m.Seq <= a.lastSeq {
			a.readable++
		}
	}
	a.inconsistent = a.inconsistent || c.skipped > 0 || len(c.messages) > len(c.records)-c.filled-c.unshipped
	a.explained += c.skipped + c.unshipped
	a.report.Nights++
	a.report.Events += len(c.records)
	for _, r := range c.records {
		if transcode.Field(r.payload, "type") == string(events.TypeLoss) {
			e, _ := events.Decode(r.payload)
			if loss, ok := e.Data.(events.Loss); ok {
				a.report.Lost = append(a.report.Lost, Lost{key.Host, key.Night, loss, false})
			}
		}
	}
	// A store that is only unreachable may still have what the journal lacks.
	if err == nil || errors.Is(err, stream.ErrBroken) {
		a.heal(c)
	}
}

// heal refills one night's journal, in one write: the events that only the stream
// has, the loss if there is one, and last the note that the damage is settled.
func (a *audit) heal(c comparison) {
	if c.journal.err != nil {
		a.journalErr = c.journal.err
		return
	}
	var frames []byte
	for _, i := range c.streamOnly {
		after := placeFirst
		if i > 0 {
			after = c.records[i-1].id
		}
		frames = append(frames, restored(after, c.records[i])...)
	}
	if loss, ok := c.loss(); ok {
		frames = append(frames, a.lossFrames(c, loss)...)
	}
	for _, span := range c.journal.damage {
		frames = append(frames, settled(span)...)
	}
	wrote := a.write(c.key, frames)
	if wrote && len(c.streamOnly) > 0 {
		a.restored += len(c.streamOnly)
		a.refilled = &c
	}
}

// recordUnexplained records a loss at the end of a night that both copies lack. Nothing then shows which
// night it was, only that the store once had more messages.
func (a *audit) recordUnexplained() {
	missing := int(a.lastSeq-a.readable) - a.explained
	if a.streamErr == nil && a.refilled != nil && missing > 0 {
		loss := events.Loss{Events: missing, Detail: "both copies were damaged, in this night or an earlier one"}
		a.write(a.refilled.key, a.lossFrames(*a.refilled, loss))
	}
}

func (a *audit) lossFrames(c comparison, loss events.Loss) (frames []byte) {
	e := c.lossEvent(loss)
	payload, err := events.Encode(e)
	if err != nil || ids(c.records)[e.ID] {
		return nil
	}
	a.report.Lost = append(a.report.Lost, Lost{c.key.Host, c.key.Night, loss, true})
	return inPlace([]record{{id: e.ID, payload: payload}})
}

func (a *audit) write(key journal.Key, frames []byte) (ok bool) {
	if len(frames) == 0 {
		return false
	}
	err := a.log.journal.Append(key, frames)
	if err != nil {
		a.journalErr = err
	}
	return err == nil
}

func (a *audit) rebuild(ctx context.Context) error {
	backupPath := ""
	for n := 1; backupPath == ""; n++ {
		path := filepath.Join(a.log.dir, fmt.Sprintf("damaged-%d", n))
		if _, err := os.Lstat(path); err != nil {
			backupPath = path
		}
	}
	ctx, cancel := context.WithTimeout(ctx, longWait)
	defer cancel()
	if err := a.log.link.Rebuild(ctx, backupPath); err != nil {
		return err
	}
	a.report.Repairs = append(a.report.Repairs, events.Repair{Remedy: events.RemedyStore, Subject: backupPath, Events: a.report.Events})
	return nil
}
