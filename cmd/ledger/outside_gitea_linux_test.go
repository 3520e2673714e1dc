//go:build outside

package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"nightledger.example/ledger/events"
)

// gitea is a real Gitea. Its user "bot" has the token, and write access to each repository without owning it.
type gitea struct {
	*site
	url    string
	tokens map[string]string
	// repo is set in the copy that one test works with.
	repo string
}

func startGitea(t *testing.T) *gitea {
	g := &gitea{site: newSite(t, t.TempDir()), tokens: map[string]string{}}
	program, free := outside(t, "LEDGER_TEST_GITEA"), listen(g.site)
	g.url = "http://" + free.Addr().String()
	_, port, _ := strings.Cut(free.Addr().String(), ":")
	g.write("app.ini", "I_AM_BEING_UNSAFE_RUNNING_AS_ROOT=true\n[server]\nHTTP_ADDR=127.0.0.1\nHTTP_PORT="+port+"\nROOT_URL="+g.url+"/\nDISABLE_SSH=true\nOFFLINE_MODE=true\n"+
		"[database]\nDB_TYPE=sqlite3\nSQLITE_JOURNAL_MODE=WAL\n[security]\nINSTALL_LOCK=true\nDISABLE_GIT_HOOKS=true\n[cron.update_checker]\nENABLED=false\n[log]\nLEVEL=error\n")
	command := func(args ...string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), program, append([]string{"-w", g.home, "-c", filepath.Join(g.home, "app.ini")}, args...)...)
		cmd.Env = []string{"HOME=" + g.home, "PATH=" + filepath.Dir(program) + ":/usr/bin:/bin"}
		return cmd
	}
	run := func(args ...string) {
		out, err := command(args...).CombinedOutput()
		if err != nil {
			t.Fatalf("gitea %v: %v\n%s", args, err, out)
		}
	}
	run("migrate")
	run("admin", "user", "create", "--username", "member", "--password", "a-password-1", "--email", "member@example.com", "--must-change-password=false", "--admin")
	_ = free.Close()
	server := command("web")
	g.must(server.Start())
	t.Cleanup(func() { _ = server.Wait() })
	g.until("Gitea", func() bool { return g.call("", "GET", "/version", "", nil) == http.StatusOK })
	for _, user := range []string{"member", "stranger", "bot"} {
		g.call("member", "POST", "/admin/users", fmt.Sprintf(`{"username": %q, "email": "%[1]s@example.com", "password": "a-password-1", "must_change_password": false}`, user), nil)
	}
	g.tokens["member"] = g.newToken("member", `"all"`)
	g.tokens["stranger"] = g.newToken("stranger", `"write:issue"`)
	g.tokens["bot"] = g.newToken("bot", `"write:issue", "write:repository"`)
	return g
}

func (g *gitea) newToken(user, scopes string) string {
	var token struct{ SHA1 string }
	g.api("password:"+user, "POST", "/users/"+user+"/tokens", fmt.Sprintf(`{"name": %q, "scopes": [%s]}`, events.NewID(), scopes), &token)
	return token.SHA1
}

