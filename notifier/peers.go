package notifier

import (
	"context"
	"slices"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/clock"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/projectors/outbox"
)

// peerSendTime is how long a verifier that is ahead in the log gets to send. After that it is
// assumed dead, since a repeated message is better than none.
const peerSendTime = sendTimeout + 5*time.Second

// awaitPeerVerifiers waits for the verifiers that judged another host first, and returns, by the ID of
// each verdict that is owed here, the targets that have already received the same verdict.
func awaitPeerVerifiers(ctx context.Context, w *workspace.Workspace) map[string][]string {
	if !w.Log.Shared() {
		return nil
	}
	watched := slices.DeleteFunc(Owed(ctx, w), func(d outbox.Debt) bool { return d.Watched == "" })
	for meter := clock.NewMeter(w.Clock); ; meter.Tick() {
		sentByPeers := map[string][]string{}
		nights := map[string]outbox.News{}
		waiting := false
		for _, debt := range watched {
			if _, read := nights[debt.Night]; !read {
				nights[debt.Night] = readPeerEvents(ctx, w, debt.Night)
			}
			peers := nights[debt.Night].Twins(debt, w.Config.Host)
			limit := time.Duration(peers.Ahead) * peerSendTime
			sentByPeers[debt.ID] = peers.Sent
			waiting = waiting || meter.Elapsed() < limit && w.Now().Before(peers.Last.Add(limit))
		}
		if !waiting {
			return sentByPeers
		}
		waited := clock.Wait(ctx, w.Clock, clock.Poll)
		if !waited {
			return sentByPeers
		}
	}
}

// readPeerEvents reads all hosts' verdicts and notifications. If the cluster is down it finds none,
// and everything that is owed is sent.
func readPeerEvents(ctx context.Context, w *workspace.Workspace, night string) outbox.News {
	verdicts, _ := w.Log.Across(ctx, night, events.TypeVerdict)
	decisions, _ := w.Log.Across(ctx, night, events.TypeNotified)
	return outbox.ReadNews(w.Decisive(append(verdicts, decisions...)))
}

// local reports whether a channel delivers on this machine. Two hosts never share such a channel,
// even with equal settings.
func local(channel config.Channel) bool {
	return channel.Kind == config.KindDesktop || channel.Kind == config.KindCommand
}
