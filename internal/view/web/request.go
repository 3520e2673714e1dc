package web

import (
	"bytes"
	"cmp"
	"context"
	"net/http"
	"strconv"

	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/view/page"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/notifier/wording"
)

// pageRequest is one request for a page.
type pageRequest struct {
	*workspace.Workspace
	*http.Request
	say wording.Words
	// nights are this host's, unless the address names another.
	nights *app.HostNights
}

// number returns a parameter of the address, or 0.
func (v pageRequest) number(name string) int {
	n, _ := strconv.Atoi(v.URL.Query().Get(name))
	return n
}

// view builds a page. A page without a Tab is served as 404.
type view func(context.Context, pageRequest) page.Page

// open returns the home with its present settings, as a command would find it, in the reader's language.
func (s *Server) open(r *http.Request) (*workspace.Workspace, wording.Words) {
	w := s.Workspace.Reloaded()
	w.Config.Lang = chooseLanguage(r, w.Config.Lang)
	return w, wording.In(w.Config.Lang)
}

func (s *Server) handler(show view) http.HandlerFunc {
	return func(out http.ResponseWriter, r *http.Request) {
		rememberLanguage(out, r)
		w, say := s.open(r)
		var p page.Page
		outcome := s.submissions.await(r.Context(), r.URL.Query().Get(outcomeParameter))
		if outcome != nil && outcome.Pending {
			out.Header().Set("Refresh", "1")
			p = pendingPage(say, outcome)
		} else {
			p = show(r.Context(), pageRequest{w, r, say, app.OwnHost(w)})
			p.Outcome = outcome
		}
		p.Lang, p.OtherLanguage = say.Lang, inOtherLanguage(r, say.Lang)
		p.Host = cmp.Or(p.Host, w.Config.Host)
		p.Served = true
		p.Decides = s.Decide && p.Root == ""
		p.Fleet = w.Log.Shared() || p.Root != ""
		if w.Broken != nil {
			p.Broken = w.Masker.Text(w.Broken.Error())
		}
		status := http.StatusOK
		if p.Tab == "" {
			status = http.StatusNotFound
		}
		write(out, status, p)
	}
}

func write(out http.ResponseWriter, status int, p page.Page) {
	var html bytes.Buffer
	if err := p.Write(&html); err != nil {
		http.Error(out, "a fault in ledger itself: "+err.Error(), http.StatusInternalServerError)
		return
	}
	out.Header().Set("Content-Type", "text/html; charset=utf-8")
	out.WriteHeader(status)
	_, _ = out.Write(html.Bytes())
}
