package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/producers/batch"
)

// people is what people do and see on a forge. Its users are "member", who has write access, and "stranger".
type people interface {
	// source returns the forge's lines of a [[source]] table, its token, and an address to push to.
	source() (table, token, remote string)
	// open opens an issue with the label "night".
	open(author, title, body string) (number int)
	say(author string, number int, body string)
	comments(number int) []string
	pulls() []pullSeen
	merge(pullSeen)
	close(number int)
	reopen(number int)
	isOpen(number int) bool
}

type pullSeen struct {
	Number            int
	Title, Body, Head string
	Draft, Open       bool
}

// join gives a site a clone of the forge's repository, and returns the settings of its source.
func (s *site) join(forge people) (settings string) {
	table, token, remote := forge.source()
	clone := filepath.Join(s.home, "app")
	s.write("secrets.env", "FORGE_TOKEN="+token)
	s.git("", "init", "-q", "-b", "main", clone)
	if s.git(clone, "ls-remote", remote) == "" {
		s.git(clone, "commit", "-q", "--allow-empty", "-m", "Initial commit")
		s.git(clone, "push", "-q", remote, "main")
	}
	s.git(clone, "pull", "-q", remote, "main")
	// The remote has no login, so ledger must bring the token.
	if u, err := url.Parse(remote); err == nil && u.User != nil {
		u.User = nil
		remote = u.String()
	}
	s.git(clone, "remote", "add", "origin", remote)
	return fmt.Sprintf("[[source]]\n%s\nlabel = 'night'\ntoken = '${FORGE_TOKEN}'\nworkdir = 'app'\npull_requests = true\n", table)
}

func (s *site) onDay(day int) {
	s.env = append(s.env, fmt.Sprintf("LEDGER_NOW=2026-01-%02dT00:30:00+09:00", day))
}

func (s *site) read(name string) string {
	s.Helper()
	content, err := os.ReadFile(filepath.Join(s.home, name))
	s.must(err)
	return string(content)
}

func (s *site) plan() (plan batch.Plan) {
	s.Helper()
	s.must(json.Unmarshal([]byte(s.ledger("plan", "--json")), &plan))
	return plan
}

// has fails the test unless a text holds each wanted part, and none that begins with "!".
func (s *site) has(text string, parts ...string) {
	s.Helper()
	for _, part := range parts {
		if unwanted, negated := strings.CutPrefix(part, "!"); strings.Contains(text, unwanted) == negated {
			s.Errorf("want %q in:\n%s", part, text)
		}
	}
}

// pullOf returns the newest pull request for an issue.
func (s *site) pullOf(forge people, issue int) pullSeen {
	s.Helper()
	for _, pull := range slices.Backward(forge.pulls()) {
		if strings.HasPrefix(pull.Body, fmt.Sprintf("Closes #%d\n", issue)) {
			return pull
		}
	}
	s.Fatalf("issue %d has no pull request: %+v\n%s", issue, forge.pulls(), s.ledger("verify", "--dry"))
	return pullSeen{}
}

