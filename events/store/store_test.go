package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/events/store/internal/journal"
)

const host, night = "desk", "2026-01-01"

var key = journal.Key{Host: host, Night: night}

func said(night, message string) events.Event {
	return events.Event{
		ID: events.NewID(), Time: time.Date(2026, 1, 1, 0, 30, 0, 0, time.UTC),
		Host: host, Night: night, Data: events.Progress{Message: message},
	}
}

// home is a scratch home. Each of its methods opens the log anew, as a command does.
type home struct {
	*testing.T
	dir  string
	want []string
}

func newHome(t *testing.T) *home { return &home{T: t, dir: t.TempDir()} }

func (h *home) use(fn func(*Log)) {
	l := Open(h.dir)
	fn(l)
	l.Close()
	// Close does not wait for a slow machine, and the next step may damage files.
	l.link.Close(h.Context())
}

func (h *home) must(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

// say appends and ships n more messages.
func (h *home) say(n int) {
	h.use(func(l *Log) {
		for range n {
			message := fmt.Sprintf("message-%03d-%s", len(h.want), strings.Repeat("x", 100))
			h.must(l.Append(said(night, message)))
			h.want = append(h.want, message)
		}
		h.must(l.shipAll(h.Context(), []journal.Key{key}))
	})
}

func messages(all []events.Event) (texts []string, lost int) {
	for _, e := range all {
		switch data := e.Data.(type) {
		case events.Progress:
			texts = append(texts, data.Message)
		case events.Loss:
			lost += data.Events
		}
	}
	return texts, lost
}

func scanAll(t testing.TB, l *Log, f Filter) (all []events.Event) {
	t.Helper()
	err := l.Scan(t.Context(), f, func(e events.Event) error {
		if len(all) > 0 && e.Seq <= all[len(all)-1].Seq {
			t.Errorf("seq %d follows %d", e.Seq, all[len(all)-1].Seq)
		}
		all = append(all, e)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

// reads checks that every way of reading gives the wanted messages and losses.
func (h *home) reads(when string, wantLost int) {
	h.Helper()
	h.use(func(l *Log) {
		l.shortWait = workLimit // On a busy machine, the store may be the only copy and slow.
		for how, all := range map[string][]events.Event{
			"Scan": scanAll(h, l, Filter{}), "Night": l.Night(h.Context(), host, night),
			"Skim": l.Skim(h.Context(), host, night, events.TypeProgress, events.TypeLoss),
		} {
			if got, lost := messages(all); !slices.Equal(got, h.want) || lost != wantLost {
				h.Errorf("%s, %s has %d messages and %d lost, want %d and %d:\n%.11s", when, how, len(got), lost, len(h.want), wantLost, got)
			}
		}
	})
}

func (h *home) audit() (report Report) {
	h.Helper()
	h.use(func(l *Log) {
		var err error
		report, err = l.Audit(h.Context())
		h.must(err)
	})
	return report
}

// remove tries again for a while. The server does not wait for all of its goroutines when it stops,
// and Windows cannot remove a folder that one of them has open.
func (h *home) remove(name string) {
	h.Helper()
	err := os.RemoveAll(filepath.Join(h.dir, name))
	for tries := 0; err != nil && tries < 200; tries++ {
		time.Sleep(10 * time.Millisecond)
		err = os.RemoveAll(filepath.Join(h.dir, name))
	}
	h.must(err)
}

func (h *home) journalFile() string { return journal.Dir(filepath.Join(h.dir, "journal")).Path(key) }

func (h *home) storeFile(name string) (found string) {
	h.must(filepath.WalkDir(filepath.Join(h.dir, "log", "store"), func(path string, _ fs.DirEntry, err error) error {
		if filepath.Base(path) == name {
			found = path
		}
		return err
	}))
	return found
}

func (h *home) edit(path string, change func([]byte) []byte) {
	h.Helper()
	data, err := os.ReadFile(path)
	h.must(err)
	h.must(os.WriteFile(path, change(data), 0o600))
}

func flip(message string) func([]byte) []byte {
	return func(data []byte) []byte {
		data[bytes.Index(data, []byte(message))+20] ^= 4
		return data
	}
}

func halve(data []byte) []byte { return data[:len(data)/2] }

func TestReadsComeFromTheStream(t *testing.T) {
	h := newHome(t)
	h.sayMany(4500)
	h.remove("journal")
	h.reads("with no journal", 0)
}

func TestAHoleDeepInALongScanIsFilled(t *testing.T) {
	h := newHome(t)
	h.sayMany(4500)
	h.edit(h.storeFile("1.blk"), flip("message-3000"))
	h.reads("with a bit flipped in the second page", 0)
}

// sayMany is say for more messages than are worth a sync each.
func (h *home) sayMany(n int) {
	var all []events.Event
	for i := range n {
		h.want = append(h.want, fmt.Sprintf("message-%d-%s", i, strings.Repeat("x", 20)))
		all = append(all, said(night, h.want[len(h.want)-1]))
	}
	h.use(func(l *Log) {
		_, err := l.Import(h.Context(), all)
		h.must(errors.Join(err, l.shipAll(h.Context(), []journal.Key{key})))
	})
}

func TestScanFiltersAndKeepsNightsInOrderAfterARebuild(t *testing.T) {
	h := newHome(t)
	h.use(func(l *Log) {
		for _, day := range []string{"01", "02", "03"} {
			h.must(l.Append(said("2026-01-"+day, day)))
		}
	})
	h.remove("log")
	h.use(func(l *Log) {
		l.Night(t.Context(), host, "2026-01-03")
		for f, want := range map[Filter]string{{}: "01 02 03", {Since: "2026-01-02"}: "02 03", {Night: "2026-01-02"}: "02"} {
			if got, _ := messages(scanAll(t, l, f)); strings.Join(got, " ") != want {
				t.Errorf("%+v gave %v", f, got)
			}
		}
	})
}

func TestImportAddsEachEventOnce(t *testing.T) {
	h := newHome(t)
	all := []events.Event{said(night, "a"), said(night, "b"), said(night, "c")}
	h.use(func(l *Log) {
		h.must(l.Append(all[0]))
		for _, want := range []int{2, 0} {
			if added, err := l.Import(t.Context(), append(all, all[1])); added != want || err != nil {
				t.Errorf("added %d, want %d: %v", added, want, err)
			}
		}
	})
	h.want = []string{"a", "b", "c"}
	h.say(1)
	h.reads("after two imports", 0)
}

func TestEventsThatCannotBeWrittenAreKeptReportedAndWrittenLater(t *testing.T) {
	h := newHome(t)
	for _, name := range []string{"journal", "log"} {
		h.must(os.WriteFile(filepath.Join(h.dir, name), nil, 0o600))
	}
	h.want = []string{"a", "b"}
	h.use(func(l *Log) {
		if err := l.Append(said(night, "a")); err == nil {
			t.Error("an event that went nowhere was acknowledged")
		}
		if got, lost := messages(l.Night(t.Context(), host, night)); len(got) != 1 || lost != 1 {
			t.Errorf("read %v with %d lost", got, lost)
		}
		h.remove("journal")
		h.must(l.Append(said(night, "b")))
	})
	h.reads("with the journal back and no store", 0)
}

func TestWithoutAJournalEventsGoStraightToTheStream(t *testing.T) {
	h := newHome(t)
	h.must(os.WriteFile(filepath.Join(h.dir, "journal"), nil, 0o600))
	h.want = []string{"a"}
	h.use(func(l *Log) {
		_ = l.Append(said(night, "a"))
		h.must(l.shipAll(t.Context(), []journal.Key{key}))
		h.remove("journal")
	})
	h.reads("after the event reached both copies separately", 0)
}

func TestALongHomePathIsSharedThroughAShortSocket(t *testing.T) {
	h := newHome(t)
	h.dir = filepath.Join(h.dir, strings.Repeat("夜", 40))
	h.use(func(first *Log) {
		h.must(first.Append(said(night, "a")))
		h.must(first.shipAll(t.Context(), []journal.Key{key}))
		h.want = []string{"a"}
		h.say(3)
	})
	h.remove("journal")
	h.reads("from the stream", 0)
}

func TestAFollowerSeesEachEventOnceAcrossARebuild(t *testing.T) {
	h := newHome(t)
	h.say(5)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	seen, done := make(chan events.Event, 100), make(chan struct{})
	go func() {
		defer close(done)
		h.use(func(l *Log) {
			_ = l.Follow(ctx, 2, func(events.Event) bool { return true }, func(e events.Event) error { seen <- e; return nil })
		})
	}()
	next := 3
	expect := func() {
		for ; next < len(h.want); next++ {
			select {
			case e := <-seen:
				if got := e.Data.(events.Progress).Message; got != h.want[next] {
					t.Fatalf("saw %.11s, want %.11s", got, h.want[next])
				}
			case <-ctx.Done():
				t.Fatalf("never saw %.11s", h.want[next])
			}
		}
	}
	expect()
	h.say(3)
	expect()
	h.use(func(l *Log) { h.must(l.link.Rebuild(ctx, filepath.Join(h.dir, "aside"))) })
	h.say(3)
	expect()
	h.remove("journal")
	h.audit()
	h.say(2)
	expect()
	cancel()
	<-done
	if len(seen) > 0 || errors.Is(ctx.Err(), context.DeadlineExceeded) {
		t.Errorf("%d events came twice", len(seen))
	}
}
