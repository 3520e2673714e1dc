package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode/utf8"
)

const forgeToken = "forge-5f1c9a77e2d04b31"

// mockForge answers as GitHub or GitLab documents it, about the repository owner/app. Its git
// repository is a real one. The users whose names begin with "member" have write access.
type mockForge struct {
	*site
	*httptest.Server
	kind, bare string

	mu       sync.Mutex
	threads  []*thread
	requests []string
	// now is the forge's clock. Each change moves it on.
	now time.Time
	// fault, if set, may answer a request in place of the forge.
	fault func(http.ResponseWriter, *http.Request) (answered bool)
}

// thread is an issue, or with Head a pull request. Its number is its place, from 1.
type thread struct {
	pullSeen
	author, label   string
	merged          bool
	said            []mockComment
	reopened        []time.Time
	updated, closed time.Time
}

type mockComment struct {
	author, body string
	at           time.Time
}

func (f *mockForge) touch(t *thread) time.Time {
	f.now = f.now.Add(time.Second)
	t.updated = f.now
	return f.now
}

// onDay sets the forge's clock to some hours before the run of a day.
func (f *mockForge) onDay(day int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.now = time.Date(2026, 1, day-1, 9, 0, 0, 0, time.UTC)
}

// mockUser and mockThread have the fields of both forges. A reply sets those of one.
type mockUser struct {
	ID          int    `json:"id"`
	Login       string `json:"login,omitempty"`
	Username    string `json:"username,omitempty"`
	AccessLevel int    `json:"access_level,omitempty"`
	Permissions *struct {
		Push bool `json:"push"`
	} `json:"permissions,omitempty"`
}

type mockThread struct {
	ID          int       `json:"id,omitempty"`
	Event       string    `json:"event,omitempty"`
	CreatedAt   time.Time `json:"created_at,omitzero"`
	UpdatedAt   time.Time `json:"updated_at,omitzero"`
	ClosedAt    time.Time `json:"closed_at,omitzero"`
	MergedAt    time.Time `json:"merged_at,omitzero"`
	Number      int       `json:"number,omitempty"`
	IID         int       `json:"iid,omitempty"`
	Title       string    `json:"title,omitempty"`
	Body        string    `json:"body,omitempty"`
	Description string    `json:"description,omitempty"`
	State       string    `json:"state,omitempty"`
	StateEvent  string    `json:"state_event,omitempty"`
	HTMLURL     string    `json:"html_url,omitempty"`
	WebURL      string    `json:"web_url,omitempty"`
	User        *mockUser `json:"user,omitempty"`
	Author      *mockUser `json:"author,omitempty"`
	// Labels are objects on GitHub, and names on GitLab.
	Labels       json.RawMessage `json:"labels,omitempty"`
	PullRequest  *struct{}       `json:"pull_request,omitempty"`
	Merged       bool            `json:"merged,omitempty"`
	Draft        bool            `json:"draft,omitempty"`
	System       bool            `json:"system,omitempty"`
	Internal     bool            `json:"internal,omitempty"`
	Head         string          `json:"head,omitempty"`
	SourceBranch string          `json:"source_branch,omitempty"`
}

func newMockForge(s *site, kind string) *mockForge {
	f := &mockForge{site: s, kind: kind, bare: filepath.Join(s.TempDir(), "app.git")}
	s.git("", "init", "-q", "--bare", "-b", "main", f.bare)
	f.Server = httptest.NewServer(f)
	s.Cleanup(f.Close)
	return f
}

func (f *mockForge) user(name string) *mockUser {
	// The number at the end of a name makes the ID, and a member's is even.
	number, _ := strconv.Atoi(strings.TrimLeft(name, "abcdefghijklmnopqrstuvwxyz"))
	u := &mockUser{ID: 2*number + 3, Login: name}
	if strings.HasPrefix(name, "member") {
		u.ID--
	}
	if f.kind == "gitlab" {
		u.Login, u.Username = "", name
	}
	return u
}