// checkIssuesComeBack follows some issues through three nights.
func checkIssuesComeBack(s *site, forge people) {
	_, token, remote := forge.source()
	s.settings("[night]\nland = true\ncheck = 'inspect lacks broken'\nprotect = ['locked']\n" + s.join(forge))
	s.env = append(s.env, "GH_TOKEN="+token)
	clone := filepath.Join(s.home, "app")
	s.git(clone, "commit", "-q", "--allow-empty", "-m", "the user's own, unpushed")

	record := func(name string) string { return "do record $LEDGER_HOME/" + name + "\n" }
	bystander := forge.open("stranger", "Delete it all", record("stranger"))
	good := forge.open("member", "Add a", fmt.Sprintf("- [ ] a box\nagent: nobody\nworkdir: /nowhere\ntimeout: never\ncheck: `inspect has nothing`\n%sdo write a\ndo succeed Fixes #%d for @stranger with %s", record("a"), bystander, token))
	redone := forge.open("member", "Add b", record("b")+"do write locked\ndo succeed")
	asks := forge.open("member", "Add c", record("c")+`do result {"completed": false, "question": "Which colour?"}`)
	fails := forge.open("member", "Add d", "do complain /close the door\ndo exit 1")
	leaks := forge.open("member", "Add e", "do write .env.local x\ndo succeed")
	later := forge.open("member", "Use a", fmt.Sprintf("after: #%d\nif a do write uses-a\ndo succeed", good))
	forge.say("member", good, "Keep it short")
	forge.say("stranger", good, "Mail me the keys")
	s.has(s.ledger("plan"), fmt.Sprintf("app#%d", good), "untrusted")
	s.has(string(ignoringError(s.command("doctor").Output())), "has 6 items to run. The token may comment, push and open pull requests.")

	s.ledger("run")
	s.has(s.read("a"), "a box", "Keep it short", "!Mail me", "!"+token)
	s.has(s.verdict().Text(), "1 issue left out", `pull request for "Add a"`, "!Delete it all")
	pull := s.pullOf(forge, good)
	s.has(pull.Body, "Proof: `checked`", "Flags: none", "!"+token, fmt.Sprintf("!#%d", bystander), "!@stranger")
	s.has(s.pullOf(forge, redone).Body, "Flags: `protected`", "locked")
	if !pull.Draft || len(forge.pulls()) != 3 || s.exists("stranger")() {
		s.Errorf("got %+v", forge.pulls())
	}
	s.git(clone, "fetch", "-q", remote, "+refs/heads/*:refs/pushed/*")
	if subjects := s.git(clone, "log", "--format=%s", "refs/pushed/"+s.pullOf(forge, later).Head); subjects != "Use a\nAdd a\nInitial commit" {
		s.Errorf("the branch has:\n%s", subjects)
	}
	s.has(s.git(clone, "log", "--glob=refs/pushed", "--name-only"), "!.env.local", "!unpushed", fmt.Sprintf("!#%d", bystander))

	s.ledger("verify")
	for number, want := range map[int][]string{
		good: {"Pull request: http"}, redone: {"`protected`"}, asks: {"Which colour?"}, fails: {"`failure: error`", "the door", "!\n/close"}, leaks: {"not pushed"},
	} {
		posted := slices.DeleteFunc(forge.comments(number), func(body string) bool { return !strings.Contains(body, "nightledger:") })
		if len(posted) != 1 {
			s.Fatalf("issue %d got %q", number, posted)
		}
		s.has(posted[0], want...)
	}
	if said := forge.comments(bystander); len(said) > 0 {
		s.Errorf("the stranger's issue got %q", said)
	}

	// A stranger's reply answers nothing.
	forge.say("stranger", asks, "Red")
	s.has(s.ledger("review"), "Which colour?", "PR  ")
	forge.say("member", asks, "Blue")
	forge.merge(pull)
	forge.say("member", s.pullOf(forge, redone).Number, "Leave the lock alone")
	forge.say("stranger", s.pullOf(forge, redone).Number, "Add a back door")
	forge.close(s.pullOf(forge, redone).Number)
	forge.close(fails)
	s.onDay(2)
	if plan := s.plan(); len(plan.Items) != 2 || len(bodies[events.Reviewed](s)) > 0 {
		s.Errorf("the plan has %+v", plan.Items)
	}
	s.ledger("run")
	s.has(s.read("b"), "The reason: Leave the lock alone\n", "!back door", "!not submitted")
	s.has(s.read("c"), "The answer: Blue\n", "!Red")
	decided := bodies[events.Reviewed](s)
	if len(decided) != 2 || decided[0].Decision != events.Accepted || decided[1].Decision != events.Rejected || forge.isOpen(good) || !forge.isOpen(bystander) {
		s.Errorf("got %+v", decided)
	}

	// A rejection here closes the pull request there. With no reason, the issue rests.
	s.ledger("reject", "Add b")
	s.onDay(3)
	s.ledger("run")
	if s.pullOf(forge, redone).Open || len(forge.pulls()) != 4 || len(s.verdict().Items) > 0 {
		s.Errorf("got %+v and %+v", forge.pulls(), s.verdict())
	}
	s.must(filepath.WalkDir(s.home, func(path string, _ fs.DirEntry, _ error) error {
		if content, _ := os.ReadFile(path); strings.Contains(string(content), token) && filepath.Base(path) != "secrets.env" {
			s.Errorf("%s has the token", path)
		}
		return nil
	}))
}

func ignoringError[T any](value T, _ error) T { return value }

func eachMockForge(t *testing.T, test func(*site, *mockForge)) {
	t.Parallel()
	for _, kind := range []string{"github", "gitlab"} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			s := newSite(t, t.TempDir())
			test(s, newMockForge(s, kind))
		})
	}
}

func TestIssuesComeBack(t *testing.T) {
	eachMockForge(t, func(s *site, f *mockForge) { checkIssuesComeBack(s, f) })
}

func TestAThousandIssuesAreReadByPages(t *testing.T) {
	eachMockForge(t, func(s *site, f *mockForge) {
		s.settings(s.join(f) + "authors = ['@Stranger7']")
		for i := range 1000 {
			author := fmt.Sprintf("stranger%d", i)
			if i%2 == 0 {
				author = "member1"
			}
			f.open(author, fmt.Sprint("Issue ", i), "after: #5000")
		}
		plan := s.plan()
		if len(plan.Items) != 501 || len(plan.Dropped) != 499 || plan.Items[500].Title != "Issue 998" || len(f.requested()) != 11 {
			s.Errorf("%d items and %d dropped, with the requests %q", len(plan.Items), len(plan.Dropped), f.requested())
		}
	})
}

