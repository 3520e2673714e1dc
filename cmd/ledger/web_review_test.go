package main

import (
	"fmt"
	"html"
	"math/rand/v2"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/app"
)

// newRepoSite returns a site whose items work on branches of the repository app, which begins with some files.
func newRepoSite(t *testing.T, settings string, files map[string]string) *site {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("it needs git")
	}
	s := newSite(t, t.TempDir())
	s.env = append(s.env, "GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_NAME=u", "GIT_AUTHOR_EMAIL=u@example.com", "GIT_COMMITTER_NAME=u", "GIT_COMMITTER_EMAIL=u@example.com")
	s.settings("[night]\nworkdir = 'app'\nworktree = true\nprotect = ['locked']\n" + settings)
	s.must(os.Mkdir(filepath.Join(s.home, "app"), 0o700))
	for name, content := range files {
		s.write(filepath.Join("app", name), content)
	}
	s.inApp("init", "-q", "-b", "main")
	s.commitApp()
	return s
}

// inApp runs git in the repository.
func (s *site) inApp(args ...string) string {
	s.Helper()
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Env = filepath.Join(s.home, "app"), s.env
	out, err := cmd.CombinedOutput()
	if err != nil {
		s.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (s *site) commitApp() {
	s.inApp("add", "-A")
	s.inApp("commit", "-qm", "by hand", "--allow-empty")
}

// attemptOf returns the attempt of the waiting work with a title.
func (s *site) attemptOf(title string) string {
	s.Helper()
	for _, item := range printed[app.ReviewList](s, "review").Items {
		if item.Title == title {
			return item.Attempt
		}
	}
	s.Fatalf("%q does not wait", title)
	return ""
}

// decider is a client of `ledger web --decide` that has the token.
type decider struct {
	*site
	address, bearer string
}

func (s *site) serveDecisions() decider {
	address, token, _ := strings.Cut(s.serve("--decide"), "/?token=")
	return decider{s, address, "Bearer " + token}
}

func (d decider) get(path string) string { return d.html(d.address+path, "Authorization", d.bearer) }

const formType = "application/x-www-form-urlencoded"

// post sends a form, and returns the path of the page with its outcome.
func (d decider) post(path string, fields url.Values) string {
	code, header, body := d.send("POST", d.address+path, fields.Encode(), "Authorization", d.bearer, "Content-Type", formType)
	if code != http.StatusSeeOther {
		d.Errorf("%s: %d %s", path, code, body)
	}
	return header.Get("Location")
}

var outcomeBanner = regexp.MustCompile(`(?s)<div id="outcome".*?</div>`)

func (d decider) outcome(path string) (banner string) {
	d.until("an outcome", func() bool {
		banner = outcomeBanner.FindString(d.get(path))
		return banner != ""
	})
	return banner
}

func (d decider) decide(path, id, text string) string {
	return d.outcome(d.post(path, url.Values{"id": {id}, "text": {text}}))
}

func (d decider) questionKey() string {
	return regexp.MustCompile(`id="question-(\w+)"`).FindStringSubmatch(d.get("/review"))[1]
}

const reviewTodo = `- Add a
  do write a alpha
  do succeed made a
- Add b
  do write b beta
  do succeed
- Edit the notes
  do write notes theirs
  do succeed
- Paint it
  do result {"completed": false, "question": "Which colour?"}
`

func TestADecisionNeedsTheFlagTheTokenAndThePagesOwnOrigin(t *testing.T) {
	t.Parallel()
	s := newRepoSite(t, "", nil)
	s.write("todo.md", reviewTodo)
	s.ledger("run")
	readOnly, d := strings.TrimSuffix(s.serve(), "/"), s.serveDecisions()
	work := url.Values{"id": {s.attemptOf("Add a")}}
	// Work that was merged by hand is shown as decided, and looking does not record that.
	s.inApp("merge", "-q", s.inApp("for-each-ref", "--format=%(refname:short)", "refs/heads/nightledger/*/add-b-*"))
	// Work waits on its branch, so it needs no worktree.
	s.must(os.RemoveAll(filepath.Join(s.home, "worktrees")))
	before := s.ledger("export")
	s.shows(s.ledger("status"), "2 items waiting")
	page := s.html(readOnly + "/review")
	s.shows(page, "read-only", "Add a", "!Add b", "Which colour?")
	s.shows(s.html(readOnly+"/trends"), "Accepted 1 Rejected 0 Waiting now 2")
	s.shows(s.html(readOnly+"/night/2026-01-01"), `"Add b" is merged`)
	if home := textOf(s.html(readOnly + "/")); strings.Contains(page, "<form") || !regexp.MustCompile(`Waiting for you: 2 items to review, 1 question.*Night 2026`).MatchString(home) {
		t.Errorf("got:\n%s\n%s", home, page)
	}
	for _, path := range []string{"/review/accept", "/review/accept-all", "/review/reject", "/review/answer", "/review/approve", "/review/drop", "/queue/add", "/queue/drop", "/tonight/skip"} {
		for _, c := range []struct {
			method, address string
			headers         []string
			want            int
		}{
			{"POST", readOnly, nil, http.StatusMethodNotAllowed},
			{"POST", d.address, nil, http.StatusUnauthorized},
			{"POST", d.address, []string{"Authorization", "Bearer wrong"}, http.StatusUnauthorized},
			{"POST", d.address, []string{"Authorization", d.bearer, "Sec-Fetch-Site", "cross-site"}, http.StatusForbidden},
			{"POST", d.address, []string{"Authorization", d.bearer, "Sec-Fetch-Site", "same-site"}, http.StatusForbidden},
			{"POST", d.address, []string{"Authorization", d.bearer, "Origin", "http://127.0.0.1:1"}, http.StatusForbidden},
			{"POST", d.address, []string{"Authorization", d.bearer, "Origin", "null"}, http.StatusForbidden},
			{"GET", d.address, []string{"Authorization", d.bearer}, http.StatusNotFound},
		} {
			if code, _, _ := s.send(c.method, c.address+path+"?"+work.Encode(), work.Encode(), append(c.headers, "Content-Type", formType)...); code != c.want {
				t.Errorf("%s %+v: got %d", path, c, code)
			}
		}
	}
	if s.ledger("export") != before {
		t.Error("something was recorded")
	}
}

func TestADecisionCountsOnceAndARefusalChangesNothing(t *testing.T) {
	t.Parallel()
	s := newRepoSite(t, "check = 'inspect lacks broken'", map[string]string{"notes": "one"})
	s.write("todo.md", reviewTodo)
	s.ledger("run")
	d := s.serveDecisions()
	a, b, notes, question := s.attemptOf("Add a"), s.attemptOf("Add b"), s.attemptOf("Edit the notes"), d.questionKey()
	atOnce := func(path, id, text string) (outcomes string) {
		var tabs sync.WaitGroup
		banners := make([]string, 3)
		for i := range banners {
			tabs.Go(func() { banners[i] = d.decide(path, id, text) })
		}
		tabs.Wait()
		return strings.Join(banners, "")
	}
	s.shows(d.decide("/review/accept-all", a, ""), "has come since you opened the review")
	s.shows(atOnce("/review/accept", a, ""), `accepted "Add a" as`, `"Add a" is accepted already`, "!✕")
	s.shows(d.decide("/review/reject", a, "too late"), `✕ "Add a" is accepted already`)

	tooLong := d.post("/review/reject", url.Values{"id": {b}, "text": {strings.Repeat("word ", 4000)}})
	s.shows(d.outcome(tooLong), "over the limit")
	s.shows(d.get(tooLong), "word word word")
	s.shows(atOnce("/review/reject", b, "use\r\ntabs"), `rejected "Add b"`, `"Add b" is rejected already`)
	s.shows(d.decide("/review/accept", b, ""), `✕ "Add b" is rejected already`)
	// Only an attempt names work, so a title or a blank takes nothing.
	for _, id := range []string{"", "Edit"} {
		s.shows(d.decide("/review/accept", id, ""), "no longer waits")
	}

	s.shows(d.decide("/review/answer", question, " "), "empty")
	s.shows(atOnce("/review/answer", question, "Blue"), "Recorded", "answered already")

	s.write("app/notes", "mine")
	s.commitApp()
	head := s.inApp("rev-parse", "HEAD")
	s.shows(d.decide("/review/accept", notes, ""), `nothing was accepted: "Edit the notes" conflicts with main in notes`)

	decisions, answers := bodies[events.Reviewed](s), bodies[events.Answer](s)
	if len(decisions) != 2 || decisions[1].Why != "use\ntabs" || len(answers) != 1 || answers[0].Question != "Which colour?" {
		t.Errorf("got %+v and %+v", decisions, answers)
	}
	if log := s.inApp("log", "--format=%s"); log != "by hand\nAdd a\nby hand" || s.inApp("rev-parse", "HEAD") != head || s.inApp("status", "--porcelain") != "" {
		t.Errorf("the branch has:\n%s", log)
	}
	s.write("all.jsonl", s.ledger("export"))
	for page, undecided := range map[string]string{
		d.get("/night/2026-01-01"): "It waits for your decision", s.ledger("report", "-o", "-"): "It waits for your decision",
		s.ledger("report", "-o", "-", "--from", filepath.Join(s.home, "all.jsonl")): "No decision is on record",
	} {
		s.shows(page, `accepted "Add a" as`, "its next run gets the reason: use / tabs", undecided)
	}

	// A page that shows work which a later run has replaced decides nothing.
	s.setClock("2026-01-02 00:30")
	s.ledger("run", "--only", "Edit the notes")
	s.shows(d.decide("/review/accept", notes, ""), "no longer waits")
	s.shows(s.ledger("report", "2026-01-01", "-o", "-"), "A later run of the item replaced this work")
}

func TestALongReviewKeepsItsPlace(t *testing.T) {
	t.Parallel()
	s := newSite(t, t.TempDir())
	m := &madeLog{host: "desk", Rand: rand.New(rand.NewPCG(1, 1)), at: time.Date(2025, 12, 31, 12, 0, 0, 0, time.UTC), night: "2026-01-01"}
	for len(m.offered) < 22 {
		m.launch(false)
	}
	s.importEvents(m.all)
	d, last := s.serveDecisions(), m.offered[len(m.offered)-1].Attempt
	link := regexp.MustCompile(`href="(/review[^"]*)#work-` + last).FindStringSubmatch(d.get("/night/2026-01-01"))
	_, card, found := strings.Cut(d.get(link[1]), `id="work-`+last)
	if !found {
		t.Fatalf("%s lacks the work", link[1])
	}
	action := regexp.MustCompile(`action="(/review/reject.*?)"`).FindStringSubmatch(card)[1]
	refused := d.post(action, url.Values{"id": {last}, "text": {strings.Repeat("word ", 4000)}})
	if banner := d.outcome(refused); !strings.Contains(banner, `href="#work-`+last) {
		t.Errorf("the refusal does not lead to its item:\n%s", banner)
	}
	s.shows(d.get(refused), "word word word", "2 / 2")
	rejected := d.post(action, url.Values{"id": {last}})
	s.shows(d.outcome(rejected), "rejected", "!Go to the item")
	s.shows(d.get(rejected), "2 / 2")
}

func TestTheQueueAndTheReviewExplainProvenWork(t *testing.T) {
	t.Parallel()
	s := newRepoSite(t, "", nil)
	s.ledger("add", "Add a", "--body", "do write a alpha\ndo succeed", "--check", "inspect has a")
	address := s.serve()
	s.shows(s.html(address+"queue"), "Add a", "!waits for review")
	s.ledger("run")
	s.shows(s.html(address+"queue"), "Add a", "Its work waits for review")
	s.shows(s.html(address+"review"), "proven", "failed (expected) the item's check before the agent", "passed the item's check")
	s.inApp("switch", "-qc", "topic")
	s.shows(s.html(address+"review"), "An accept adds it to topic")
	s.shows(s.html(address+"tonight"), "Add a: the item's check passed")
}

// propose adds an item as an agent would.
func (s *site) propose(args ...string) {
	cmd := s.command(append([]string{"add", "--workdir", s.home}, args...)...)
	cmd.Env = append(slices.Clip(cmd.Env), "LEDGER_ITEM=agent")
	s.must(cmd.Run())
}

func TestAProposalIsDecidedAsItWasShown(t *testing.T) {
	t.Parallel()
	s := newSite(t, t.TempDir())
	d := s.serveDecisions()
	key := func() string {
		return regexp.MustCompile(`id="proposal-(\w+)"`).FindStringSubmatch(d.get("/review"))[1]
	}
	s.propose("Tidy up", "--body", markup, "--check", "make test")
	s.shows(d.get("/"), "Waiting for you: 1 proposal")
	s.shows(d.get("/review"), "Tidy up", markup, "make test")
	shown := key()
	s.shows(d.decide("/review/drop", shown, ""), "Tidy up", "!✕")
	s.propose("Tidy up", "--body", markup, "--check", "another command")
	s.shows(d.decide("/review/approve", shown, ""), "decided already")
	s.shows(d.decide("/review/approve", key(), ""), "Tidy up", "!✕")
	if approved, removed := bodies[events.Approved](s), bodies[events.Removed](s); len(approved) != 1 || len(removed) != 1 {
		t.Errorf("got %+v and %+v", approved, removed)
	}
}

func TestThePagesShowWhatChanged(t *testing.T) {
	t.Parallel()
	const secret = "hunter2-secret"
	s := newRepoSite(t, "check = 'inspect lacks broken'", map[string]string{"old name": "same\n", "gone": "bye\n", "locked": "1\n"})
	s.write("secrets.env", "KEY="+secret)
	s.write("todo.md", "- "+markup+`
  round 0 do write broken 1
  round 1 do remove broken
  do remove gone
  do git init -q nested
  do write nested/kept 1
  do write locked 2
  do write a&b=c%.txt odd
  do succeed tidied
`)
	s.ledger("run")
	branch := s.inApp("for-each-ref", "--format=%(refname:short)", "refs/heads/nightledger/")
	address := s.serve()
	for _, page := range []string{s.html(address + "night/2026-01-01"), s.ledger("report", "-o", "-")} {
		s.shows(page, "checked: the check passes (1 fix round)", "⚑ protected touches locked", "gone deleted +0 −1", "a&b=c%.txt new +1 −0", "Repository "+filepath.Join(s.home, "app"),
			"Branch "+branch, "Kept folder", "failed night.check: inspect lacks broken")
	}
	// The review shows what accept would take, so it has the person's commits on the branch too.
	s.inApp("switch", "-q", branch)
	s.inApp("mv", "old name", "新しい名前")
	for name, content := range map[string]string{"logo.png": "\x00\x01", "code.go": "safe\u202eevil " + markup + "\n", "settings": secret + "\n"} {
		s.write(filepath.Join("app", name), content)
	}
	s.commitApp()
	s.inApp("update-index", "--add", "--cacheinfo", "120000,"+s.inApp("rev-parse", "HEAD:locked")+",shortcut")
	s.inApp("commit", "-qm", "a link")
	s.inApp("switch", "-qf", "main")
	page := s.html(address + "review")
	s.shows(page, "tidied", "old name → 新しい名前 renamed", "logo.png new, binary", "shortcut new, symbolic link", "!+0 −0", "safe<U+202E>evil "+markup, "[masked]", "!"+secret, "fix round 1", "passed night.check")
	if strings.Contains(page, "<img") || strings.Count(page, `<details class="fold" open>`) != 1 || !strings.Contains(page, `open><summary class="file"><code>locked`) {
		t.Errorf("want only the flagged file open, and no markup of the agent's, in:\n%s", page)
	}
}

func TestARenameAndABinaryFileAreNamedInTheReport(t *testing.T) {
	t.Parallel()
	s := newRepoSite(t, "", map[string]string{"before": "same\n", "logo.png": "\x00\x01"})
	s.write("todo.md", "- Move\n  do git mv before after\n  do remove logo.png\n  do git commit -qam moved\n  do git switch -qc spare\n  do git commit -qm more --allow-empty\n  do git switch -q -\n  do succeed")
	s.ledger("run")
	s.shows(s.ledger("report", "-o", "-"), "2 files", "before → after renamed", "logo.png deleted, binary", "!+0 −0", "More commits")
	s.must(os.RemoveAll(filepath.Join(s.home, "app")))
	s.shows(s.ledger("report", "-o", "-"), "no longer a git repository", "after")
	s.must(os.Mkdir(filepath.Join(s.home, "app"), 0o700))
	s.inApp("init", "-q")
	s.shows(s.ledger("report", "-o", "-"), "no longer has these commits", "after")
}

// longDiffSite has one item that removes a flagged file of 50,000 lines, and a file with one very long line.
func longDiffSite(t *testing.T) *site {
	var long strings.Builder
	for i := range 50_000 {
		fmt.Fprintf(&long, "line %d of the long file\n", i+1)
	}
	s := newRepoSite(t, "", map[string]string{"locked": long.String(), "other": long.String()[:20_000] + "\n", "wide": strings.Repeat("x", 100_000)})
	s.write("todo.md", "- Trim\n  do remove locked\n  do remove other\n  do remove wide\n  do succeed")
	s.ledger("run")
	return s
}

func TestALongDiffComesInParts(t *testing.T) {
	t.Parallel()
	s := longDiffSite(t)
	address := strings.TrimSuffix(s.serve(), "/")
	page := s.html(address + "/review")
	s.shows(page, "line 499 of", "!line 500 of", "Show part 2 of 101", "98000 more characters")
	next := html.UnescapeString(regexp.MustCompile(`href="([^"]*)part=2"`).FindStringSubmatch(page)[1])
	s.shows(s.html(address+next+"part=2"), "line 500 of", "line 999 of", "!line 499 of", "!line 1000 of")
	s.shows(s.html(address+next+"part=999"), "line 50000 of", "!Show part")
	if len(page) > 100<<10 {
		t.Errorf("the page has %d bytes", len(page))
	}
	for _, path := range []string{"/diff/2026-01-01/nothing", "/diff/x/y", strings.Replace(next, "file=", "file=0", 1)} {
		if code, _, _ := s.fetch("GET", address+path); code != http.StatusNotFound {
			t.Errorf("%s: got %d", path, code)
		}
	}
}