func (f *mockForge) render(t *thread) mockThread {
	url := fmt.Sprintf("%s/owner/app/%d", f.URL, t.Number)
	if f.kind == "gitlab" {
		state := map[bool]string{true: "opened", false: "closed"}[t.Open]
		rendered := mockThread{
			UpdatedAt: t.updated, ClosedAt: t.closed, IID: t.Number, Title: t.Title, Description: t.Body, State: state, WebURL: url,
			Author: f.user(t.author), Labels: fmt.Appendf(nil, "[%q]", t.label),
		}
		if t.merged {
			rendered.State, rendered.MergedAt, rendered.ClosedAt = "merged", t.closed, time.Time{}
		}
		return rendered
	}
	rendered := mockThread{
		Number: t.Number, Title: t.Title, Body: t.Body, State: map[bool]string{true: "open", false: "closed"}[t.Open], HTMLURL: url,
		User: f.user(t.author), Labels: fmt.Appendf(nil, `[{"name": %q}]`, t.label), Merged: t.merged, UpdatedAt: t.updated, ClosedAt: t.closed,
	}
	if t.Head != "" {
		rendered.PullRequest = &struct{}{}
	}
	return rendered
}

// sendPage sends one page of a list, with the forge's headers. GitHub's link is to another host, and has a cursor.
func sendPage[T any](f *mockForge, w http.ResponseWriter, r *http.Request, all []T) {
	size, _ := strconv.Atoi(r.FormValue("per_page"))
	size = min(max(size, 20), 100)
	from, _ := strconv.Atoi(r.FormValue("after"))
	if page, _ := strconv.Atoi(r.FormValue("page")); f.kind == "gitlab" {
		from = size * (max(page, 1) - 1)
		w.Header().Set("X-Total", strconv.Itoa(len(all)))
	}
	if to := from + size; to < len(all) && f.kind == "gitlab" {
		w.Header().Set("X-Next-Page", strconv.Itoa(to/size+1))
	} else if to < len(all) {
		w.Header().Set("Link", fmt.Sprintf(`<http://elsewhere.invalid/repositories/1/issues?per_page=%d&after=%d>; rel="next"`, size, to))
	}
	_ = json.NewEncoder(w).Encode(append([]T{}, all[min(from, len(all)):min(from+size, len(all))]...))
}

func (f *mockForge) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	f.mu.Lock()
	f.requests = append(f.requests, r.Method+" "+r.URL.EscapedPath())
	fault := f.fault
	f.mu.Unlock()
	if fault != nil && fault(w, r) {
		return
	}
	f.serve(w, r)
}

