//go:build outside && linux

package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"nightledger.example/ledger/events"
)

// openAsPhone starts `ledger web --decide`, opens it at 360 px under a name, and returns its address.
func (s *site) openAsPhone(b tab) string {
	printed := strings.Replace(s.serve("--decide", "--allow-host", phoneHost), "127.0.0.1", phoneHost, 1)
	b.do(chromedp.EmulateViewport(360, 740), chromedp.Navigate(printed))
	address, _, _ := strings.Cut(printed, "?")
	return address
}

func (b tab) seeOutcome(role, text string) {
	b.Helper()
	b.see(fmt.Sprintf(`document.querySelector("#outcome[role=%s]").innerText.includes(%q)`, role, text))
}

func TestOutsideChromiumTakesEachDecisionByKeyboard(t *testing.T) {
	s, b := newRepoSite(t, "check = 'inspect lacks broken'", map[string]string{"notes": "one"}), browser(t)
	s.write("todo.md", reviewTodo+"- "+markup+"\n  do write locked "+markup+strings.Repeat("x", 200)+"\n  do write c gamma\n  do succeed\n- Add d\n  do write d 1\n  do succeed\n- Add e\n  do write e 1\n  do succeed")
	s.ledger("run")
	card := func(title string) string { return "#work-" + s.attemptOf(title) + " " }
	a, second, notes := card("Add a"), card("Add b"), card("Edit the notes")
	address := s.openAsPhone(b)
	b.fitsAPhone(address, address+"review", address+"night/2026-01-01", address+"diff/2026-01-01/"+s.attemptOf("Add a"))

	b.do(chromedp.Navigate(address + "?lang=en"))
	b.press("main > :first-child a", kb.Enter)
	b.see(`location.pathname == "/review" && [...document.querySelectorAll(".fold[open] summary code")].map((name) => name.innerText).join() == "locked"`)
	b.press(a+".fold summary", kb.Enter)
	b.see(`document.querySelector("` + a + `.lines .added").checkVisibility()`)
	stale := b.another()
	stale.do(chromedp.Navigate(address + "review"))

	stale.press(a+".primary", kb.Enter)
	stale.seeOutcome("status", `accepted "Add a" as`)
	b.press("article[id^=question] textarea", "Bl")
	b.press(a+".primary", kb.Enter)
	b.seeOutcome("status", `"Add a" is accepted already`)
	b.see(`document.querySelector("article[id^=question] textarea").value == "Bl"`)
	if content, _ := os.ReadFile(filepath.Join(s.home, "app", "a")); string(content) != "alpha" || s.inApp("log", "--format=%s") != "Add a\nby hand" {
		t.Errorf("the checkout has %q, and:\n%s", content, s.inApp("log"))
	}

	b.press(second+".reject summary", kb.Enter+kb.Tab+"Use tabs"+kb.Tab+kb.Enter)
	b.seeOutcome("status", "its next run gets the reason: Use tabs")
	stale.press(second+".primary", kb.Enter)
	stale.seeOutcome("alert", `"Add b" is rejected already`)

	b.press("article[id^=question] textarea", kb.End+"ue"+kb.Tab+kb.Enter)
	b.seeOutcome("status", `The next run of "Paint it" gets it`)
	stale.press("article[id^=question] textarea", "Red"+kb.Tab+kb.Enter)
	stale.seeOutcome("alert", "answered already")
	stale.seeOutcome("alert", "Red")

	s.write("app/notes", "mine")
	s.commitApp()
	head := s.inApp("rev-parse", "HEAD")
	b.press(notes+".primary", kb.Enter)
	b.seeOutcome("alert", "conflicts with main in notes")
	if s.inApp("rev-parse", "HEAD") != head || s.inApp("status", "--porcelain") != "" {
		t.Error("a refusal changed the repository")
	}
	// The refusal leads back to the item, whose reject form is open.
	b.press("#outcome a", kb.Enter)
	b.see(`location.search == "?page=1" && document.querySelector("` + notes + `").matches(":target")`)
	b.press(notes+".danger", kb.Enter)
	b.seeOutcome("status", "it does not run again until its text changes")

	b.press(".all button", kb.Enter)
	b.seeOutcome("status", "it is flagged")
	b.see(`document.querySelectorAll("article").length == 1 && !document.querySelector("img") && document.title.startsWith("Review")`)
	var got []string
	for _, d := range bodies[events.Reviewed](s) {
		got = append(got, fmt.Sprint(d.Title, ":", d.Decision, ":", d.Why))
	}
	if answers := bodies[events.Answer](s); strings.Join(got, ",") != "Add a:accepted:,Add b:rejected:Use tabs,Edit the notes:rejected:,Add d:accepted:,Add e:accepted:" || len(answers) != 1 || answers[0].Text != "Blue" {
		t.Errorf("got %q and %+v", got, answers)
	}
}

