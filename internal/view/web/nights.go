package web

import (
	"bytes"
	"cmp"
	"context"
	"net/http"
	"slices"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/fleet"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/view/page"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/notifier/wording"
	"nightledger.example/ledger/projectors/verdict"
)

// pageRequest is one request for a page.
type pageRequest struct {
	*workspace.Workspace
	*http.Request
	say wording.Words
	// other is set if the page is about another host, for which only the events are available.
	other *fleet.Member
}

// view builds a page. A page without a Tab is served as 404.
type view func(context.Context, pageRequest) page.Page

func (s *Server) handler(show view) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		lang := language(w, r, s.Workspace.Config.Lang)
		p := show(r.Context(), pageRequest{s.Workspace, r, wording.In(lang), nil})
		p.Lang = lang
		p.Host = cmp.Or(p.Host, s.Workspace.Config.Host)
		p.Served = true
		p.Fleet = s.Workspace.Log.Shared() || p.Root != ""
		var html bytes.Buffer
		if err := p.Write(&html); err != nil {
			http.Error(w, "a fault in ledger itself: "+err.Error(), http.StatusInternalServerError)
			return
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		if p.Tab == "" {
			w.WriteHeader(http.StatusNotFound)
		}
		_, _ = w.Write(html.Bytes())
	}
}

// language returns the language that the reader last chose, or else the settings'.
func language(w http.ResponseWriter, r *http.Request, otherwise text.Lang) text.Lang {
	const name = "ledger-lang"
	if lang, ok := text.ParseLang(r.URL.Query().Get("lang")); ok {
		http.SetCookie(w, &http.Cookie{Name: name, Value: string(lang), Path: "/", MaxAge: 365 * 24 * 3600, HttpOnly: true, SameSite: http.SameSiteLaxMode})
		return lang
	}
	if cookie, err := r.Cookie(name); err == nil {
		if lang, ok := text.ParseLang(cookie.Value); ok {
			return lang
		}
	}
	return otherwise
}

func notFound(_ context.Context, v pageRequest) page.Page {
	heading := v.say.F("Nothing is here", "ページが見つかりません")
	return page.Page{Title: heading, Body: page.Notice{Heading: heading, Text: v.say.F("No such page or night is on record. Nights has those that are.", "該当するページや夜の記録はありません。「履歴」から選んでください。")}}
}

// running returns the night of the run that is going on, or "".
func (v pageRequest) running() string {
	if v.other != nil {
		return ""
	}
	return app.RunningNight(v.Workspace)
}

// expected reports whether another host should have run this night by now. If so, a night
// without events gets a verdict too.
func (v pageRequest) expected(name string) bool {
	return v.other != nil && !v.other.Retired && v.other.Overdue(v.Now()) == name
}

// judge returns the verdict to show for a night, and the events that it rests on.
func (v pageRequest) judge(ctx context.Context, name string, all []events.Event) (events.Verdict, []events.Event) {
	if v.other != nil {
		return v.other.Judge(v.Workspace, name, all), all
	}
	return app.CurrentVerdict(ctx, v.Workspace, all)
}

func (v pageRequest) night(ctx context.Context, name string) *page.Night {
	all := v.Log.Night(ctx, v.Config.Host, name)
	if len(all) == 0 && !v.expected(name) {
		return nil
	}
	judged, shown := v.judge(ctx, name, all)
	n := page.NewNight(v.say, v.Config.Host, name, shown, judged, v.Now(), v.Output(name))
	n.Served = true
	n.Pending = !slices.ContainsFunc(all, verdict.Concerns) && name >= v.Tonight() && !v.expected(name)
	return n
}

// nights lists the recorded nights. Another host's are not in the local journal, and may lack a
// verdict.
func (v pageRequest) nights(ctx context.Context) []string {
	if v.other != nil {
		return v.Log.Nights(ctx, v.Config.Host, "")
	}
	return v.Log.Nights(ctx, v.Config.Host, events.TypeVerdict)
}