func (f *mockForge) serve(w http.ResponseWriter, r *http.Request) {
	f.mu.Lock()
	defer f.mu.Unlock()
	root, token := "/repos/owner/app", strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
	if f.kind == "gitlab" {
		root, token = "/api/v4/projects/owner%2Fapp", r.Header.Get("PRIVATE-TOKEN")
	}
	path, found := strings.CutPrefix(r.URL.EscapedPath(), root)
	if token != forgeToken {
		http.Error(w, `{"message": "Bad credentials"}`, http.StatusUnauthorized)
		return
	}
	// Each forge has its own names.
	names := map[string][]string{"github": {"pulls", "comments", "events"}, "gitlab": {"merge_requests", "notes", "resource_state_events"}}[f.kind]
	parts := append(strings.Split(strings.TrimPrefix(path, "/"), "/"), "", "")
	number, _ := strconv.Atoi(parts[1])
	var sent mockThread
	_ = json.NewDecoder(r.Body).Decode(&sent)
	reply := json.NewEncoder(w)
	switch what := parts[0]; {
	case !found:
	case path == "":
		_, _ = fmt.Fprint(w, `{"id": 1, "default_branch": "main", "permissions": {"push": true, "project_access": {"access_level": 30}, "group_access": null}}`)
		return
	case f.kind == "github" && path == "/labels/night":
		_, _ = fmt.Fprint(w, `{"name": "night"}`)
		return
	case f.kind == "gitlab" && path == "/labels":
		_, _ = fmt.Fprint(w, `[{"name": "nightly"}, {"name": "night"}]`)
		return
	case f.kind == "github" && what == "collaborators" && parts[2] == "permission":
		_, _ = fmt.Fprintf(w, `{"permission": %q}`, map[bool]string{true: "write", false: "read"}[strings.HasPrefix(parts[1], "member")])
		return
	case f.kind == "gitlab" && what == "members" && parts[2] != "":
		if id, _ := strconv.Atoi(parts[2]); id%2 == 0 {
			_ = reply.Encode(mockUser{ID: id, AccessLevel: 30})
			return
		}
	case f.kind == "github" && path == "/collaborators", f.kind == "gitlab" && path == "/members/all":
		sendPage(f, w, r, f.members())
		return
	case r.Method == http.MethodGet && (path == "/issues" || path == "/"+names[0]):
		sendPage(f, w, r, f.search(what, r))
		return
	case r.Method == http.MethodPost && utf8.RuneCountInString(sent.Title) > 255:
		http.Error(w, `{"message": "the title is too long"}`, http.StatusUnprocessableEntity)
		return
	case r.Method == http.MethodPost && path == "/"+names[0] && sent.Head+sent.SourceBranch == "":
		http.Error(w, `{"message": "Validation Failed"}`, http.StatusUnprocessableEntity)
		return
	case r.Method == http.MethodPost && path == "/"+names[0]:
		t := f.add("member", sent.Title, sent.Body+sent.Description)
		t.Head, t.Draft = sent.Head+sent.SourceBranch, sent.Draft || f.kind == "gitlab" && strings.HasPrefix(sent.Title, "Draft:")
		_ = reply.Encode(f.render(t))
		return
	case number < 1 || number > len(f.threads) || what != "issues" && what != names[0]:
	case parts[2] == "":
		t := f.threads[number-1]
		t.Open = t.Open && sent.State != "closed" && sent.StateEvent != "close"
		_ = reply.Encode(f.render(t))
		return
	case f.kind == "github" && what == "pulls":
		_, _ = fmt.Fprint(w, `[{"id": 1, "state": "PENDING", "body": "not submitted", "user": {"login": "member"}}]`)
		return
	case parts[2] == names[1] && r.Method == http.MethodPost:
		t := f.threads[number-1]
		t.said = append(t.said, mockComment{"member", sent.Body, f.touch(t)})
		sent.ID = len(t.said)
		w.WriteHeader(http.StatusCreated)
		_ = reply.Encode(sent)
		return
	case parts[2] == names[2]:
		var history []mockThread
		for _, at := range f.threads[number-1].reopened {
			if f.kind == "gitlab" {
				history = append(history, mockThread{State: "closed", CreatedAt: at}, mockThread{State: "reopened", CreatedAt: at})
			} else {
				history = append(history, mockThread{Event: "closed", CreatedAt: at}, mockThread{Event: "reopened", CreatedAt: at})
			}
		}
		sendPage(f, w, r, history)
		return
	case parts[2] == names[1]:
		sendPage(f, w, r, f.notes(f.threads[number-1]))
		return
	}
	http.Error(w, `{"message": "Not Found"}`, http.StatusNotFound)
}

func (f *mockForge) members() (users []*mockUser) {
	for _, name := range []string{"member", "member1", "member2", "stranger1"} {
		u, writes := f.user(name), name != "stranger1"
		if f.kind == "gitlab" {
			u.AccessLevel = map[bool]int{true: 30, false: 20}[writes]
		} else {
			u.Permissions = &struct {
				Push bool `json:"push"`
			}{writes}
		}
		users = append(users, u)
	}
	return users
}

