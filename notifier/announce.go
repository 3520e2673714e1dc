package notifier

import (
	"context"
	"slices"
	"sync"

	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/notifier/wording"
)

// Delivery is the result of sending a message to one channel. Err is nil if it was delivered.
type Delivery struct {
	Channel string
	Err     error
}

// Announce sends a message that is not a verdict to every channel at once, records
// nothing, and returns each channel's name with its error.
func Announce(ctx context.Context, w *workspace.Workspace, report wording.Report) []Delivery {
	ctx, b, cancel := newBudget(ctx, w.Clock, sendTimeout)
	defer cancel()
	// A verdict is masked when it is recorded, and this message never is.
	report.Headline = w.Masker.Text(report.Headline)
	report.Evidence = slices.Clone(report.Evidence)
	for i, line := range report.Evidence {
		report.Evidence[i] = w.Masker.Text(line)
	}
	to := activeChannels(ctx, w)
	deliveries := make([]Delivery, len(to))
	var all sync.WaitGroup
	for i, channel := range to {
		all.Go(func() { deliveries[i] = Delivery{channel.Name, b.deliver(ctx, w, channel, report)} })
	}
	all.Wait()
	return deliveries
}

// Channels names the channels that would be sent to now, the implicit desktop included
// if it can be used.
func Channels(w *workspace.Workspace) []string {
	names := []string{}
	for _, channel := range activeChannels(context.Background(), w) {
		names = append(names, channel.Name)
	}
	return names
}
