package main

import (
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"nightledger.example/ledger/events"
)

const chainTodo = "- Add a\n  if a do write more 1\n  do write a alpha\n  do succeed\n- Add b\n  after: Add a\n  do write b beta\n  do succeed\n"

// form returns the hidden fields of the last form on the review page that is posted to a path.
func (d decider) form(path string) url.Values {
	forms, fields := regexp.MustCompile(`action="`+path+`["?].*?<button`).FindAllString(d.get("/review"), -1), url.Values{}
	for _, field := range regexp.MustCompile(`name="(\w+)" value="(.*?)"`).FindAllStringSubmatch(forms[len(forms)-1], -1) {
		fields.Add(field[1], field[2])
	}
	return fields
}

func (d decider) submit(path string, fields url.Values) string {
	return d.outcome(d.post(path, fields))
}

func TestAnOldPageAcceptsOnlyItsWorkOntoItsBranch(t *testing.T) {
	t.Parallel()
	for _, settings := range []string{"", "land = true"} {
		s := newRepoSite(t, settings, nil)
		s.write("todo.md", chainTodo)
		s.ledger("run")
		d, paths := s.serveDecisions(), []string{"/review/accept", "/review/accept-all"}
		old := []url.Values{d.form(paths[0]), d.form(paths[1])}
		s.inApp("switch", "-qc", "release")
		for i, path := range paths {
			s.shows(d.submit(path, old[i]), "has release checked out now")
		}
		s.inApp("switch", "-q", "main")
		s.ledger("run", "--only", "Add a")
		for i, path := range paths {
			s.shows(d.submit(path, old[i]), `new work of "Add a" has come since`)
		}
		if len(bodies[events.Reviewed](s)) > 0 || s.inApp("log", "--format=%s", "main", "release") != "by hand" {
			t.Fatalf("%q: a refusal changed something", settings)
		}
		s.shows(d.submit(paths[0], d.form(paths[0])), `accepted "Add a"`, "!✕")
	}
}

func TestACardSaysWhatKeepsItsWorkFromAnAccept(t *testing.T) {
	t.Parallel()
	s := newRepoSite(t, "land = true", nil)
	s.write("todo.md", strings.Replace(chainTodo, "write a", "write locked", 1)+"- Add c\n  after: Add b\n  do write c 1\n  do succeed")
	s.ledger("run")
	d := s.serveDecisions()
	s.shows(d.get("/review"), `Comes after "Add a", which is flagged; accept that first "Add b"`, "!accepted with it")
	s.ledger("accept", "Add a")
	s.shows(d.get("/review"), `Comes after "Add b", which is accepted with it`)

	s.must(os.Rename(filepath.Join(s.home, "app"), filepath.Join(s.home, "moved")))
	s.shows(d.get("/review"), "is no longer a git repository; move it back", "!no longer has")
}

func TestWorkOnTopOfRejectedWorkNamesIt(t *testing.T) {
	t.Parallel()
	s := newRepoSite(t, "land = true", nil)
	s.write("todo.md", "- Add a\n  if a do write more 1\n  do write a 1\n  do succeed\n- Add b\n  do write b 1\n  do succeed\n- Edit b\n  do write b 2\n  do succeed")
	s.ledger("run")
	d, first := s.serveDecisions(), s.attemptOf("Add a")
	s.ledger("run", "--only", "Add a")
	s.shows(d.get("/review"), "an earlier run of this item, which is accepted with it")
	s.shows(d.decide("/review/reject", first, ""), `A later run of "Add a" builds on it`)
	s.shows(d.get("/review"), "an earlier run of this item, which was rejected")
	s.shows(d.decide("/review/accept", s.attemptOf("Add a"), ""), "builds on an earlier run of the item, which was rejected")
	s.ledger("reject", "Add b")
	s.shows(d.decide("/review/accept", s.attemptOf("Edit b"), ""), `builds on "Add b", which was rejected`)
	s.ledger("run", "--only", "Add a")
	s.shows(d.submit("/review/accept", d.form("/review/accept")), `accepted "Add a"`, "!✕")
}

