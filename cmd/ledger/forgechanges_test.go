package main

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"nightledger.example/ledger/events"
)

// failAt has a fault answer the requests whose method and path match a pattern.
func (f *mockForge) failAt(pattern string, fault func(http.ResponseWriter, *http.Request) bool) {
	matches := regexp.MustCompile(pattern).MatchString
	f.setFault(func(w http.ResponseWriter, r *http.Request) bool {
		return matches(r.Method+" "+r.URL.Path) && fault(w, r)
	})
}

func TestABadReplyAfterThePlanTakesNoIssueBack(t *testing.T) {
	eachMockForge(t, func(s *site, f *mockForge) {
		s.settings(s.join(f))
		f.open("member", "Add a", "do succeed")
		for day, row := range []struct {
			pattern    string
			status     int
			body, want string
		}{
			{`/issues/1$`, 200, "{}", "holds no issue"},
			{`/issues/1$|/app$`, 404, "{}", "it is not found"},
			{`/issues/1$|/app$`, 301, "", "has moved"},
			{`/issues/1$`, 404, "{}", "taken back"},
			{`/issues/1$`, 301, "", "taken back"},
		} {
			s.onDay(day + 1)
			f.failAt(row.pattern, reply(row.status, row.body))
			s.has(s.ledger("run"), row.want)
			if v := s.verdict(); (v.Code == events.CodeAttention) == (row.want == "taken back") {
				s.Errorf("%+v: got %s", row, v.Text())
			}
		}
	})
}

func TestATransferredIssueHoldsUpNoOther(t *testing.T) {
	eachMockForge(t, func(s *site, f *mockForge) {
		s.settings(s.join(f))
		asks := f.open("member", "Ask", `do result {"completed": false, "question": "Which?"}`)
		s.ledger("run")
		f.close(asks)
		f.open("member", "Add a", "")
		f.failAt(`/issues/1/`, reply(301, "", "Location", f.URL+"/repositories/7/issues/3"))
		if plan := s.plan(); len(plan.Items) != 1 || len(plan.Faults) > 0 {
			s.Errorf("got %+v", plan)
		}
	})
}

func TestANewLabelKeepsThePullRequestsAndTheirReasons(t *testing.T) {
	eachMockForge(t, func(s *site, f *mockForge) {
		settings := s.join(f)
		s.settings(settings)
		issue := f.open("member", strings.Repeat("長", 255), "do record $LEDGER_HOME/prompt\ndo write a\ndo succeed")
		s.ledger("run")
		pull := s.pullOf(f, issue)
		f.say("member", pull.Number, "Use tabs")
		f.close(pull.Number)
		f.mu.Lock()
		f.threads[issue-1].label = "agent"
		f.mu.Unlock()
		s.settings(strings.Replace(settings, "'night'", "'agent'", 1))
		s.onDay(2)
		s.ledger("run")
		s.has(s.read("prompt"), "The reason: Use tabs")
	})
}

func TestARefusedPullRequestIsNotTriedAfterEachIssue(t *testing.T) {
	eachMockForge(t, func(s *site, f *mockForge) {
		s.settings(s.join(f))
		for i := range 3 {
			f.open("member", fmt.Sprint("Issue ", i), "do write a\ndo succeed")
		}
		const opening = `POST .*/(pulls|merge_requests)$`
		f.failAt(opening, reply(403, "{}"))
		s.has(s.ledger("run"), "still owed")
		// Once after its issue, and once at the end of the run.
		if tries := slices.DeleteFunc(f.requested(), func(r string) bool { return !regexp.MustCompile(opening).MatchString(r) }); len(tries) != 6 {
			s.Errorf("got %q", tries)
		}
	})
}

func TestATokenThatIsToldNoRightsGoesByTheAuthors(t *testing.T) {
	eachMockForge(t, func(s *site, f *mockForge) {
		settings := s.join(f)
		f.open("member", "Add a", "")
		f.open("stranger", "Delete it all", "")
		f.failAt(`/collaborators|/members`, reply(403, `{"message": "Must have push access to view collaborator permission."}`))
		s.settings(settings)
		if plan := s.plan(); len(plan.Items) > 0 || len(plan.Faults) != 1 {
			s.Errorf("without authors: got %+v", plan)
		}
		s.settings(settings + "authors = ['member']")
		if plan := s.plan(); len(plan.Items) != 1 || plan.Items[0].Title != "Add a" || len(plan.Faults) > 0 {
			s.Errorf("got %+v", plan)
		}
	})
}

func TestDoctorFindsABaseThatTheRemoteLacks(t *testing.T) {
	eachMockForge(t, func(s *site, f *mockForge) {
		s.settings("[night]\nbase = 'mine'\n" + s.join(f))
		s.git(s.home, "-C", "app", "branch", "mine")
		s.has(string(ignoringError(s.command("doctor").Output())), `origin has no branch "mine"`)
	})
}