// call makes a request as a user, and returns its status.
func (g *gitea) call(user, method, path, body string, into any) int {
	request, err := http.NewRequestWithContext(g.Context(), method, g.url+"/api/v1"+path, strings.NewReader(body))
	g.must(err)
	request.Header.Set("Content-Type", "application/json")
	if token := g.tokens[user]; token != "" {
		request.Header.Set("Authorization", "token "+token)
	} else if user != "" {
		request.SetBasicAuth(strings.TrimPrefix(user, "password:"), "a-password-1")
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	if into != nil {
		_ = json.NewDecoder(response.Body).Decode(into)
	}
	return response.StatusCode
}

func (g *gitea) api(user, method, path, body string, into any) {
	g.Helper()
	if status := g.call(user, method, path, body, into); status/100 != 2 {
		g.Fatalf("%s %s as %s: HTTP %d", method, path, user, status)
	}
}

// newRepo makes a private repository that the stranger may read. An owner other than "member" is a new organization.
func (g *gitea) newRepo(s *site, owner, name string) *gitea {
	own := &gitea{site: s, url: g.url, tokens: g.tokens, repo: "/repos/" + owner + "/" + name}
	path := "/user/repos"
	if owner != "member" {
		own.api("member", "POST", "/orgs", fmt.Sprintf(`{"username": %q}`, owner), nil)
		path = "/orgs/" + owner + "/repos"
	}
	// Gitea takes no pull request in an empty repository, and learns of a first push only through a queue.
	own.api("member", "POST", path, fmt.Sprintf(`{"name": %q, "private": true, "default_branch": "main", "auto_init": true}`, name), nil)
	own.api("member", "PUT", own.repo+"/collaborators/bot", `{"permission": "write"}`, nil)
	own.api("member", "PUT", own.repo+"/collaborators/stranger", `{"permission": "read"}`, nil)
	own.api("member", "POST", own.repo+"/labels", `{"name": "night", "color": "#000000"}`, nil)
	return own
}

func jsonText(s string) []byte { return ignoringError(json.Marshal(s)) }

func (g *gitea) source() (table, token, remote string) {
	name := strings.TrimPrefix(g.repo, "/repos/")
	remote = strings.Replace(g.url, "://", "://member:"+g.tokens["member"]+"@", 1) + "/" + name + ".git"
	return fmt.Sprintf("kind = 'gitea'\nurl = %q\nrepo = %q", g.url, name), g.tokens["bot"], remote
}

// open has the member put the label on, also for a stranger, who may not.
func (g *gitea) open(author, title, body string) int {
	var issue struct{ Number int }
	g.api(author, "POST", g.repo+"/issues", fmt.Sprintf(`{"title": %s, "body": %s}`, jsonText(title), jsonText(body)), &issue)
	g.api("member", "POST", fmt.Sprintf("%s/issues/%d/labels", g.repo, issue.Number), `{"labels": ["night"]}`, nil)
	return issue.Number
}

func (g *gitea) say(author string, number int, body string) {
	g.api(author, "POST", fmt.Sprintf("%s/issues/%d/comments", g.repo, number), fmt.Sprintf(`{"body": %s}`, jsonText(body)), nil)
}

func (g *gitea) comments(number int) (bodies []string) {
	var all []struct{ Body string }
	g.api("member", "GET", fmt.Sprintf("%s/issues/%d/comments", g.repo, number), "", &all)
	for _, comment := range all {
		bodies = append(bodies, comment.Body)
	}
	return bodies
}

func (g *gitea) pulls() (pulls []pullSeen) {
	var all []struct {
		Number             int
		Title, Body, State string
		Draft              bool
		Head               struct{ Ref string }
	}
	g.api("member", "GET", g.repo+"/pulls?state=all&sort=oldest&limit=50", "", &all)
	for _, p := range all {
		pulls = append(pulls, pullSeen{p.Number, p.Title, p.Body, p.Head.Ref, p.Draft, p.State == "open"})
	}
	slices.SortFunc(pulls, func(a, b pullSeen) int { return a.Number - b.Number })
	return pulls
}

func (g *gitea) merge(pull pullSeen) {
	path := fmt.Sprintf("%s/pulls/%d", g.repo, pull.Number)
	g.api("member", "PATCH", path, fmt.Sprintf(`{"title": %s}`, jsonText(strings.TrimPrefix(pull.Title, "WIP: "))), nil)
	// Gitea tests a pull request in the background before it can be merged.
	g.until("the merge", func() bool { return g.call("member", "POST", path+"/merge", `{"Do": "squash"}`, nil) == http.StatusOK })
}

func (g *gitea) close(number int) {
	g.api("member", "PATCH", fmt.Sprintf("%s/issues/%d", g.repo, number), `{"state": "closed"}`, nil)
}

func (g *gitea) reopen(number int) {
	// Gitea's times are whole seconds.
	time.Sleep(time.Second)
	g.api("member", "PATCH", fmt.Sprintf("%s/issues/%d", g.repo, number), `{"state": "open"}`, nil)
}

func (g *gitea) isOpen(number int) bool {
	var issue struct{ State string }
	g.api("member", "GET", fmt.Sprintf("%s/issues/%d", g.repo, number), "", &issue)
	return issue.State == "open"
}

func TestOutsideGitea(t *testing.T) {
	g := startGitea(t)
	for name, test := range map[string]func(*site){
		"issues come back":      func(s *site) { checkIssuesComeBack(s, g.newRepo(s, "member", "app")) },
		"reviews and pages":     func(s *site) { checkGiteaReviewsAndPages(s, g.newRepo(s, "member", "pages")) },
		"reopened pull request": func(s *site) { checkAReopenedPullRequest(s, g.newRepo(s, "member", "pull")) },
		"reopened issue":        func(s *site) { checkAReopenedIssue(s, g.newRepo(s, "member", "issue")) },
		"rights":                func(s *site) { checkGiteaRights(s, g.newRepo(s, "team", "rights")) },
		"kills while posting":   func(s *site) { checkKillsWhilePosting(s, g.newRepo(s, "member", "kills")) },
		"two hosts":             func(s *site) { checkTwoHostsShareIssues(s, g.newRepo(s, "member", "shared")) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(newSite(t, t.TempDir()))
		})
	}
}