func TestARefusalHandsBackWhatWasTyped(t *testing.T) {
	t.Parallel()
	s := newRepoSite(t, "", nil)
	s.write("todo.md", reviewTodo)
	s.ledger("run")
	d := s.serveDecisions()
	a, b, question := s.attemptOf("Add a"), s.attemptOf("Add b"), d.questionKey()
	s.ledger("accept", "Add a")
	s.ledger("reject", "Add b")
	s.ledger("answer", "Paint it", "Blue")
	s.shows(d.decide("/review/reject", a, markup), "accepted already", markup)
	s.shows(d.decide("/review/reject", b, markup), "rejected already", markup)
	s.shows(d.decide("/review/answer", question, markup), "answered already", markup)

	code, _, page := s.send("POST", d.address+"/review/answer", url.Values{"text": {markup}}.Encode(), "Content-Type", formType, "Accept", "text/html")
	s.shows(page, markup)
	if code != http.StatusUnauthorized || !strings.Contains(page, `<form action="/review">`) {
		t.Errorf("got %d:\n%s", code, page)
	}
}

func TestNoViewAsksAQuestionThatIsAnswered(t *testing.T) {
	t.Parallel()
	// The answer is recorded in the question's night, or in the next.
	for _, at := range []string{"2026-01-01 03:00", "2026-01-01 10:00"} {
		s := newSite(t, t.TempDir())
		s.write("todo.md", "- Paint it\n  do result {\"completed\": false, \"question\": \"Which colour?\"}")
		s.ledger("run")
		s.setClock(at)
		s.ledger("answer", "Paint it", "Blue")
		address := s.serve()
		for _, view := range []string{s.ledger("status"), s.html(address), s.html(address + "night/2026-01-01")} {
			s.shows(view, "Which colour? — you answered: Blue", "!ledger answer")
		}
		s.shows(s.ledger("report", "-o", "-"), "question answered", "Your answer Blue")
		s.shows(s.ledger("replay"), "ledger answer")
		s.ledger("run")
		s.shows(s.ledger("status"), "ledger answer", "!you answered")
	}
}

func TestWhatFailsAfterTheMorningShowsAtOnce(t *testing.T) {
	t.Parallel()
	s := newSite(t, t.TempDir())
	s.goodNight()
	s.setClock("2026-01-01 10:00")
	address := s.serve()
	s.ledger("exec", "--id", "fine", "--", "inspect", "lacks", "nothing")
	s.shows(s.ledger("status")+s.html(address), "!since the last verdict")
	_ = s.command("exec", "--id", "backup", "--", "inspect", "has", "nothing").Run()
	s.agreesWithStatus(address, events.CodeComplete)
	for _, view := range []string{s.ledger("status"), s.html(address)} {
		s.shows(view, "has failed since the last verdict", "The job backup failed", "!The job fine")
	}
	s.shows(s.ledger("status", "--json"), `"failed_since": [ "The job backup failed`)
}

func TestTheFiguresOfTheMorningInventNoCostAndNoNight(t *testing.T) {
	t.Parallel()
	s := newRepoSite(t, "", nil)
	s.write("todo.md", chainTodo)
	s.ledger("run")
	s.setClock("2026-01-01 10:00")
	s.ledger("accept", "Add a")
	address := s.serve()
	s.shows(s.html(address+"metrics"), `decision="accepted"} 1`, "!cost_per_accepted_usd")
	s.shows(s.html(address+"trends"), "2025-12-03 2026-01-01", "!2026-01-02")
	s.ledger("run", "--only", "Add b")
	s.shows(s.html(address+"trends"), "It has a column of its own, under the coming night of 2026-01-02", "2026-01-02 (so far)")
}
