package store

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/events/store/internal/journal"
)

// A Log that stays open remembers what it has read. Each change comes from another Log, as from another process.
func TestARepeatedReadSeesWhatChanged(t *testing.T) {
	for name, change := range map[string]func(*home){
		"more events": func(h *home) { h.say(3) },
		"an import":   func(h *home) { h.sayMany(3) },
		"an event that is not shipped": func(h *home) {
			h.appendFrame(said(night, "unshipped"))
			h.want = append(h.want, "unshipped")
		},
		"an event written twice": func(h *home) {
			e := said(night, "twice")
			h.appendFrame(e)
			h.appendFrame(e)
			h.want = append(h.want, "twice")
		},
		"a torn write": func(h *home) {
			h.edit(h.journalFile(), func(d []byte) []byte { return append(d, d[:150]...) })
			h.say(1)
		},
		"a damaged new event": func(h *home) {
			h.say(2)
			h.edit(h.journalFile(), flip("message-005"))
		},
		"a cut journal": func(h *home) {
			h.say(1)
			h.edit(h.journalFile(), halve)
		},
		"a cut journal that grew again": func(h *home) {
			h.edit(h.journalFile(), halve)
			h.say(6)
		},
		"a deleted journal": func(h *home) {
			h.say(1)
			h.remove("journal")
		},
		"a repaired journal": func(h *home) {
			h.say(2)
			h.edit(h.journalFile(), flip("message-005"))
			h.audit()
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := newHome(t)
			h.say(5)
			h.use(func(l *Log) {
				l.shortWait = workLimit
				for _, step := range []func(*home){func(*home) {}, change, func(h *home) { h.say(1) }} {
					step(h)
					skimmed := l.Skim(t.Context(), host, night, events.TypeProgress, events.TypeLoss)
					for how, all := range map[string][]events.Event{"Skim": skimmed, "Night": l.Night(t.Context(), host, night)} {
						if got, lost := messages(all); !slices.Equal(got, h.want) || lost > 0 {
							t.Errorf("%s has %.11s and %d lost, want %.11s", how, got, lost, h.want)
						}
					}
				}
			})
		})
	}
}

func (h *home) appendFrame(e events.Event) {
	h.must(journal.Dir(filepath.Join(h.dir, "journal")).Append(key, journal.Encode(journal.Event, encoded(h.T, e).payload)))
}

func TestARepeatedSkimReadsOnlyWhatIsNew(t *testing.T) {
	h := newHome(t)
	h.say(5)
	h.use(func(l *Log) {
		l.Skim(t.Context(), host, night, events.TypeProgress)
		// A read from the start would now lose the first message, as the stream is closed.
		l.link.Close(t.Context())
		h.edit(h.journalFile(), flip("message-000"))
		h.appendFrame(said(night, "new"))
		if got, lost := messages(l.Skim(t.Context(), host, night, events.TypeProgress)); !slices.Equal(got, append(h.want, "new")) || lost > 0 {
			t.Errorf("got %.11s and %d lost", got, lost)
		}
	})
}

func TestARepeatedSkimFindsAnEventThatOnlyTheStreamHas(t *testing.T) {
	h := newHome(t)
	h.say(2)
	h.use(func(l *Log) {
		l.shortWait = workLimit
		l.Skim(t.Context(), host, night, events.TypeProgress)
		info, err := os.Stat(h.journalFile())
		h.must(err)
		h.say(1)
		h.must(os.Truncate(h.journalFile(), info.Size()))
		for name, s := range l.skims {
			s.confirmDue -= confirmEvery
			l.skims[name] = s
		}
		if got, _ := messages(l.Skim(t.Context(), host, night, events.TypeProgress)); !slices.Equal(got, h.want) {
			t.Errorf("got %.11s", got)
		}
	})
}

func TestARepeatedReadHasTheSequencesOfARebuiltStore(t *testing.T) {
	h := newHome(t)
	h.use(func(l *Log) {
		l.shortWait = workLimit
		seqs := func() (all []uint64) {
			for _, e := range l.Night(t.Context(), host, night) {
				all = append(all, e.Seq)
			}
			return all
		}
		h.say(3)
		if got := seqs(); !slices.Equal(got, []uint64{1, 2, 3}) {
			t.Errorf("at first: %v", got)
		}
		earlier := journal.Key{Host: host, Night: "2025-12-31"}
		h.must(l.journal.Append(earlier, inPlace([]record{encoded(t, said(earlier.Night, "earlier"))})))
		h.must(l.link.Rebuild(t.Context(), filepath.Join(h.dir, "aside")))
		if got := seqs(); !slices.Equal(got, []uint64{2, 3, 4}) {
			t.Errorf("after the rebuild: %v", got)
		}
	})
}
