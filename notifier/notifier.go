// Package notifier sends verdicts to the user's channels.
//
// Each kind of channel is a sender in a file of its own, which knows its limit and its
// markup. Retries and the masking of errors are common to all.
package notifier

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/sys/regularfile"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/notifier/wording"
	"nightledger.example/ledger/projectors/outbox"
	"nightledger.example/ledger/projectors/verdict"
)

// sendTimeout bounds the sending of one flush.
const sendTimeout = 25 * time.Second

// Owed returns the verdicts that the channels in the settings have not received, oldest first.
func Owed(ctx context.Context, w *workspace.Workspace) []outbox.Debt {
	return owed(w, loadOutbox(ctx, w))
}

const checkpoint = "outbox-2"

// Forget makes the next flush fold the whole log again. No message is sent twice because of it.
func Forget(w *workspace.Workspace) { _ = os.Remove(w.Checkpoint(checkpoint)) }

// pendingBox is the outbox, in which the default desktop is owed only the latest verdict on each host.
// The user did not ask for that channel, so verdicts must not accumulate where it fails.
type pendingBox struct{ outbox.Outbox }

func (d *pendingBox) Apply(e events.Event) {
	if newer, ok := e.Data.(events.Verdict); ok {
		judged := cmp.Or(newer.Host, e.Host)
		d.Owed = slices.DeleteFunc(d.Owed, func(older outbox.Debt) bool {
			return isDefaultDesktop(older) && cmp.Or(older.Watched, e.Host) == judged
		})
	}
	d.Outbox.Apply(e)
}

func isDefaultDesktop(d outbox.Debt) bool { return d.Channel == DefaultDesktop }

func loadOutbox(ctx context.Context, w *workspace.Workspace) *pendingBox {
	return workspace.Recall[pendingBox](ctx, w, checkpoint, events.TypeVerdict, events.TypeNotified)
}

func owed(w *workspace.Workspace, box *pendingBox) []outbox.Debt {
	return slices.DeleteFunc(slices.Clone(box.Owed), func(d outbox.Debt) bool {
		return !slices.ContainsFunc(channels(w), func(c config.Channel) bool { return c.Name == d.Channel })
	})
}

// Flush sends what is owed, and records each decision in the night of its verdict.
// It returns those events, and whether nothing is owed any more to a channel in the settings.
//
// A message is sent before it is recorded, so a crash between the two repeats it
// and never loses it.
func Flush(ctx context.Context, w *workspace.Workspace, run string) (decisions []events.Event, settled bool) {
	result := flushChannels(ctx, w, run, nil)
	return result.decisions, !result.pending
}

type flushResult struct {
	decisions []events.Event
	// pending is whether a verdict is still owed to a channel in the settings.
	pending bool
	// offline names the channels that failed with a network fault.
	offline []string
}

// flushChannels flushes the named channels, or all if only is nil.
func flushChannels(ctx context.Context, w *workspace.Workspace, run string, only []string) flushResult {
	sentByPeers := awaitPeerVerifiers(ctx, w)
	to := activeChannels(ctx, w)
	if len(to) == 0 {
		return flushResult{}
	}
	release := lockSending(ctx, w)
	defer release()
	claim := events.NewID()
	_ = regularfile.Overwrite(settledMarker(w), []byte(claim))
	f := flush{w: w, run: run, box: loadOutbox(ctx, w), sentByPeers: sentByPeers}
	due := owed(w, f.box)
	restoreCutVerdicts(ctx, w, due)
	// The time for sending starts now, however long the lock and the log took.
	ctx, b, cancel := newBudget(ctx, w.Clock, sendTimeout)
	defer cancel()
	f.budget = b
	// Channels are sent to concurrently, so that a dead one does not delay the others.
	var all sync.WaitGroup
	for _, channel := range to {
		if only == nil || slices.Contains(only, channel.Name) {
			all.Go(func() { f.sendPending(ctx, channel, due) })
		}
	}
	all.Wait()
	f.pending = len(slices.DeleteFunc(owed(w, f.box), isDefaultDesktop)) > 0
	// If the claim is gone, a verdict was recorded that this flush has not seen.
	if !f.pending && regularfile.Holds(settledMarker(w), []byte(claim)) {
		_ = regularfile.Overwrite(settledMarker(w), []byte(channelNames(w)))
	}
	return f.flushResult
}

