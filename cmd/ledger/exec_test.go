package main

import (
	"strings"
	"testing"

	"nightledger.example/ledger/events"
)

func TestAJobThatDiesIsReportedAndOneThatRunsIsNotStartedTwice(t *testing.T) {
	t.Parallel()
	s := newSite(t, t.TempDir())
	s.settings("[night]\nenabled = false")
	job := s.command("exec", "--id", "post", "--once-per-day", "--", "agent")
	job.Dir, job.Stdin = s.home, strings.NewReader("do write hanging\ndo hang")
	s.must(job.Start())
	s.until("the job", s.exists("hanging"))
	s.ledger("exec", "--id", "post", "--once-per-day", "--", "agent")
	if v := s.verdict(); v.Code != events.CodeIdle || len(bodies[events.Spawn](s)) != 1 {
		t.Errorf("while it runs: %+v", v)
	}
	s.must(job.Process.Kill())
	_ = job.Wait()
	if v := s.verdict(); v.Code != events.CodeAttention || !strings.Contains(v.Text(), "post failed (interrupted)") {
		t.Errorf("after its death: %+v", v)
	}
}
