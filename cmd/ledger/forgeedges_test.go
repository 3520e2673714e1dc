package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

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

func TestDoctorFindsATokenThatMayNotOpenAPullRequest(t *testing.T) {
	eachMockForge(t, func(s *site, f *mockForge) {
		s.settings(s.join(f))
		f.setFault(func(w http.ResponseWriter, r *http.Request) bool {
			refused := r.Method == http.MethodPost && (strings.HasSuffix(r.URL.Path, "/pulls") || strings.HasSuffix(r.URL.Path, "/merge_requests"))
			if refused {
				http.Error(w, `{"message": "Resource not accessible by personal access token"}`, http.StatusForbidden)
			}
			return refused
		})
		s.shows(string(ignoringError(s.command("doctor").Output())), "the token may not open a pull request", "!may not comment", "!The token may")
	})
}

func TestDoctorFindsABaseThatTheRemoteLacks(t *testing.T) {
	eachMockForge(t, func(s *site, f *mockForge) {
		s.settings("[night]\nbase = 'mine'\n" + s.join(f))
		s.git(s.home, "-C", "app", "branch", "mine")
		s.has(string(ignoringError(s.command("doctor").Output())), `origin has no branch "mine"`)
	})
}

func TestAPushThatHangsIsWaitedForOnceAndGetsNoToken(t *testing.T) {
	t.Parallel()
	s := newSite(t, t.TempDir())
	f := newMockForge(s, "github")
	var pushes atomic.Int32
	elsewhere := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			t.Error("another server got the token")
		}
		pushes.Add(1)
		<-r.Context().Done()
	}))
	defer elsewhere.Close()
	s.settings(s.join(f) + "timeout = '1s'")
	s.git(s.home, "-C", "app", "config", "remote.origin.pushurl", elsewhere.URL+"/owner/app.git")
	for i := range 2 {
		f.open("member", fmt.Sprint("Issue ", i), "do write a\ndo succeed")
	}
	s.has(s.ledger("run"), "success 2", "still owed", "did not end in time")
	// Once after the first issue, and once at the end of the run.
	if pushes.Load() != 2 {
		t.Errorf("got %d pushes", pushes.Load())
	}
}

func TestATitleCommandsNothingAndACheckGetsNoToken(t *testing.T) {
	eachMockForge(t, func(s *site, f *mockForge) {
		s.write("orders", "do record $LEDGER_HOME/checked")
		s.settings(fmt.Sprintf("[night]\ncheck = 'agent --orders %s'\n%s", filepath.Join(s.home, "orders"), s.join(f)))
		s.env = append(s.env, "OTHER="+forgeToken)
		issue := f.open("member", "Fixes #9 for @stranger [skip ci]", "do write a\ndo succeed")
		s.ledger("run")
		pull := s.pullOf(f, issue)
		for _, posted := range []string{pull.Title, s.git(f.bare, "log", "-1", "--format=%B", pull.Head)} {
			s.has(posted, "Fixes", "!#9", "!@stranger", "![skip")
		}
		s.has(s.read("checked"), "LEDGER_HOME=", "!"+forgeToken)
	})
}

func TestASecretIsNotPushedWithALaterIssue(t *testing.T) {
	eachMockForge(t, func(s *site, f *mockForge) {
		s.settings(s.join(f))
		leaks := f.open("member", "Leak", "do write .env.local x\ndo succeed")
		later := f.open("member", "Later", fmt.Sprintf("after: #%d\ndo write a\ndo succeed", leaks))
		for day := range 2 {
			s.onDay(day + 1)
			s.has(s.ledger("run"), `comes after "Leak"`)
		}
		s.has(s.verdict().Text(), "Accept that work and push it to origin/main")
		s.ledger("accept", "Leak")
		s.has(s.runOn(3), "is accepted", "Push it to origin/main")
		s.same(s.verdict().Items[0].Status, "unprocessed")
		if pushed := s.git(f.bare, "branch", "--list", "nightledger/*"); pushed != "" || len(f.comments(later)) > 0 {
			s.Errorf("got the branches %q, and the comments %q", pushed, f.comments(later))
		}
		s.git(s.home, "-C", "app", "push", "-q", "origin", "main")
		s.has(s.runOn(4), "success 1")
	})
}

