package console

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/view/term"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/notifier/wording"
)

// Progress shows a run: a plain line for each step and, at a terminal, a live line below them. It has its
// own goroutine, because the run must never wait for a reader.
type Progress struct {
	w           *workspace.Workspace
	say         wording.Words
	out, errOut *term.Out
	feed        chan events.Event
	stop        sync.Once
	done        chan struct{}

	items    []events.Item
	deadline time.Time
	// running holds the spawns of the items that are being worked on, oldest first.
	running []events.Event
	// last is the item that was printed last.
	last string
}

// NewProgress starts showing a run.
func NewProgress(w *workspace.Workspace, out, errOut *term.Out) *Progress {
	p := &Progress{w: w, say: wording.In(w.Config.Lang), out: out, errOut: errOut, feed: make(chan events.Event, 4096), done: make(chan struct{})}
	go p.loop()
	return p
}

// Observe queues an event. It drops the event if the reader is too far behind.
func (p *Progress) Observe(e events.Event, _ error) {
	select {
	case p.feed <- e:
	default:
	}
}

// Close prints what is left. No event may be observed after it.
func (p *Progress) Close() {
	p.stop.Do(func() {
		close(p.feed)
		select {
		case <-p.done:
		case <-time.After(2 * time.Second):
		}
	})
}

func (p *Progress) loop() {
	defer close(p.done)
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	for {
		select {
		case e, open := <-p.feed:
			p.out.Redraw("")
			if !open {
				return
			}
			p.show(e)
		case <-ticker.C:
		}
		if len(p.running) > 0 {
			var positions []string
			for _, spawn := range p.running {
				positions = append(positions, fmt.Sprint(p.position(spawn.Data.(events.Spawn).Item)))
			}
			now := p.w.Now()
			p.out.Redraw(p.say.F("  item %s of %d · %s elapsed · %s to the deadline", "  %s/%d件目 · 経過 %s · 締切まで %s",
				strings.Join(positions, ", "), len(p.items), p.say.Duration(now.Sub(p.running[0].Time)), p.say.Duration(p.deadline.Sub(now))))
		}
	}
}

func (p *Progress) position(id string) int {
	return slices.IndexFunc(p.items, func(item events.Item) bool { return item.ID == id }) + 1
}

// printTitle prints an item's title, once for all of its lines.
func (p *Progress) printTitle(id string) {
	if n := p.position(id); id != p.last && n > 0 {
		p.out.Print(fmt.Sprintf("[%d/%d] %s", n, len(p.items), text.Line(p.items[n-1].Title)))
	}
	p.last = id
}

func (p *Progress) show(e events.Event) {
	line := p.say.Event(e)
	switch data := e.Data.(type) {
	case events.Boot:
		if data.Phase == events.PhaseWarn || data.Phase == events.PhaseAbort {
			p.errOut.Print(text.Command() + ": " + line)
		}
	case events.CutOff:
		p.errOut.Print("ledger: " + line)
	case events.ManifestPart:
		p.items = append(p.items, data.Items...)
	case events.Manifest:
		p.items = slices.Concat(data.Items, p.items)
		p.deadline = data.Deadline.Time
		p.out.Print(p.say.F("Night %s: %s", "%s の夜: %s", e.Night, line))
	case events.Spawn:
		p.printTitle(data.Item)
		if data.Round > 0 {
			p.out.Print("  " + p.say.F("fix round %d", "修正%d回目", data.Round))
		}
		if data.Source != events.SourceReview {
			p.running = append(p.running, e)
		}
	case events.Exit:
		p.printTitle(data.Item)
		p.out.Print("  " + p.out.Paint(statusStyle(data.Status), line))
		if data.Source != events.SourceReview {
			p.running = slices.DeleteFunc(p.running, func(e events.Event) bool { return e.Data.(events.Spawn).Item == data.Item })
		}
	case events.Checked:
		if data.Stage == events.StageBaseline && data.Result == events.CheckFailed {
			p.out.Print("  " + p.out.Paint(term.Yellow, line))
		}
	case events.Flagged:
		p.printTitle(data.Item)
		p.out.Print("  " + p.out.Paint(term.Yellow, line))
	case events.Destroyed:
		p.out.Print("  " + p.out.Paint(term.Yellow, line))
	case events.Withheld:
		p.printTitle(data.Item)
		p.out.Print("  " + p.out.Paint(term.Yellow, line))
	case events.Deferred:
		p.printTitle(data.Item)
		p.out.Print("  " + p.out.Paint(term.Yellow, line))
	case events.Sleep, events.GitWarning, events.Wait, events.DeadlineCut:
		p.out.Print(p.out.Paint(term.Yellow, line))
	}
}
