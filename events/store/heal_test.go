package store

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestDamageToOneCopyCostsNothing(t *testing.T) {
	block := func(h *home) string { return h.storeFile("1.blk") }
	unclean := func(h *home) { h.must(os.Remove(h.storeFile("index.db"))) }
	garbage := func([]byte) []byte { return []byte("garbage") }
	for name, damage := range map[string]func(*home){
		"journal deleted":    func(h *home) { h.remove("journal") },
		"journal cut":        func(h *home) { h.edit(h.journalFile(), halve) },
		"journal bit":        func(h *home) { h.edit(h.journalFile(), flip("message-010")) },
		"journal first bit":  func(h *home) { h.edit(h.journalFile(), flip("message-000")) },
		"journal last bit":   func(h *home) { h.edit(h.journalFile(), flip("message-019")) },
		"journal zeroed":     func(h *home) { h.edit(h.journalFile(), func(d []byte) []byte { clear(d[900:2500]); return d }) },
		"journal newline":    func(h *home) { h.edit(h.journalFile(), func(d []byte) []byte { return append(d, '\n') }) },
		"old journal":        restoreOldJournal,
		"store deleted":      func(h *home) { h.remove("log") },
		"block deleted":      func(h *home) { h.must(os.Remove(block(h))) },
		"block cut":          func(h *home) { h.edit(block(h), halve) },
		"block cut, unclean": func(h *home) { h.edit(block(h), halve); unclean(h) },
		"block bit":          func(h *home) { h.edit(block(h), flip("message-010")) },
		"block last bit":     func(h *home) { h.edit(block(h), flip("message-019")) },
		"block bit, unclean": func(h *home) { h.edit(block(h), flip("message-010")); unclean(h) },
		"block length bit":   func(h *home) { h.edit(block(h), func(d []byte) []byte { d[2] ^= 0x40; return d }) },
		"last payload early": func(h *home) { h.edit(block(h), garble(19, -8)) },
		"last payload late":  func(h *home) { h.edit(block(h), garble(19, 8)) },
		"index corrupt":      func(h *home) { h.edit(h.storeFile("index.db"), garbage) },
		"meta.inf corrupt":   func(h *home) { h.edit(h.storeFile("meta.inf"), garbage) },
		"meta.sum deleted":   func(h *home) { h.must(os.Remove(h.storeFile("meta.sum"))) },
		"block is a folder":  func(h *home) { path := block(h); h.must(os.Remove(path)); h.must(os.Mkdir(path, 0o700)) },
		"store is a file": func(h *home) {
			h.remove("log/store")
			h.must(os.WriteFile(filepath.Join(h.dir, "log", "store"), nil, 0o600))
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := newHome(t)
			h.say(20)
			damage(h)
			h.reads("before the audit", 0)
			h.use(func(l *Log) { h.must(l.Append(said(night, "after"))) })
			h.want = append(h.want, "after")
			h.reads("after another append", 0)
			var looksWhole bool
			h.use(func(l *Log) { looksWhole = l.SpotCheck(t.Context(), 0) })
			if report := h.audit(); len(report.Lost) > 0 || report.Events != len(h.want) || looksWhole != (len(report.Repairs) == 0) {
				t.Errorf("the audit says %+v, and the spot check %v", report, looksWhole)
			}
			if report := h.audit(); len(report.Repairs) > 0 {
				t.Errorf("a second audit repaired %+v", report.Repairs)
			}
			h.say(1)
			h.must(os.Rename(filepath.Join(h.dir, "journal"), filepath.Join(h.dir, "kept")))
			h.reads("from the healed store alone", 0)
			h.remove("log")
			h.must(os.Rename(filepath.Join(h.dir, "kept"), filepath.Join(h.dir, "journal")))
			h.reads("from the healed journal alone", 0)
		})
	}
}

func restoreOldJournal(h *home) {
	old, err := os.ReadFile(h.journalFile())
	h.must(err)
	h.say(5)
	h.must(os.WriteFile(h.journalFile(), old, 0o600))
}

func TestDifferentDamageToEachCopyCostsNothing(t *testing.T) {
	h := newHome(t)
	h.say(20)
	h.edit(h.journalFile(), flip("message-005"))
	h.edit(h.storeFile("1.blk"), flip("message-012"))
	h.reads("before the audit", 0)
	report := h.audit()
	if len(report.Repairs) != 2 || len(report.Lost) > 0 {
		t.Fatalf("the audit says %+v", report)
	}
	if _, err := os.Stat(report.Repairs[1].Subject); err != nil {
		t.Errorf("the damaged store was not kept: %v", err)
	}
	h.reads("after it", 0)
}

func TestWhatBothCopiesLackIsReportedOnce(t *testing.T) {
	for name, c := range map[string]struct {
		journal, store string
		// silent is damage that only the store's own count of messages shows.
		silent bool
	}{
		"no store":             {journal: "message-010"},
		"no store, last event": {journal: "message-019"},
		"no journal":           {store: "message-010"},
		"the same event":       {journal: "message-010", store: "message-010"},
		"no journal, last":     {store: "message-019", silent: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := newHome(t)
			h.say(20)
			if c.journal == "" {
				h.remove("journal")
			} else {
				h.edit(h.journalFile(), flip(c.journal))
			}
			if c.store == "" {
				h.remove("log")
			} else {
				h.edit(h.storeFile("1.blk"), flip(c.store))
			}
			h.want = slices.DeleteFunc(h.want, func(m string) bool { return strings.HasPrefix(m, max(c.journal, c.store)) })
			if !c.silent {
				h.reads("before the audit", 1)
			}
			for _, fresh := range []bool{true, false} {
				if lost := h.audit().Lost; len(lost) != 1 || lost[0].New != fresh || lost[0].Night != night {
					t.Errorf("the audit says %+v", lost)
				}
			}
			h.say(1)
			h.reads("after the audit", 1)
		})
	}
}

func TestATornWriteIsNoLoss(t *testing.T) {
	h := newHome(t)
	h.say(3)
	h.edit(h.journalFile(), func(data []byte) []byte { return append(data, bytes.Clone(data[:150])...) })
	h.say(3)
	h.reads("around a torn frame", 0)
	if report := h.audit(); len(report.Repairs)+len(report.Lost) > 0 {
		t.Errorf("the audit says %+v", report)
	}
}