// restoreCutVerdicts replays each verdict whose event was cut to size, so that its message
// counts every item and shows those at the end of a long plan.
func restoreCutVerdicts(ctx context.Context, w *workspace.Workspace, due []outbox.Debt) {
	whole := map[string]events.Verdict{}
	for i, debt := range due {
		if !debt.Cut || debt.Watched != "" {
			continue
		}
		if _, done := whole[debt.ID]; !done {
			all := w.Night(ctx, debt.Night)
			end := slices.IndexFunc(all, func(e events.Event) bool { return e.ID == debt.ID })
			whole[debt.ID], _, _ = verdict.Replay(all[:end+1], w.Now())
		}
		if v := whole[debt.ID]; v.Code == debt.Verdict.Code && v.Counts == debt.Verdict.Counts {
			due[i].Verdict = v
		}
	}
}

func shortHash(address string) string { return fmt.Sprintf("%.4x", sha256.Sum256([]byte(address))) }

// settledMarker is a file that lists the channels if the last flush left nothing owed. It can be deleted.
func settledMarker(w *workspace.Workspace) string { return w.Checkpoint("paid") }

func channelNames(w *workspace.Workspace) (all string) {
	for _, channel := range w.Config.Notify {
		all += channel.Name + "\n"
	}
	return all
}

// Expect makes [MayOwe] true. Call it before recording a verdict.
func Expect(w *workspace.Workspace) { _ = os.Remove(settledMarker(w)) }

// MayOwe reports whether a flush could have anything to do. It does not open the log.
func MayOwe(w *workspace.Workspace) bool {
	marker, err := text.ReadBytes(settledMarker(w), 1<<20)
	return err != nil && len(w.Config.Notify) > 0 || err == nil && string(marker) != channelNames(w)
}

type flush struct {
	w      *workspace.Workspace
	run    string
	budget budget
	// sentByPeers holds, by verdict, the targets to which other hosts have sent the same verdict.
	sentByPeers map[string][]string

	mu  sync.Mutex
	box *pendingBox
	flushResult
}

// sendPending sends a channel its verdicts in order, and records each decision.
func (f *flush) sendPending(ctx context.Context, channel config.Channel, due []outbox.Debt) {
	address := strings.Join(slices.Concat([]string{channel.URL + channel.ChatID}, channel.To, channel.Command), "\n")
	target := shortHash(address)
	for _, debt := range due {
		if debt.Channel != channel.Name {
			continue
		}
		var sentByPeers []string
		if !local(channel) {
			sentByPeers = f.sentByPeers[debt.ID]
		}
		f.mu.Lock()
		decision := f.box.Decide(debt, target, sentByPeers...)
		f.mu.Unlock()
		var err error
		if decision.Delivery == events.DeliverySent {
			say := wording.In(f.w.Config.Lang)
			report := say.Report(cmp.Or(debt.Watched, f.w.Config.Host), debt.Night, debt.Verdict)
			// Another host's work is not on this one's page.
			if debt.Watched == "" {
				report = say.Linked(report, debt.Verdict, f.w.Config.WebURL)
			}
			if err = f.budget.deliver(ctx, f.w, channel, report); err != nil {
				decision.Delivery = events.DeliveryFailed
				decision.Turn = 0
				decision.Error = err.Error()
			}
		}
		f.record(debt, decision, err)
		// A message that was refused must not block later ones.
		if err != nil && !errors.Is(err, errRefused) {
			return
		}
	}
}

func (f *flush) record(debt outbox.Debt, decision events.Notified, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	recorder := workspace.Recorder{Workspace: f.w, NightName: debt.Night, Run: f.run}
	var e events.Event
	// A channel that stays dead does not fill the log with the same failure.
	if decision.Error != "" && decision.Error == debt.Error {
		e = recorder.Event(decision)
	} else {
		e = recorder.Record(decision)
	}
	f.box.Apply(e)
	if isNetworkFault(err) {
		f.offline = append(f.offline, debt.Channel)
	}
	f.decisions = append(f.decisions, e)
}
