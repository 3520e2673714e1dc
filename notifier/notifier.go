// Package notifier tells people the verdicts that they are owed.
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
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/notifier/wording"
	"nightledger.example/ledger/projectors/outbox"
	"nightledger.example/ledger/projectors/verdict"
)

// sendTime bounds the sending of one flush.
const sendTime = 25 * time.Second

// Owed returns what the channels in the settings are owed, oldest first.
func Owed(ctx context.Context, w *workspace.Workspace) []outbox.Debt {
	return owed(w, recall(ctx, w))
}

const checkpoint = "outbox-1"

// Forget makes the next flush fold the whole log again. Nothing is sent twice for it.
func Forget(w *workspace.Workspace) { _ = os.Remove(w.Checkpoint(checkpoint)) }

// debts is the outbox, in which the default desktop is owed only the latest verdict on each host.
// Nobody asked for that channel, so nothing may pile up where it does not work.
type debts struct{ outbox.Outbox }

func (d *debts) Apply(e events.Event) {
	if newer, ok := e.Data.(events.Verdict); ok {
		judged := cmp.Or(newer.Host, e.Host)
		d.Owed = slices.DeleteFunc(d.Owed, func(older outbox.Debt) bool { return toDefault(older) && cmp.Or(older.Watched, e.Host) == judged })
	}
	d.Outbox.Apply(e)
}

func toDefault(d outbox.Debt) bool { return d.Channel == DefaultDesktop }

func recall(ctx context.Context, w *workspace.Workspace) *debts {
	return workspace.Recall[debts](ctx, w, checkpoint, events.TypeVerdict, events.TypeNotified)
}

func owed(w *workspace.Workspace, box *debts) []outbox.Debt {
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
	told := awaitTwins(ctx, w)
	to := reachable(ctx, w)
	if len(to) == 0 {
		return flushResult{}
	}
	release := lockSending(ctx, w)
	defer release()
	claim := events.NewID()
	_ = os.WriteFile(paidUp(w), []byte(claim), 0o600)
	f := flush{w: w, run: run, box: recall(ctx, w), told: told}
	due := owed(w, f.box)
	restoreCutVerdicts(ctx, w, due)
	// The time for sending starts now, however long the lock and the log took.
	ctx, b, cancel := newBudget(ctx, w.Clock, sendTime)
	defer cancel()
	f.budget = b
	// Channels go side by side, so that a dead one takes no time from the others.
	var all sync.WaitGroup
	for _, channel := range to {
		if only == nil || slices.Contains(only, channel.Name) {
			all.Go(func() { f.pay(ctx, channel, due) })
		}
	}
	all.Wait()
	f.pending = len(slices.DeleteFunc(owed(w, f.box), toDefault)) > 0
	// If the claim is gone, a verdict was recorded that this flush has not seen.
	if marker, _ := os.ReadFile(paidUp(w)); !f.pending && string(marker) == claim {
		_ = os.WriteFile(paidUp(w), []byte(names(w)), 0o600)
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

// paidUp is a file that the last flush left if it settled all. It can be deleted.
func paidUp(w *workspace.Workspace) string { return w.Checkpoint("paid") }

func names(w *workspace.Workspace) (all string) {
	for _, channel := range w.Config.Notify {
		all += channel.Name + "\n"
	}
	return all
}

// Expect says that a verdict is about to be owed.
func Expect(w *workspace.Workspace) { _ = os.Remove(paidUp(w)) }

// MayOwe reports whether a flush could have anything to do. It does not open the log.
func MayOwe(w *workspace.Workspace) bool {
	paid, err := os.ReadFile(paidUp(w))
	return err != nil && len(w.Config.Notify) > 0 || err == nil && string(paid) != names(w)
}

type flush struct {
	w      *workspace.Workspace
	run    string
	budget budget
	// told holds, by verdict, the targets to which other hosts have sent its news.
	told map[string][]string

	mu  sync.Mutex
	box *debts
	flushResult
}

func (f *flush) pay(ctx context.Context, channel config.Channel, due []outbox.Debt) {
	address := strings.Join(slices.Concat([]string{channel.URL + channel.ChatID}, channel.To, channel.Command), "\n")
	target := shortHash(address)
	for _, debt := range due {
		if debt.Channel != channel.Name {
			continue
		}
		var told []string
		if !local(channel) {
			told = f.told[debt.ID]
		}
		f.mu.Lock()
		decision := f.box.Decide(debt, target, told...)
		f.mu.Unlock()
		var err error
		if decision.Delivery == events.DeliverySent {
			report := wording.In(f.w.Config.Lang).Report(cmp.Or(debt.Watched, f.w.Config.Host), debt.Night, debt.Verdict)
			if err = f.budget.tell(ctx, f.w, channel, report); err != nil {
				decision.Delivery, decision.Turn, decision.Error = events.DeliveryFailed, 0, err.Error()
			}
		}
		f.record(debt, decision, err)
		// A message that was refused must not hold back those behind it.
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