func checkGiteaReviewsAndPages(s *site, g *gitea) {
	s.settings("[night]\ncount = 1\n" + s.join(g))
	for i := range 55 {
		g.open("member", fmt.Sprint("Issue ", i), "do record $LEDGER_HOME/prompt\ndo write a line\ndo succeed")
	}
	if plan := s.plan(); len(plan.Items) != 1 || len(plan.Dropped) != 54 || plan.Items[0].Title != "Issue 0" {
		s.Fatalf("got %+v", plan)
	}
	s.ledger("run")
	pull := s.pullOf(g, 1)
	g.api("member", "POST", fmt.Sprintf("%s/pulls/%d/reviews", g.repo, pull.Number),
		`{"event": "REQUEST_CHANGES", "body": "Not like this", "comments": [{"path": "a", "body": "End it with a newline", "new_position": 1}]}`, nil)
	g.close(pull.Number)
	s.onDay(2)
	s.ledger("run")
	s.has(s.read("prompt"), "The reason: Not like this\n\na: End it with a newline")
}

func checkGiteaRights(s *site, g *gitea) {
	settings := s.join(g)
	g.open("member", "Add a", "do succeed")
	doctor := func(settings, token string, want ...string) {
		s.Helper()
		s.settings(settings)
		s.write("secrets.env", "FORGE_TOKEN="+token)
		s.has(string(ignoringError(s.command("doctor").Output())), want...)
	}
	// In an organization, only an administrator is told who has write access.
	doctor(settings, g.tokens["bot"], "1 issue left out", "has 0 items to run")
	doctor(settings+"authors = ['member']", g.tokens["bot"], "has 1 item to run")
	doctor(settings, g.tokens["member"], "has 1 item to run. The token may comment, push and open pull requests.")
	g.api("member", "PATCH", g.repo, `{"has_pull_requests": false}`, nil)
	doctor(settings, g.tokens["member"], "the token may not open a pull request")
	g.api("member", "PATCH", g.repo, `{"has_pull_requests": true}`, nil)
	doctor(settings, g.newToken("bot", `"read:issue", "read:repository"`), "the token may not comment", "the push to origin", "may not open a pull request")
	doctor(settings, "0123456789abcdef0123456789abcdef01234567", "the token is refused")
	doctor(strings.Replace(settings, "'night'", "'nihgt'", 1), g.tokens["member"], `no label "nihgt"`)
	_, _, remote := g.source()
	if len(g.comments(1))+len(g.pulls()) > 0 || strings.Contains(s.git(s.home, "ls-remote", remote), "nightledger") {
		s.Error("doctor left something on the forge")
	}
	g.api("member", "PATCH", g.repo, `{"name": "renamed"}`, nil)
	doctor(settings, g.tokens["bot"], "has moved", "team/renamed")
}

// checkKillsWhilePosting kills ledger at each write: before the forge has it, after the forge has
// carried it out, and while it is still on its way.
func checkKillsWhilePosting(s *site, g *gitea) {
	var victim atomic.Pointer[os.Process]
	var writes atomic.Int32
	// A late write reaches Gitea after a second. From then on reads wait for it, however slow the machine is.
	var late sync.RWMutex
	forward := httputil.NewSingleHostReverseProxy(ignoringError(url.Parse(g.url)))
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPost || !strings.HasPrefix(r.URL.Path, "/api/") {
			late.RLock()
			defer late.RUnlock()
			forward.ServeHTTP(w, r)
			return
		}
		process := victim.Load()
		if process == nil {
			http.Error(w, "down", http.StatusServiceUnavailable)
			return
		}
		body, _ := io.ReadAll(r.Body)
		r = r.WithContext(context.WithoutCancel(r.Context()))
		r.Body = io.NopCloser(bytes.NewReader(body))
		switch writes.Add(1) % 3 {
		case 0:
			_ = process.Kill()
		case 1:
			forward.ServeHTTP(httptest.NewRecorder(), r)
			_ = process.Kill()
		case 2:
			_ = process.Kill()
			time.Sleep(time.Second)
			late.Lock()
			defer late.Unlock()
			forward.ServeHTTP(httptest.NewRecorder(), r)
		}
	}))
	defer proxy.Close()
	s.settings(s.join(&gitea{site: s, url: proxy.URL, tokens: g.tokens, repo: g.repo}))
	issues := []int{g.open("member", "Add a", "do write a\ndo succeed"), g.open("member", "Fail", "do exit 1"), g.open("member", "Add b", "do write b\ndo succeed")}
	s.has(s.ledger("run"), "3/3 ran", "still owed")
	for done := false; !done && writes.Load() < 20; {
		poster := s.start(nil, "project", "forges")
		victim.Store(poster.Process)
		err := poster.Wait()
		done = err == nil
	}
	s.ledger("verify")
	for _, issue := range issues {
		if said := g.comments(issue); len(said) != 1 {
			s.Errorf("issue %d has %q", issue, said)
		}
	}
	if len(g.pulls()) != 2 || writes.Load() != 7 || len(bodies[events.Posted](s)) != 5 {
		s.Errorf("after %d kills: %+v", writes.Load(), g.pulls())
	}
}