func TestOutsideChromiumDecidesOnProposals(t *testing.T) {
	s, b := newSite(t, t.TempDir()), browser(t)
	s.propose("Keep", "--body", markup)
	s.propose("Drop")
	address := s.openAsPhone(b)
	b.fitsAPhone(address + "review")
	b.do(chromedp.Navigate(address + "review?lang=en"))
	b.press(`button[aria-label="Accept: Keep"]`, kb.Enter)
	b.seeOutcome("status", "Keep")
	b.press(`button[aria-label="Reject: Drop"]`, kb.Enter)
	b.seeOutcome("status", "Drop")
	if approved, removed := bodies[events.Approved](s), bodies[events.Removed](s); len(approved) != 1 || approved[0].Title != "Keep" || len(removed) != 1 {
		t.Errorf("got %+v and %+v", approved, removed)
	}
}

func TestOutsideChromiumMayLeaveWhileAnAcceptRunsItsCheck(t *testing.T) {
	s, b := newRepoSite(t, "check = 'agent < \"$LEDGER_HOME/check\"'", nil), browser(t)
	s.write("check", "")
	s.write("todo.md", "- Add a\n  do write a alpha\n  do succeed")
	s.ledger("run")
	s.write("check", "do await "+filepath.Join(s.home, "go"))
	address := s.openAsPhone(b)
	b.do(chromedp.Navigate(address + "review"))
	b.press(".primary", kb.Enter)
	b.see(`document.querySelector("main").innerText.includes("Checking the result")`)
	waiting, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string]("location.href"))
	b.do(chromedp.Navigate("about:blank"), chromedp.Navigate(waiting))
	b.see(`document.querySelector("main").innerText.includes("Checking the result")`)
	s.write("go", "")
	b.seeOutcome("status", `accepted "Add a" as`)
}

func TestOutsideChromiumSendsNoDecisionForAnotherOrigin(t *testing.T) {
	s, b := newRepoSite(t, "", nil), browser(t, "status of 403")
	s.write("todo.md", "- Add a\n  do write a alpha\n  do succeed")
	s.ledger("run")
	address := s.openAsPhone(b)
	form := `<link rel="icon" href="data:,"><form method="post" action="` + address + `review/accept"><input name="id" value="` + s.attemptOf("Add a") + `"></form>`
	// Another port of the same host is the same site, so the browser sends the cookie.
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, "<!doctype html>"+form) }))
	defer other.Close()
	b.do(chromedp.Navigate(strings.Replace(other.URL, "127.0.0.1", phoneHost, 1)))
	b.press("input", kb.Enter)
	b.see(`document.body.innerText.includes("came from another site")`)
	if decisions := bodies[events.Reviewed](s); len(decisions) > 0 {
		t.Errorf("got %+v", decisions)
	}
}

