package store

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/events/store/internal/journal"
)

const oldBlocks = 7

// agedHome returns a home with one more block than oldBlocks. The short night 2026-01-0N is in block N,
// and a long night 2026-02-0N follows it.
func agedHome(t *testing.T) *home {
	h := newHome(t)
	h.use(func(l *Log) {
		for n := 1; n <= oldBlocks+1; n++ {
			short := journal.Key{Host: host, Night: fmt.Sprintf("2026-01-%02d", n)}
			long := journal.Key{Host: host, Night: fmt.Sprintf("2026-02-%02d", n)}
			h.must(l.journal.Append(short, inPlace([]record{encoded(t, said(short.Night, "short"))})))
			var filler []record
			for n < oldBlocks+1 && len(filler) < 150 {
				filler = append(filler, large(t, long.Night))
			}
			h.must(l.journal.Append(long, inPlace(filler)))
			h.must(l.shipAll(t.Context(), []journal.Key{short, long}))
		}
	})
	if h.storeFile(fmt.Sprint(oldBlocks+1, ".blk")) == "" || h.storeFile(fmt.Sprint(oldBlocks+2, ".blk")) != "" {
		t.Fatal("the server's blocks no longer have the size that this test assumes")
	}
	// A start also loads what was stored within the stream's window for duplicates.
	time.Sleep(150 * time.Millisecond)
	return h
}

// decay gives every old block a sequence that leaps, and keeps its modification time. The function
// that it returns lists the blocks that were fixed since, and restores the rest. It fails the test
// if the server loaded a damaged block, which the server then cuts short.
func (h *home) decay() (fixed func() []int) {
	flip := func(n int, onlyIfDamaged bool) (flipped bool) {
		path := h.storeFile(fmt.Sprint(n, ".blk"))
		info, err := os.Stat(path)
		h.must(err)
		if info.Size() < 7<<20 {
			h.Fatalf("the server loaded block %d before it was vetted", n)
		}
		file, err := os.OpenFile(path, os.O_RDWR, 0)
		h.must(err)
		head := make([]byte, 128<<10)
		_, err = file.Read(head)
		h.must(err)
		start, _ := recordAt(head, 1)
		if !onlyIfDamaged || head[start+6]&0x10 != 0 {
			_, err = file.WriteAt([]byte{head[start+6] ^ 0x10}, int64(start+6))
			h.must(err)
			flipped = true
		}
		h.must(file.Close())
		h.must(os.Chtimes(path, info.ModTime(), info.ModTime()))
		return flipped
	}
	for n := 1; n <= oldBlocks; n++ {
		flip(n, false)
	}
	return func() (blocks []int) {
		for n := 1; n <= oldBlocks; n++ {
			if flipped := flip(n, true); !flipped {
				blocks = append(blocks, n)
			}
		}
		return blocks
	}
}

func TestARequestVetsTheOldBlocksThatTheServerLoads(t *testing.T) {
	h := agedHome(t)
	ctx := t.Context()
	read := func(night string, want int) func(*Log) {
		return func(l *Log) {
			all := l.Night(ctx, host, night)
			if len(all) != want || slices.ContainsFunc(all, func(e events.Event) bool { return e.Seq == 0 }) {
				t.Errorf("the store gave %d events of %s, want %d, each with a sequence", len(all), night, want)
			}
		}
	}
	record := func(night string, want int) func(*Log) {
		return func(l *Log) {
			h.must(l.Append(said(night, "late")))
			read(night, want)(l)
		}
	}
	every := []int{1, 2, 3, 4, 5, 6, 7}
	for _, c := range []struct {
		name string
		use  func(*Log)
		// joins runs the server in another Log, as when a night hosts it.
		joins bool
		want  []int
	}{
		{name: "a new night, which asks whether the one before is shipped", use: record("2026-03-01", 1), want: []int{7}},
		{name: "a recent night", use: read("2026-01-08", 1)},
		{name: "the list of nights", use: func(l *Log) { l.Nights(ctx, host, "") }},
		{name: "a survey", use: func(l *Log) {
			for range l.Survey(ctx, host, []string{"2026-01-01"}, events.TypeProgress) {
			}
		}},
		{name: "the first night", use: read("2026-01-01", 1), want: []int{1, 2}},
		{name: "an old night, through another host", use: read("2026-01-03", 1), joins: true, want: []int{3, 4}},
		{name: "a skim", use: func(l *Log) { l.Skim(ctx, host, "2026-01-02") }, want: []int{2, 3}},
		{name: "a night of several pages", use: read("2026-02-05", 150), want: []int{5, 6, 7}},
		{name: "an early night of several pages", use: read("2026-02-01", 150), want: every},
		{name: "a late event in an old night", use: record("2026-01-02", 2), want: every[1:]},
		{name: "that night again", use: read("2026-01-02", 2), want: every[1:]},
		{name: "a host's latest event", use: func(l *Log) { _, _ = l.Latest(ctx, host, "") }, want: every},
		{name: "an audit", use: func(l *Log) { _, _ = l.Audit(ctx) }, want: every},
		{name: "a scan", use: func(l *Log) { scanAll(t, l, Filter{Night: "2026-01-04"}) }, want: every},
		{name: "a spot check", use: func(l *Log) { l.SpotCheck(ctx, 0) }, want: every},
	} {
		h.use(func(l *Log) { l.Hosts(ctx, "") }) // This start indexes the blocks that were fixed.
		fixed := h.decay()
		use := func(l *Log) {
			l.shortWait = workLimit
			c.use(l)
		}
		if c.joins {
			h.use(func(l *Log) {
				l.shortWait = workLimit
				l.link.OnPublish(func(string) {}) // It then never idles out.
				l.Hosts(ctx, "")
				h.use(use)
			})
		} else {
			h.use(use)
		}
		if got := fixed(); !slices.Equal(got, c.want) {
			t.Errorf("%s vetted the blocks %v, want %v", c.name, got, c.want)
		}
	}

	for name, spoil := range map[string]func(){
		"a crash":  func() { h.remove("log/blocks.vetted") },
		"no index": func() { h.remove("log/blocks.nights") },
		"a damaged index": func() {
			h.edit(filepath.Join(h.dir, "log", "blocks.nights"), func(d []byte) []byte {
				return bytes.Replace(d, []byte("2026-01-01"), []byte("2026-01-09"), 1)
			})
		},
	} {
		h.use(func(l *Log) { l.Hosts(ctx, "") })
		fixed := h.decay()
		spoil()
		h.use(func(l *Log) { l.Hosts(ctx, "") })
		if got := fixed(); !slices.Equal(got, every) {
			t.Errorf("a start after %s vetted the blocks %v, want all", name, got)
		}
	}
	if report := h.audit(); len(report.Lost)+len(report.Repairs) > 0 {
		t.Errorf("the audit says %+v", report)
	}
}