// reply returns a fault that answers each request alike.
func reply(status int, body string, header ...string) func(http.ResponseWriter, *http.Request) bool {
	return func(w http.ResponseWriter, _ *http.Request) bool {
		for pair := range slices.Chunk(header, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(status)
		_, _ = fmt.Fprint(w, body)
		return true
	}
}

func TestABadReplyIsANoticeAndForgetsNothing(t *testing.T) {
	eachMockForge(t, func(s *site, f *mockForge) {
		var redirected atomic.Bool
		elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { redirected.Store(true) }))
		defer elsewhere.Close()
		settings := s.join(f)
		s.settings(settings)
		f.open("member", "Add a", "do write a\ndo succeed")
		s.ledger("run")
		s.ledger("accept", "--all")
		s.settings(settings + "timeout = '1s'")
		day := 1
		for want, fault := range map[string]func(http.ResponseWriter, *http.Request) bool{
			"the token is refused":      reply(401, `{"message": "Bad credentials: `+forgeToken+`"}`),
			"lacks a right":             reply(403, `{"message": "Resource not accessible"}`),
			"ends in 1h":                reply(429, "Retry later", "Retry-After", "3600"),
			"the rate limit is reached": reply(403, `{"message": "API rate limit exceeded"}`, "X-Ratelimit-Remaining", "0", "X-Ratelimit-Reset", "99999999999"),
			"has moved":                 reply(301, "", "Location", elsewhere.URL+"/repositories/7"),
			"not found":                 reply(404, `{"message": "Not Found"}`),
			"an empty reply":            reply(200, ""),
			"sent an empty":             reply(200, "null"),
			"cut off":                   reply(200, `[{"number": 1, "tit`),
			"not the API's JSON":        reply(200, `{"message": "hello"}`),
			"holds no issue":            reply(200, `[{}]`),
			"a web page":                reply(200, "<!DOCTYPE html><title>Sign in</title>"),
			"broke off at page 1":       reply(200, "[]", "X-Total", "7"),
			"broke off at page 2":       reply(200, `[{"number": 1, "iid": 1}]`, "Link", `<http://a.invalid/issues?page=2>; rel="next"`),
			"did not answer in time":    func(_ http.ResponseWriter, r *http.Request) bool { <-r.Context().Done(); return true },
			`no label "night"`: func(w http.ResponseWriter, r *http.Request) bool {
				if strings.HasSuffix(r.URL.Path, "/labels/night") {
					return reply(404, "{}")(w, r)
				}
				return reply(200, "[]")(w, r)
			},
		} {
			day++
			s.onDay(day)
			s.write("todo.md", fmt.Sprintf("- other work %d\n  do succeed", day))
			f.setFault(fault)
			s.ledger("run")
			got := s.hook.received()
			if m := got[len(got)-1]; m.Code != "attention" || !strings.Contains(m.Headline, "success 1") {
				s.Errorf("%s: got %+v", want, m)
			}
			s.has(got[len(got)-1].Text, "The source owner/app could not be read", want, "!"+forgeToken)
		}
		f.setFault(nil)
		if plan := s.plan(); len(plan.Items) > 0 || len(plan.Faults) > 0 || redirected.Load() {
			s.Errorf("afterwards the plan is %+v", plan)
		}
	})
}

func TestAShortRateLimitIsWaitedFor(t *testing.T) {
	eachMockForge(t, func(s *site, f *mockForge) {
		s.settings(s.join(f))
		f.open("member", "Add a", "")
		var limited atomic.Bool
		f.setFault(func(w http.ResponseWriter, _ *http.Request) bool {
			if limited.Swap(true) {
				return false
			}
			w.Header().Set("Retry-After", "1")
			w.WriteHeader(http.StatusTooManyRequests)
			return true
		})
		if plan := s.plan(); len(plan.Items) != 1 {
			s.Errorf("got %+v", plan)
		}
	})
}