func checkTwoHostsShareIssues(s *site, g *gitea) {
	c := startServers(s.T)
	host := func(name string) (*site, *wire) {
		h, wire := c.host(name, name, "")
		own := fmt.Sprintf("[night]\nagents = ['worker']\n[agents.worker]\ncommand = ['agent', %q]\n%s", name, h.join(g))
		h.write("ledger.toml", h.read("ledger.toml")+own)
		return h, wire
	}
	desk, _ := host("desk")
	laptop, laptopWire := host("laptop")
	for i := 1; i <= 20; i++ {
		body := fmt.Sprintf("do write file-%d\ndo succeed", i)
		if i > 10 {
			body = "as laptop do write $LEDGER_HOME/stuck\nas laptop do hang\nas desk do await " + filepath.Join(laptop.home, "stuck") + "\n" + body
		}
		g.open("member", fmt.Sprint("Issue ", i), body)
	}
	desk.until("the cluster", func() bool { return desk.command("hosts").Run() == nil })
	dying, living := laptop.start(nil, "run"), desk.start(nil, "run")
	laptop.until("the laptop's last item", laptop.exists("stuck"))
	batch, err := os.FindProcess(matching[events.Manifest](laptop.journal("laptop"), nil)[0].Data.(events.Manifest).PID)
	s.must(err)
	s.must(dying.Process.Signal(syscall.SIGSTOP))
	s.must(errors.Join(batch.Kill(), dying.Process.Kill()))
	s.must(living.Wait())
	if v := desk.verdict(); len(g.pulls()) != 19 || v.Code != events.CodeComplete {
		s.Fatalf("%d pull requests after the first night: %s", len(g.pulls()), v.Text())
	}

	// The dead host's claim has lapsed by the next night. Its finished issues stay its own.
	desk.onDay(2)
	desk.ledger("run")
	laptop.onDay(3)
	laptop.ledger("run")
	if len(desk.verdict().Items) != 1 || len(laptop.verdict().Items) != 0 || len(g.pulls()) != 20 {
		s.Errorf("%d pull requests after:\n%s\n%s", len(g.pulls()), desk.verdict().Text(), laptop.verdict().Text())
	}
	for issue := 1; issue <= 20; issue++ {
		if said := g.comments(issue); len(said) != 1 {
			s.Errorf("issue %d has %q", issue, said)
		}
	}

	g.open("member", "One more", "do write more\ndo succeed")
	laptop.write("todo.md", "- its own\n  do succeed")
	laptopWire.cut.Store(true)
	laptop.onDay(4)
	laptop.has(laptop.ledger("run"), "success 1", "did not start in member/shared. This host is cut off from the cluster")
	if len(g.pulls()) != 20 {
		s.Errorf("a host that is cut off made a pull request: %+v", g.pulls())
	}
}

func TestOutsideTheRecipeForTaskwarrior(t *testing.T) {
	s := newSite(t, t.TempDir())
	task := outside(t, "LEDGER_TEST_TASKWARRIOR")
	page, err := os.ReadFile("../../docs/sources.md")
	s.must(err)
	_, recipe, _ := strings.Cut(string(page), "### Taskwarrior")
	_, recipe, _ = strings.Cut(recipe, "```toml\n")
	recipe, _, _ = strings.Cut(recipe, "```")
	s.settings(recipe)
	s.write("taskrc", "")
	s.env = append(s.env, "TASKRC="+filepath.Join(s.home, "taskrc"), "TASKDATA="+s.TempDir(), "PATH="+os.Getenv("PATH")+":"+filepath.Dir(task))
	for _, args := range [][]string{{"add", "Add a", "+night"}, {"1", "annotate", "do succeed"}, {"add", "By day"}, {"add", "Blocked", "+night", "depends:2"}} {
		cmd := exec.CommandContext(t.Context(), task, args...)
		cmd.Env = s.env
		s.must(cmd.Run())
	}
	s.has(s.ledger("run"), "1/1 ran (success 1", "Add a")
}
