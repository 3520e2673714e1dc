package store

import (
	"cmp"
	"context"
	"slices"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/events/store/internal/journal"
	"nightledger.example/ledger/events/store/internal/stream"
)

// lookBack is how many of a cluster's newest messages are searched for the last few events.
const lookBack = 2000

// recentOthers returns other hosts' latest events, and notes where the stream ends.
func (f *follower) recentOthers(ctx context.Context) []events.Event {
	if !f.log.Shared() {
		return nil
	}
	var messages []stream.Message
	_ = f.log.withShortWait(ctx, func(ctx context.Context, c *stream.Conn) error { // An error shows in Health.
		last, err := c.Last(ctx, f.subjects())
		if err != nil {
			return err
		}
		filter, after := f.subjects(), max(last.Seq, lookBack)-lookBack
		if f.host != "" && last.Seq > 0 {
			filter = filterOf(keyOf(last.Subject))
			after = 0
		}
		if messages, err = c.Read(ctx, filter, after); err == nil {
			f.after = &last.Seq
		}
		return err
	})
	return f.take(messages)
}

// others returns what other hosts have shipped since the last call. Without a cluster it only stays
// connected, or becomes the host, to be notified of the next publish.
func (f *follower) others(ctx context.Context, thorough bool) []events.Event {
	var messages []stream.Message
	_ = f.log.withWait(ctx, f.log.shortWait, func(ctx context.Context, c *stream.Conn) (err error) { // An error shows in Health.
		if !f.log.Shared() {
			return nil
		}
		// A stream that was recreated starts at sequence 1 again.
		if f.after == nil || thorough {
			_, end, err := c.Extent(ctx)
			if err != nil {
				return err
			} else if f.after == nil || end < *f.after {
				f.after = &end
			}
		}
		messages, _, err = c.Page(ctx, f.subjects(), *f.after)
		return err
	})
	return f.take(messages)
}

func (f *follower) subjects() string { return "ledger." + cmp.Or(f.host, "*") + ".*.*" }

// take advances past messages, and returns those that are wanted and do not come through the journal.
func (f *follower) take(messages []stream.Message) []events.Event {
	if len(messages) > 0 && f.after != nil {
		*f.after = max(*f.after, messages[len(messages)-1].Seq)
	}
	return slices.DeleteFunc(decode(messages), func(e events.Event) bool {
		return f.inJournal(journal.Key{Host: e.Host}) || !f.want(e)
	})
}
