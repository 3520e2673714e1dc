//go:build outside && linux

package main

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// phoneHost is a name that the browser resolves to the loopback address. To a browser it is no
// secure origin, as a desktop's name is none to a phone.
const phoneHost = "desk.test"

// tab is a tab of Chromium.
type tab struct {
	*testing.T
	ctx context.Context
}

// browser returns a tab of a new Chromium. Anything on its console fails the test, unless it has one of some texts.
func browser(t *testing.T, expected ...string) tab {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(outside(t, "LEDGER_TEST_CHROMIUM")),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true),
		chromedp.Flag("no-proxy-server", true), chromedp.Flag("host-resolver-rules", "MAP "+phoneHost+" 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	ctx, expire := context.WithTimeout(context.Background(), 3*time.Minute)
	ctx, quit := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	console, read := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(read)
		for message, err := range console {
			if err != nil {
				return
			}
			// After the test its servers stop first, and a live page reports that.
			if t.Context().Err() == nil && !slices.ContainsFunc(expected, func(text string) bool { return strings.Contains(fmt.Sprint(message), text) }) {
				t.Errorf("on the console: %s", message)
			}
		}
	}()
	t.Cleanup(func() { closeTab(); quit(); expire(); <-read })
	return tab{t, ctx}
}

// another opens a second tab of the same browser.
func (b tab) another() tab {
	ctx, closeTab := chromedp.NewContext(b.ctx)
	b.Cleanup(closeTab)
	return tab{b.T, ctx}
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.Fatal(err)
	}
}

// see waits until a condition holds, also across a change of page.
func (b tab) see(condition string) {
	b.Helper()
	for range 500 {
		if holds, _ := chromedp.Run(b.ctx, chromedp.Evaluate[bool]("Boolean("+condition+")")); holds {
			return
		}
		time.Sleep(20 * time.Millisecond)
	}
	page, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string](`location.href + ", " + document.documentElement.scrollWidth + " px wide:\n" + document.body.innerText.slice(0, 3000)`))
	b.Fatalf("never saw %s in %s", condition, page)
}

// press puts the focus on an element, and types keys.
func (b tab) press(selector, keys string) {
	b.Helper()
	b.see(fmt.Sprintf(`document.readyState == "complete" && (document.querySelector(%[1]q).focus(), document.activeElement.matches(%[1]q))`, selector))
	b.do(chromedp.KeyEvent(keys))
}

// noneWraps is the condition that the text of each of some elements is on one line.
func noneWraps(selector string) string {
	return fmt.Sprintf(`[...document.querySelectorAll(%q)].every((e) => { const r = new Range(); r.selectNodeContents(e); return r.getClientRects().length <= 1 })`, selector)
}

// fitsAPhone checks that in both languages nothing of a page is wider than 360 px, cut off by its box, or
// run into its neighbour, and that neither the tabs nor a table's names wrap.
func (b tab) fitsAPhone(pages ...string) {
	b.Helper()
	b.do(chromedp.EmulateViewport(360, 740))
	for _, page := range pages {
		for _, lang := range []string{"en", "ja"} {
			b.do(chromedp.Navigate(page + "?lang=" + lang))
			b.see(`new Set([...document.querySelectorAll("header nav a")].map((tab) => tab.offsetTop)).size <= 1`)
			b.see(noneWraps(".numbers tbody th"))
			// Fonts differ in width, so the one that is installed here must leave room.
			b.see(`(document.body.style.letterSpacing = ".08em", document.querySelectorAll("details").forEach((d) => { d.open = true }), true)`)
			b.see(`document.documentElement.scrollWidth <= 360 && document.querySelector("h1") && !document.querySelector("img") && document.title.endsWith("Nightledger")`)
			b.see(`[...document.querySelectorAll("main *")].every((e) => e.getBoundingClientRect().right <= 360 && (getComputedStyle(e).overflowX == "visible" || e.scrollWidth <= e.clientWidth))`)
			b.see(`[...document.querySelectorAll(".axis text + text")].every((label) => label.previousSibling.getBoundingClientRect().right < label.getBoundingClientRect().left)`)
		}
	}
}

func TestOutsideChromiumOpensANightAndSeesAnEventArrive(t *testing.T) {
	s, b := newSite(t, t.TempDir()), browser(t)
	do, see := b.do, b.see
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
	// The item that was running is folded again, and the one that failed is not.
	see(`[...document.querySelectorAll("details.item")].map((item) => item.open).join() == "true,false"`)
	b.press("details.item:not([open]) summary", kb.Enter)
	s.ledger("emit", "after a click")
	see(`document.querySelector("main").innerText.includes("after a click") && document.querySelectorAll("details.item[open]").length == 2`)

	// From the calendar to the night, and into an item, by keyboard.
	do(chromedp.Navigate(address), chromedp.Focus(`.calendar a[href="/night/2026-01-01"]`), chromedp.KeyEvent(kb.Enter), chromedp.WaitVisible("svg.timeline"))
	do(chromedp.Focus("details.item:not([open]) summary"), chromedp.KeyEvent(kb.Enter))
	see(`document.querySelectorAll("details.item[open]").length == 2 && document.querySelectorAll("svg.timeline rect").length == 2`)

	report := filepath.Join(t.TempDir(), "night.html")
	s.ledger("report", "-o", report)
	s.ledger("schedule", "add", "a", "--freq", "daily", "--time", "09:10", "--name", markup, "--prompt", "x")
	b.fitsAPhone(address, address+"night/2026-01-01", address+"tonight", address+"schedule", address+"trends", address+"hosts", "file://"+report)
	do(chromedp.EmulateViewport(660, 740), chromedp.Navigate(address+"hosts?lang=en"))
	see(`document.querySelector("tbody th a") && ` + noneWraps("tbody th a"))
}

func TestOutsideChromiumTellsANewTokenFromALostConnection(t *testing.T) {
	s, b := newSite(t, t.TempDir()), browser(t, "Failed to load resource")
	first, printed := s.startServer("--listen", "127.0.0.1:0", "--decide")
	address, _ := url.Parse(printed)
	b.do(chromedp.Navigate(strings.Replace(printed, "/?", "/tonight?", 1)))
	b.see(`document.querySelector("#connection.open")`)
	s.must(first.Process.Kill())
	_ = first.Wait()
	b.see(`document.querySelector("#connection.lost")`)
	_, printed = s.startServer("--listen", address.Host, "--decide")
	b.see(`document.querySelector("#connection.token").innerText.includes("token has changed")`)

	// The new token, typed into another tab, connects this one again.
	_, token, _ := strings.Cut(printed, "token=")
	other := b.another()
	other.do(chromedp.Navigate("http://" + address.Host + "/review"))
	other.press("input[name=token]", token+kb.Enter)
	other.see(`location.pathname + location.search == "/review" && document.querySelector("h1").innerText.includes("Nothing waits")`)
	b.see(`document.querySelector("#connection.open")`)
}
