package main

import (
	"testing"

	"nightledger.example/ledger/events"
)

// By the third item, the batch reads only what is new in the journal.
func TestALimitThatAnotherProcessMeetsHoldsTheNextItem(t *testing.T) {
	t.Parallel()
	s := newSite(t, t.TempDir())
	s.write("todo.md", "- one\n  do succeed\n- two\n  do succeed\n- three\n  do write working\n  do await resume\n  do succeed\n- four\n  do succeed\n")
	night := s.start(nil, "run")
	s.until("the third item", s.exists("working"))
	_ = s.command("delegate", "do say You've hit your limit · resets 10am (Asia/Tokyo)\ndo exit 1").Run()
	s.write("resume", "")
	s.must(night.Wait())
	if got, want := s.verdict().Counts, (events.Counts{Planned: 4, Success: 3, Deferred: 1}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