func namedNight(ctx context.Context, v pageRequest) page.Page {
	name := v.PathValue("night")
	n := v.night(ctx, name)
	if n == nil {
		return notFound(ctx, v)
	}
	nights := v.nights(ctx)
	at, found := slices.BinarySearch(nights, name)
	if at > 0 {
		n.Previous = nights[at-1]
	}
	if found {
		at++
	}
	if at < len(nights) {
		n.Next = nights[at]
	}
	return page.Page{Title: name, Tab: "nights", Body: n}
}

func tonight(ctx context.Context, v pageRequest) page.Page {
	p := page.Page{Title: v.say.F("Tonight", "今夜"), Tab: "tonight"}
	name := v.running()
	if name == "" {
		name = v.Tonight()
	}
	if n := v.night(ctx, name); n != nil {
		n.Live = true
		p.Body = n
		return p
	}
	p.Body = page.Notice{
		Heading: v.say.F("Nothing has happened yet in the night of %s", "%s の夜はまだ始まっていません", name), Command: text.Respell("ledger plan"),
		Text: v.say.F("Each step will appear here as it is recorded. To see what is planned:", "記録されたイベントはここに順次表示されます。予定を確認するには:"),
	}
	return p
}

const weeks = 5

func calendar(ctx context.Context, v pageRequest) page.Page {
	p := page.Page{Title: v.say.F("Nights", "履歴"), Tab: "nights"}
	nights := v.nights(ctx)
	if len(nights) == 0 {
		p.Body = page.Notice{
			Heading: v.say.F("No night has run yet", "まだ一度も実行していません"), Command: text.Respell("ledger run --max 1\nledger demo --keep"),
			Text: v.say.F("Each night will be here, with its verdict. Try one real item, or look around a made-up home:", "夜ごとの判定がここに並びます。1件だけ実行してみるか、サンプルのホームを作って試せます:"),
		}
		return p
	}
	today, _ := time.Parse(time.DateOnly, v.Tonight())
	last, err := time.Parse(time.DateOnly, v.URL.Query().Get("until"))
	if err != nil {
		last = today
	}
	last = last.AddDate(0, 0, (7-int(last.Weekday()))%7)
	c := page.Calendar{Running: v.running() != "", Weeks: make([][]page.Day, weeks)}
	days := make([]string, 7*weeks)
	for i := range days {
		days[i] = last.AddDate(0, 0, i+1-len(days)).Format(time.DateOnly)
	}
	i := 0
	for verdicts := range v.Log.Survey(ctx, v.Config.Host, days, events.TypeVerdict) {
		day := page.Day{Date: last.AddDate(0, 0, i+1-len(days)), Verdict: v.recordedVerdict(verdicts), Tonight: days[i] == v.Tonight()}
		_, day.Events = slices.BinarySearch(nights, days[i])
		if day.Verdict == nil && (day.Events || v.expected(days[i])) {
			day.Verdict = v.deriveVerdict(ctx, days[i])
		}
		if day.Verdict != nil && !last.Before(today) {
			c.Latest = day.Verdict
		}
		c.Weeks[i/7] = append(c.Weeks[i/7], day)
		i++
	}
	// Paging goes straight to the next night on record, over any gap.
	if before, _ := slices.BinarySearch(nights, days[0]); before > 0 {
		c.Earlier = nights[before-1]
	}
	if last.Before(today) || nights[len(nights)-1] > days[len(days)-1] {
		c.Later = last.AddDate(0, 0, len(days)).Format(time.DateOnly)
	}
	p.Body = c
	return p
}

// deriveVerdict returns a verdict for a night whose run died before it recorded one.
func (v pageRequest) deriveVerdict(ctx context.Context, name string) *page.Verdict {
	all := v.Log.Night(ctx, v.Config.Host, name)
	if !slices.ContainsFunc(all, verdict.Concerns) && !v.expected(name) || v.running() == name {
		return nil
	}
	judged, _ := v.judge(ctx, name, all)
	return new(page.Word(v.say, v.Config.Host, name, judged))
}

// recordedVerdict returns a night's last recorded verdict. A real one takes priority over a
// rehearsal's.
func (v pageRequest) recordedVerdict(all []events.Event) *page.Verdict {
	for _, e := range slices.Backward(slices.Concat(all, events.Real(all))) {
		if judged, ok := e.OwnVerdict(); ok {
			return new(page.Word(v.say, e.Host, e.Night, judged))
		}
	}
	return nil
}