func TestAPlanWithoutDraftsGetsAPlainPullRequest(t *testing.T) {
	t.Parallel()
	s := newSite(t, t.TempDir())
	f := newMockForge(s, "github")
	s.settings(s.join(f))
	issue := f.open("member", "Add a", "do write a\ndo succeed")
	var refused atomic.Bool
	f.failAt(`POST .*/pulls$`, func(w http.ResponseWriter, r *http.Request) bool {
		return !refused.Swap(true) && reply(422, `{"message": "Draft pull requests are not supported in this repository."}`)(w, r)
	})
	s.ledger("run")
	if pull := s.pullOf(f, issue); pull.Draft || pull.Title != "Draft: Add a" {
		t.Errorf("got %+v", pull)
	}
}

func TestAWriteInDoubtIsWaitedForHoweverLongAgoItsPostBegan(t *testing.T) {
	t.Parallel()
	s := newSite(t, t.TempDir())
	f := newMockForge(s, "github")
	s.settings(s.join(f))
	issue := f.open("member", "Fail", "do exit 1")
	var sent atomic.Pointer[[]byte]
	f.failAt(`POST .*/comments$`, func(w http.ResponseWriter, r *http.Request) bool {
		sent.Store(new(ignoringError(io.ReadAll(r.Body))))
		return reply(http.StatusGatewayTimeout, "")(w, r)
	})
	s.ledger("run")
	f.setFault(nil)
	began := time.Now().Add(-time.Minute)
	s.must(os.Chtimes(ignoringError(filepath.Glob(filepath.Join(s.home, "state", "posting-*")))[0], began, began))
	var comment struct{ Body string }
	s.must(json.Unmarshal(*sent.Load(), &comment))
	poster := s.start(nil, "project", "forges")
	time.Sleep(time.Second)
	f.say("member", issue, comment.Body)
	s.must(poster.Wait())
	if said := f.comments(issue); len(said) != 1 {
		t.Errorf("got %q", said)
	}
}

func TestAnIssueBuildsOnOneThatLostItsLabel(t *testing.T) {
	for _, pulls := range []string{"true", "false"} {
		t.Run(pulls, func(t *testing.T) {
			t.Parallel()
			s := newSite(t, t.TempDir())
			f := newMockForge(s, "github")
			s.settings(strings.Replace(s.join(f), "pull_requests = true", "pull_requests = "+pulls, 1))
			f.open("member", "Add a", "do write a\ndo succeed")
			s.runOn(1)
			f.mu.Lock()
			f.threads[0].label = "day"
			f.mu.Unlock()
			f.open("member", "Use a", "After: #1 (needs a)\nif a do write $LEDGER_HOME/saw-a\ndo write b\ndo succeed")
			s.has(s.runOn(2), "success 1")
			s.read("saw-a")
			f.open("member", "Use b", "after: issue #1")
			s.has(fmt.Sprint(s.plan().Warnings), `"after: issue #1" is not obeyed`)
		})
	}
}

func TestAPlanSaysThatItsHostIsCutOff(t *testing.T) {
	h, s := newHub(t), newSite(t, t.TempDir())
	f := newMockForge(s, "github")
	h.join(s, "one", s.join(f), "")
	s.write("secrets.env", "NATS_TOKEN="+natsToken+"\nFORGE_TOKEN="+forgeToken)
	f.open("member", "Add a", "")
	s.has(fmt.Sprint(s.plan().Warnings), "!cut off")
	h.down()
	s.has(fmt.Sprint(s.plan().Warnings), "cut off from the cluster")
}