func TestOutsideChromiumSkipsOneOfSeveralRunningItems(t *testing.T) {
	s, b := newRepoSite(t, "parallel = 2", nil), browser(t)
	s.write("todo.md", "- stuck\n  do write half done\n  do say thinking hard\n  do hang\n- steady\n  do write b 1\n  do await "+filepath.Join(s.home, "go")+"\n  do succeed")
	run := s.start(nil, "run")
	s.until("both items", func() bool { return len(bodies[events.Spawn](s)) == 2 })
	address := s.openAsPhone(b)
	b.fitsAPhone(address + "tonight")
	b.do(chromedp.Navigate(address + "tonight?lang=en"))
	b.see(`document.querySelector("#connection.open") && document.querySelectorAll(".now .card").length == 2 && document.querySelector(".now").innerText.includes("thinking hard")`)
	b.press(`button[aria-label="Skip: stuck"]`, kb.Enter)
	b.seeOutcome("status", `Ending "stuck"`)
	b.see(`[...document.querySelectorAll(".now .card a")].map((title) => title.innerText).join() == "steady"`)
	s.write("go", "")
	s.must(run.Wait())
	b.see(`!document.querySelector(".now") && !document.querySelector("details.item[open]")`)
	if items := s.verdict().Items; items[0].Reason != events.ReasonSkipped || items[0].Branch.Files != 1 || items[1].Status != events.StatusSuccess {
		t.Errorf("got %+v", items)
	}
}

func TestOutsideChromiumOpensALongDiffInParts(t *testing.T) {
	s, b := longDiffSite(t), browser(t)
	b.do(chromedp.Navigate(s.openAsPhone(b) + "review"))
	b.see(`document.querySelectorAll(".fold[open] .lines > div").length == 500 && (window.kept = true)`)
	b.press(".fold[open] .more", kb.Enter)
	b.see(`window.kept && document.querySelectorAll(".fold[open] .lines > div").length == 1000 && document.querySelector(".fold[open] .more").innerText.includes("3 of 101")`)
	// A long file without a flag has no lines until it is opened.
	b.see(`!document.querySelector(".fold:nth-child(2) .lines")`)
	b.press(".fold:nth-child(2) summary", kb.Enter)
	b.see(`window.kept && document.querySelectorAll(".fold:nth-child(2) .lines > div").length == 500 && document.documentElement.scrollWidth <= 360`)
}

func TestOutsideChromiumAddsAndTakesBackItems(t *testing.T) {
	s, b := newSite(t, t.TempDir()), browser(t)
	address := s.openAsPhone(b)
	b.do(chromedp.Navigate(address + "queue?lang=en"))
	b.press("input[name=title]", "First"+kb.Enter)
	b.seeOutcome("status", `Added "First" as`)

	b.press("input[name=title]", "Second"+kb.Tab+markup+kb.Tab+"inspect has b"+kb.Tab+kb.Tab+"Fist"+kb.Enter)
	b.seeOutcome("alert", `starts with "Fist"`)
	b.press("input[name=after]", kb.End+strings.Repeat(kb.Backspace, 2)+"rst"+kb.Enter)
	b.seeOutcome("status", `Added "Second" as`)
	b.see(`document.querySelectorAll("article").length == 2 && !document.querySelector("img")`)
	added := bodies[events.Added](s)
	if len(added) != 2 || added[1].Body != markup || added[1].Check != "inspect has b" || len(added[1].After) != 1 || added[1].After[0].ID != added[0].Item {
		t.Fatalf("a refused form lost what was typed: %+v", added)
	}
	b.fitsAPhone(address + "queue")

	b.do(chromedp.Navigate(address + "queue?lang=en"))
	stale := b.another()
	stale.do(chromedp.Navigate(address + "queue"))
	stale.press(`button[aria-label="Take back: Second"]`, kb.Enter)
	stale.seeOutcome("status", "Second")
	b.press(`button[aria-label="Take back: Second"]`, kb.Enter)
	b.seeOutcome("alert", "no longer queued")
	if removed := bodies[events.Removed](s); len(removed) != 1 || removed[0].Item != added[1].Item {
		t.Errorf("got %+v", removed)
	}
}