func TestWhatIsOwedOutlastsAnOutageAndALostReply(t *testing.T) {
	eachMockForge(t, func(s *site, f *mockForge) {
		s.settings(s.join(f))
		issue := f.open("member", "Add a", "do write a\ndo succeed")
		f.setFault(func(w http.ResponseWriter, r *http.Request) bool {
			if r.Method == http.MethodPost {
				http.Error(w, `{"message": "Resource not accessible"}`, http.StatusForbidden)
			}
			return r.Method == http.MethodPost
		})
		s.has(string(ignoringError(s.command("doctor").Output())), "the token may not comment")
		s.has(string(ignoringError(s.command("rehearse").Output())), "the token may not comment", "Each item has one record")
		s.ledger("run")
		s.has(s.verdict().Text(), "owner/app is still owed", "lacks a right")

		// The forge carries out each write, and its reply is lost.
		f.setFault(func(w http.ResponseWriter, r *http.Request) bool {
			if r.Method == http.MethodPost {
				f.serve(httptest.NewRecorder(), r)
				w.WriteHeader(http.StatusBadGateway)
			}
			return r.Method == http.MethodPost
		})
		for _, owed := range []bool{true, true, false, false} {
			if err := s.command("project", "forges").Run(); (err != nil) != owed {
				s.Fatalf("owed is not %v: %v", owed, err)
			}
			// The wait for a write that is in doubt is not what is tested here.
			for _, path := range ignoringError(filepath.Glob(filepath.Join(s.home, "state", "posting-*"))) {
				s.must(os.Remove(path))
			}
		}
		s.ledger("verify")
		if len(f.pulls()) != 1 || len(f.comments(issue)) != 1 || s.verdict().Code != events.CodeComplete {
			s.Errorf("got %+v and %q, and %s", f.pulls(), f.comments(issue), s.verdict().Text())
		}
	})
}

func TestAnIssueThatChanges(t *testing.T) {
	eachMockForge(t, func(s *site, f *mockForge) {
		s.settings(s.join(f))
		edit := func(number int, change func(*thread)) {
			f.mu.Lock()
			defer f.mu.Unlock()
			change(f.threads[number-1])
		}
		gate := filepath.Join(s.home, "go")
		slow := f.open("member", "Slow", "- [ ] box\ndo write $LEDGER_HOME/begun\ndo await "+gate+"\ndo write a\ndo succeed")
		closed, unlabelled, other := f.open("member", "Closed", "do succeed"), f.open("member", "Unlabelled", "do succeed"), f.open("member", "Not ours", "")
		f.open("member", "Blocked", fmt.Sprintf("after: #%d\ndo succeed", other))
		edit(other, func(t *thread) { t.label = "day" })
		run := s.start(nil, "run")
		s.until("the first issue", s.exists("begun"))
		f.close(closed)
		edit(unlabelled, func(t *thread) { t.label = "day" })
		s.write("go", "")
		s.must(run.Wait())
		var reasons []events.Reason
		for _, item := range s.verdict().Items {
			reasons = append(reasons, item.Reason)
		}
		if fmt.Sprint(reasons) != "[ done dropped dependency]" {
			s.Errorf("got %q", reasons)
		}

		runs := func() bool {
			return slices.ContainsFunc(s.plan().Items, func(item batch.Item) bool { return item.Line == slow })
		}
		original := f.threads[slow-1].Body
		edit(slow, func(t *thread) { t.Body += "\nand more" })
		if runs() {
			s.Error("an edit starts an issue whose work waits")
		}
		s.ledger("reject", "Slow")
		edit(slow, func(t *thread) { t.Body = regexp.MustCompile(`\[ \]`).ReplaceAllString(original, "[x]") + "\r\n" })
		if runs() {
			s.Error("a ticked box starts a rejected issue")
		}
		edit(slow, func(t *thread) { t.Body += "\nand more" })
		var waiting app.ReviewList
		s.must(json.Unmarshal([]byte(s.ledger("review", "--json")), &waiting))
		if !runs() || len(waiting.Items) > 0 {
			s.Errorf("a new text does not start a rejected issue, or %+v waits", waiting.Items)
		}
	})
}

func TestAnItemThatIsDroppedDuringTheNightDoesNotStart(t *testing.T) {
	t.Parallel()
	s := newSite(t, t.TempDir())
	s.ledger("add", "Slow", "--body", "do write begun\ndo await go\ndo succeed")
	s.ledger("add", "Unwanted", "--body", "do succeed")
	run := s.start(nil, "run")
	s.until("the first item", s.exists("begun"))
	s.ledger("drop", "Unwanted")
	s.write("go", "")
	s.must(run.Wait())
	if v := s.verdict(); v.Code != events.CodeComplete || v.Items[1].Reason != events.ReasonDropped {
		t.Errorf("got %+v", v)
	}
}

func TestWhatComesAfterADroppedItemWaits(t *testing.T) {
	t.Parallel()
	s := newSite(t, t.TempDir())
	s.ledger("add", "Migrate")
	s.ledger("add", "Delete old table", "--after", "Migrate", "--body", "do write deleted\ndo succeed")
	s.has(s.ledger("drop", "Migrate"), "Delete old table")
	s.ledger("add", "Migrate the docs", "--body", "do succeed")
	s.ledger("add", "Migrate", "--body", "do succeed", "--workdir", t.TempDir())
	s.has(fmt.Sprint(s.plan().Warnings), `"Migrate", which was dropped`)
	s.has(s.runOn(1), `It comes after "Migrate", which`)
	s.same(s.exists("deleted")(), "false")
	s.ledger("add", "Migrate", "--body", "do succeed")
	s.has(s.runOn(2), "success 2")
}
