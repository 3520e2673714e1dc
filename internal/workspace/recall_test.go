package workspace

import (
	"context"
	"os"
	"strings"
	"testing"
	"time"

	"nightledger.example/ledger/events"
)

// firstLetters is a fold that joins the first letter of each message. Applied counts the
// events that it was given, as against those that came from a checkpoint.
type firstLetters struct {
	Text    string
	applied int
}

func (f *firstLetters) Apply(e events.Event) {
	if progress, ok := e.Data.(events.Progress); ok {
		f.Text += progress.Message[:1]
		f.applied++
	}
}

func letters(ctx context.Context, w *Workspace) firstLetters {
	return *Recall[firstLetters](ctx, w, "letters", events.TypeProgress)
}

func (r *rig) say(days int, message string) { r.record(days, events.Progress{Message: message}) }

func (r *rig) recalls(when, text string, applied int) {
	r.Helper()
	r.want(when, letters(r.Context(), r.Workspace), firstLetters{text, applied})
}

func (r *rig) hasCheckpoint() bool {
	_, err := os.Stat(r.Checkpoint("letters"))
	return err == nil
}

// threeNights has two settled nights, recorded out of order, and one that may still change.
func threeNights(t *testing.T) *rig {
	r := newRig(t)
	r.say(-5, "b")
	r.say(-9, "a")
	r.say(-1, "c")
	return r
}

func TestACheckpointCoversTheSettledNights(t *testing.T) {
	r := threeNights(t)
	r.recalls("at first", "abc", 3)
	r.recalls("from the checkpoint", "abc", 1)
	r.say(-1, "d")
	r.say(3, "e")
	r.recalls("with more recent events", "abcde", 3)
	r.fake.Advance(24 * time.Hour)
	r.recalls("a day later", "abcde", 3)
	r.recalls("from the advanced checkpoint", "abcde", 1)
	r.fake.Jump(-7 * 24 * time.Hour)
	r.recalls("with the clock set back", "abcde", 1)
}

func TestABrokenSealStartsTheFoldOver(t *testing.T) {
	edit := func(change func(string) string) func(*rig) {
		return func(r *rig) {
			data, err := os.ReadFile(r.Checkpoint("letters"))
			r.must(err)
			r.write(r.Checkpoint("letters"), change(string(data)))
		}
	}
	for name, c := range map[string]struct {
		change func(*rig)
		want   string
	}{
		"a late event":      {func(r *rig) { r.say(-9, "x") }, "axbc"},
		"an older night":    {func(r *rig) { r.say(-20, "x") }, "xabc"},
		"a deleted journal": {func(r *rig) { r.must(os.Remove(r.journal(-9))) }, "abc"},
		"a cut journal":     {func(r *rig) { r.must(os.Truncate(r.journal(-9), 10)) }, "abc"},
		"an edited state":   {edit(func(s string) string { return strings.Replace(s, `"ab"`, `"xy"`, 1) }), "abc"},
		"a cut checkpoint":  {edit(func(s string) string { return s[:len(s)/2] }), "abc"},
		"another host":      {func(r *rig) { r.Config.Host = "laptop" }, ""},
	} {
		t.Run(name, func(t *testing.T) {
			r := threeNights(t)
			r.recalls("at first", "abc", 3)
			c.change(r)
			r.recalls("after the change", c.want, len(c.want))
		})
	}
}

func TestARehearsalHasItsOwnEventsAndCheckpoint(t *testing.T) {
	r := threeNights(t)
	rehearsal := r.rehearsal()
	rehearsal.Recorder(r.Day(-7)).Record(events.Progress{Message: "x"})
	for range 2 {
		r.want("in the rehearsal", letters(t.Context(), rehearsal).Text, "axbc")
		r.want("on the real clock", letters(t.Context(), r.Workspace).Text, "abc")
	}
}

func TestAFoldThatMayBeIncompleteIsNotSaved(t *testing.T) {
	r := threeNights(t)
	stopped, stop := context.WithCancel(t.Context())
	stop()
	letters(stopped, r.Workspace)
	r.want("a checkpoint after a stop", r.hasCheckpoint(), false)

	r = newRig(t)
	r.write(r.Home.Resolve("log"), "a file in the store's place")
	r.say(-9, "a")
	r.recalls("from the journal alone", "a", 1)
	r.want("a checkpoint without the store", r.hasCheckpoint(), false)
}

// longHistory is threeNights, with too much in the oldest for a hurried fold to read.
func longHistory(t *testing.T) *rig {
	r := threeNights(t)
	// A sparse file: the journal's reader skips the zeros as damage.
	r.must(os.Truncate(r.journal(-9), maxHurriedBytes+1))
	return r
}

func TestAHurriedFoldReadsTheNewestNightsAndIsRenewedLater(t *testing.T) {
	r := longHistory(t)
	r.Hurried = true
	r.recalls("in a hurry", "bc", 2)
	r.want("a checkpoint of a partial fold", r.hasCheckpoint(), false)
	r.RenewCheckpoints(t.Context())
	r.want("hurried after the renewal", r.Hurried, false)
	_, err := os.Stat(r.Checkpoint("history-3"))
	r.must(err)
	r.Hurried = true
	r.recalls("in a hurry, from the checkpoint", "abc", 1)
}
