//go:build outside

package main

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// browser returns a tab of a new Chromium. Anything on its console fails the test.
func browser(t *testing.T) context.Context {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(outside(t, "LEDGER_TEST_CHROMIUM")),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	ctx, expire := context.WithTimeout(context.Background(), 3*time.Minute)
	ctx, quit := chromedp.NewExecAllocator(ctx, options...)
	tab, closeTab := chromedp.NewContext(ctx)
	console, read := chromedp.Console(tab), make(chan struct{})
	go func() {
		defer close(read)
		for message, err := range console {
			if err != nil {
				return
			}
			t.Errorf("on the console: %s", message)
		}
	}()
	t.Cleanup(func() { closeTab(); quit(); expire(); <-read })
	return tab
}

func TestOutsideChromiumOpensANightAndSeesAnEventArrive(t *testing.T) {
	s, tab := newSite(t, t.TempDir()), browser(t)
	do := func(steps ...chromedp.Action[chromedp.Void]) { t.Helper(); s.must(chromedp.Do(tab, steps...)) }
	see := func(condition string) {
		t.Helper()
		if _, err := chromedp.Run(tab, chromedp.Poll[bool]("Boolean("+condition+")", chromedp.WithPollingInterval(20*time.Millisecond), chromedp.WithPollingTimeout(10*time.Second))); err != nil {
			page, _ := chromedp.Run(tab, chromedp.Evaluate[string](`location.href + ", " + document.documentElement.scrollWidth + " px wide"`))
			t.Fatalf("never saw %s in %s: %v", condition, page, err)
		}
	}
	s.write("todo.md", "- "+markup+"\n  do say "+markup+strings.Repeat("\n  do say more", 50)+"\n  do exit 3\n- two\n  do write waiting\n  do await go\n  do succeed")
	run := s.start(nil, "run")
	s.until("the second item", s.exists("waiting"))
	address := s.serve()

	// The wait is shorter than the server's periodic refresh, so only the event can bring the change.
	do(chromedp.Navigate(address + "tonight"))
	see(`document.querySelector("#connection.open") && document.querySelector(".badge.running") && (window.kept = true)`)
	see(`(document.querySelector(".stream").scrollTop = -100)`)
	s.ledger("emit", "arrived live")
	see(`window.kept && document.querySelector("main").innerText.includes("arrived live") && document.querySelector(".stream").scrollTop == -100`)
	see(`!getSelection().selectAllChildren(document.querySelector("h1"))`)
	s.ledger("emit", "held back")
	see(`document.querySelector("#connection.paused") && !getSelection().removeAllRanges()`)
	see(`document.querySelector("#connection.open") && document.querySelector("main").innerText.includes("held back")`)
	s.write("go", "")
	s.must(run.Wait())
	see(`window.kept && document.querySelector("h1").innerText.includes("2/2 ran (success 1")`)

	// From the calendar to the night, and into an item, by keyboard.
	do(chromedp.Navigate(address), chromedp.Focus(`.calendar a[href="/night/2026-01-01"]`), chromedp.KeyEvent(kb.Enter), chromedp.WaitVisible("svg.timeline"))
	do(chromedp.Focus("details.item:not([open]) summary"), chromedp.KeyEvent(kb.Enter))
	see(`document.querySelectorAll("details.item[open]").length == 2 && document.querySelectorAll("svg.timeline rect").length == 2`)

	report := filepath.Join(t.TempDir(), "night.html")
	s.ledger("report", "-o", report)
	do(chromedp.EmulateViewport(360, 740))
	for _, page := range []string{address, address + "night/2026-01-01", address + "tonight", address + "schedule", address + "trends", "file://" + report} {
		for _, lang := range []string{"en", "ja"} {
			do(chromedp.Navigate(page + "?lang=" + lang))
			// Fonts differ in width, so the one that is installed here must leave room.
			see(`document.body.style.letterSpacing = ".08em"`)
			see(`document.documentElement.scrollWidth <= 360 && document.querySelector("h1") && !document.querySelector("img") && document.title.endsWith("Nightledger")`)
		}
	}
}