func (f *mockForge) search(what string, r *http.Request) (found []mockThread) {
	head := strings.TrimPrefix(r.FormValue("head"), "owner:") + r.FormValue("source_branch")
	for _, t := range f.threads {
		// GitHub lists pull requests among the issues.
		isIssue := t.Open && (t.label == r.FormValue("labels") || t.label == "night" && !r.Form.Has("labels")) && (t.Head == "" || f.kind == "github")
		if what == "issues" && isIssue || what != "issues" && t.Head == head {
			found = append(found, f.render(t))
		}
	}
	return found
}

func (f *mockForge) notes(t *thread) (notes []mockThread) {
	for i, said := range t.said {
		if f.kind == "gitlab" {
			notes = append(notes, mockThread{ID: 3*i + 1, CreatedAt: said.at, Body: said.body, Author: f.user(said.author)},
				mockThread{ID: 3*i + 2, Body: "not submitted", Author: f.user("member"), System: true},
				mockThread{ID: 3*i + 3, Body: "not submitted", Author: f.user("member"), Internal: true})
		} else {
			notes = append(notes, mockThread{ID: i + 1, CreatedAt: said.at, Body: said.body, User: f.user(said.author)})
		}
	}
	return notes
}

func (f *mockForge) add(author, title, body string) *thread {
	t := &thread{pullSeen: pullSeen{Number: len(f.threads) + 1, Title: title, Body: body, Open: true}, author: author, label: "night"}
	f.threads = append(f.threads, t)
	return t
}

func (f *mockForge) setFault(fault func(http.ResponseWriter, *http.Request) bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.fault, f.requests = fault, nil
}

func (f *mockForge) requested() []string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.requests)
}

func (f *mockForge) source() (table, token, remote string) {
	return fmt.Sprintf("kind = %q\nurl = %q\nrepo = 'owner/app'", f.kind, f.URL), forgeToken, f.bare
}

func (f *mockForge) open(author, title, body string) int {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.add(author, title, body).Number
}

func (f *mockForge) say(author string, number int, body string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.threads[number-1].said = append(f.threads[number-1].said, mockComment{author, body, f.touch(f.threads[number-1])})
}

func (f *mockForge) comments(number int) (bodies []string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, said := range f.threads[number-1].said {
		bodies = append(bodies, said.body)
	}
	return bodies
}

func (f *mockForge) pulls() (pulls []pullSeen) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, t := range f.threads {
		if t.Head != "" {
			pulls = append(pulls, t.pullSeen)
		}
	}
	return pulls
}

// merge makes a fast-forward, and closes the issue that the body names first.
func (f *mockForge) merge(pull pullSeen) {
	f.git(f.bare, "update-ref", "refs/heads/main", pull.Head)
	var issue int
	_, _ = fmt.Sscanf(pull.Body, "Closes #%d", &issue)
	f.close(issue)
	f.close(pull.Number)
	f.mu.Lock()
	defer f.mu.Unlock()
	f.threads[pull.Number-1].merged = true
}

func (f *mockForge) close(number int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	t := f.threads[number-1]
	t.Open, t.closed = false, f.touch(t)
}

func (f *mockForge) reopen(number int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	t := f.threads[number-1]
	t.Open, t.reopened = true, append(t.reopened, f.touch(t))
}

func (f *mockForge) isOpen(number int) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.threads[number-1].Open
}

// git runs git as a user would, and returns its output.
func (s *site) git(dir string, args ...string) string {
	s.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		s.Skip("it needs git")
	}
	cmd := exec.CommandContext(s.Context(), "git", append([]string{"-c", "user.name=u", "-c", "user.email=u@example.com"}, args...)...)
	cmd.Dir, cmd.Env = dir, append(slices.Clip(s.env), "GIT_CONFIG_NOSYSTEM=1")
	out, err := cmd.CombinedOutput()
	if err != nil {
		s.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}
