package batch

import (
	"bufio"
	"encoding/json"
	"io"
	"sync"
	"time"

	"nightledger.example/ledger/events"
)

// feedPause is how long the feed collects events after it has written some. Waking the launcher
// for each event would slow a run of short items.
const feedPause = 25 * time.Millisecond

// feed writes event lines without ever making the batch wait: a launcher that is
// left on Ctrl-Z reads nothing.
type feed struct {
	mu      sync.Mutex
	waiting []eventLine
	// wake says that lines are waiting, and urgent that they are not to wait for the pause's end.
	wake, urgent chan struct{}
	done         chan struct{}
}

func newFeed(out io.Writer) *feed {
	f := &feed{wake: make(chan struct{}, 1), urgent: make(chan struct{}, 1), done: make(chan struct{})}
	go func() {
		defer close(f.done)
		for range f.wake {
			f.write(out)
			select {
			case <-time.After(feedPause):
			case <-f.urgent:
			}
		}
	}()
	return f
}

func (f *feed) write(out io.Writer) {
	f.mu.Lock()
	next := f.waiting
	f.waiting = nil
	f.mu.Unlock()
	buffered := bufio.NewWriter(out)
	enc := json.NewEncoder(buffered)
	for _, line := range next {
		_ = enc.Encode(line) // A dead launcher shows on the input.
	}
	_ = buffered.Flush()
}

func (f *feed) add(e events.Event, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.waiting = append(f.waiting, eventLine{Event: storedEvent{e}, Unwritten: err != nil})
	notify(f.wake)
	// An event that the log lacks would be lost with this process.
	if err != nil {
		notify(f.urgent)
	}
}

func notify(signal chan struct{}) {
	select {
	case signal <- struct{}{}:
	default:
	}
}

func (f *feed) close() {
	close(f.wake)
	close(f.urgent)
	select {
	case <-f.done:
	case <-time.After(5 * time.Second):
	}
}
