package web

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"nightledger.example/ledger/internal/proc"
	"nightledger.example/ledger/internal/view/page"
	"nightledger.example/ledger/notifier/wording"
)

const (
	// outcomeParameter names a submission in the address of the page that follows it.
	outcomeParameter = "outcome"
	// maxFormBytes is far more than any form may hold, so that the use case says what its limit is.
	maxFormBytes = 1 << 20
	// keptSubmissions is how many outcomes can be looked at again.
	keptSubmissions = 50
	// outcomeWait is how long a page waits for an outcome before it shows the progress instead.
	outcomeWait = 2 * time.Second
)

// formHandler starts a form's act, and sends the browser to a page that waits for the outcome. The
// act runs under ctx, so a phone that loses its connection does not stop a check that takes minutes.
func (s *Server) formHandler(ctx context.Context, f form) http.HandlerFunc {
	return func(out http.ResponseWriter, r *http.Request) {
		w, say := s.open(r)
		refusal := page.Notice{Heading: say.F("Nothing changed", "何も変更していません")}
		if !s.Decide {
			refusal.Text = say.F("These pages are read-only. To decide here, start `ledger web --decide`.", "このページは閲覧専用です。ここで判断するには `ledger web --decide` で起動してください。")
			out.Header().Set("Allow", "GET, HEAD")
			refuse(out, r, say, http.StatusMethodNotAllowed, refusal)
			return
		}
		r.Body = http.MaxBytesReader(out, r.Body, maxFormBytes)
		if err := r.ParseForm(); err != nil {
			refusal.Text = say.F("The form is too large, or cannot be read.", "フォームが大きすぎるか、読み取れません。")
			refuse(out, r, say, http.StatusBadRequest, refusal)
			return
		}
		sent := sentForm{w: w, say: say, fields: r.PostForm}
		// The form's address names the page of a long list that it was on.
		query := r.URL.Query()
		query.Set(outcomeParameter, s.submissions.start(ctx, f, sent))
		http.Redirect(out, r, f.back+"?"+query.Encode(), http.StatusSeeOther)
	}
}

// submissions runs the forms that were sent, and keeps their outcomes. Its zero value is ready for use.
type submissions struct {
	running sync.WaitGroup
	// checking is held by the form that may run a check.
	checking sync.Mutex

	// mu guards latest, and the outcome of each.
	mu     sync.Mutex
	latest []*submission
}

type submission struct {
	id      string
	done    chan struct{}
	outcome page.Outcome
}

func (s *submissions) start(ctx context.Context, f form, sent sentForm) (id string) {
	sub := &submission{id: rand.Text(), done: make(chan struct{}), outcome: page.Outcome{Pending: true}}
	set := func(outcome page.Outcome) {
		s.mu.Lock()
		defer s.mu.Unlock()
		sub.outcome = outcome
	}
	sent.progress = func(line string) { set(page.Outcome{Pending: true, Lines: []string{line}}) }
	s.mu.Lock()
	defer s.mu.Unlock()
	s.latest = append(s.latest[max(0, len(s.latest)+1-keptSubmissions):], sub)
	s.running.Go(func() {
		defer close(sub.done)
		lines, err := s.run(ctx, f, sent)
		var outcome page.Outcome
		for _, line := range lines {
			outcome.Lines = append(outcome.Lines, sent.w.Masker.Text(line))
		}
		if err != nil {
			outcome.Refusal, outcome.Fields = sent.w.Masker.Text(sent.say.Error(err)), sent.fields
		}
		set(outcome)
	})
	return sub.id
}

func (s *submissions) run(ctx context.Context, f form, sent sentForm) (lines []string, err error) {
	// net/http recovers only in its own goroutines.
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("a fault in ledger itself: %v", fault)
		}
	}()
	if !f.runsChecks {
		return f.act(proc.AsBystander(ctx), sent)
	}
	s.checking.Lock()
	defer s.checking.Unlock()
	return f.act(ctx, sent)
}

// await returns a submission's outcome, which is pending if it takes long. It is nil for an unknown ID.
func (s *submissions) await(ctx context.Context, id string) *page.Outcome {
	s.mu.Lock()
	latest := slices.Clone(s.latest)
	s.mu.Unlock()
	at := slices.IndexFunc(latest, func(sub *submission) bool { return sub.id == id })
	if at < 0 {
		return nil
	}
	select {
	case <-latest[at].done:
	case <-ctx.Done():
	case <-time.After(outcomeWait):
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return new(latest[at].outcome)
}

// wait returns when no act is running.
func (s *submissions) wait() { s.running.Wait() }

func pendingPage(say wording.Words, outcome *page.Outcome) page.Page {
	heading := say.F("Working on it", "処理しています")
	return page.Page{Title: heading, Tab: "pending", Body: page.Notice{
		Heading: heading, Command: cmp.Or(outcome.Lines...),
		Text: say.F("This page shows the outcome when there is one. The work goes on if you leave.", "終わりしだい、ここに結果を表示します。ページを離れても処理は続きます。"),
	}}
}
