package agents

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/redact"
)

func askOf(ctx context.Context, now time.Time, api http.HandlerFunc) Answer {
	server := httptest.NewServer(api)
	defer server.Close()
	return Ask(ctx, config.Agent{Name: "cheap", BaseURL: server.URL + "/v1", Key: "a-key", Model: "small"}, "Hello", redact.New("a-made-up-secret"), now)
}

func ask(t *testing.T, now time.Time, status int, body string, header ...string) Answer {
	return askOf(t.Context(), now, func(w http.ResponseWriter, r *http.Request) {
		sent, _ := io.ReadAll(r.Body)
		got := r.URL.Path + " " + r.Header.Get("Authorization") + " " + string(sent)
		if got != `/v1/chat/completions Bearer a-key {"model":"small","messages":[{"role":"user","content":"Hello"}]}` {
			t.Errorf("the request was %s", got)
		}
		if header != nil {
			w.Header().Set(header[0], header[1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	})
}

func TestWhatCountsAsAnAnswer(t *testing.T) {
	choice := func(content string) string { return `{"choices":[{"message":{"content":` + content + `}}]}` }
	for body, want := range map[string]string{
		"\n\n\n" + choice(`" yes\n"`):                 "yes",
		choice(`[{"type":"text","text":"parts"}]`):    "parts",
		choice(`"<think>hm</think>\nso"`):             "so",
		choice(`"usage limit reached, says the log"`): "usage limit reached, says the log",
		choice(`"<think>and on, and on"`):             "",
		choice(`null`):                                "",
		choice(`" \u3000\u200b\n"`):                   "",
		`{"choices":[{"message":null}]}`:              "",
		`{"choices":[]}`:                              "",
		"\n":                                          "",
	} {
		if got := ask(t, noon, http.StatusOK, body); got.Text != want || got.Failure != nil {
			t.Errorf("%q: got %+v", body, got)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		got  Answer
		want events.Reason
		wait time.Duration
	}{
		{ask(t, noon, 429, "slow down", "Retry-After", "3"), events.ReasonTransient, 0},
		{ask(t, noon, 429, "slow down", "Retry-After", "3600"), events.ReasonLimit, time.Hour},
		{ask(t, noon, 429, "", "Retry-After", "Fri, 25 Dec 2026 14:00:00 GMT"), events.ReasonLimit, 2 * time.Hour},
		{ask(t, noon, 402, `{"error":{"message":"no"}}`), events.ReasonLimit, 24 * time.Hour},
		{ask(t, noon, 400, `{"error":{"code":"blocked_api_access"}}`), events.ReasonLimit, 24 * time.Hour},
		{ask(t, noon, 400, `[{"error":{"details":[{"reason":"API_KEY_INVALID"}]}}]`), events.ReasonAuth, 0},
		{ask(t, noon, 400, `{"error":{"message":"bad call","failed_generation":"insufficient balance"}}`), events.ReasonError, 0},
		{ask(t, noon, 200, `{"choices":[{"message":{"content":"Half a"},"finish_reason":"insufficient_system_resource"}]}`), events.ReasonTransient, 0},
		{ask(t, noon, 200, `{"choices":[{"message":{"content":"Half a"},"finish_reason":"aborted"}]}`), events.ReasonTransient, 0},
		{ask(t, noon, 498, ""), events.ReasonTransient, 0},
		{ask(t, noon, 200, `{"error":{"code":503,"message":"later"}}`), events.ReasonTransient, 0},
		{ask(t, noon, 200, "<html>Sign in again to use this network"), events.ReasonError, 0},
		{ask(t, noon, 307, "", "Location", "/elsewhere"), events.ReasonError, 0},
	} {
		if got := c.got.Failure; got == nil || got.Reason != c.want || c.wait > 0 && got.Until.Sub(noon) != c.wait {
			t.Errorf("got %+v, want %s for %s", got, c.want, c.wait)
		}
	}
}

func TestAnAPIFailureNamesAFix(t *testing.T) {
	for status, fix := range map[int]string{307: "agents.cheap.model and base_url", 400: "agents.cheap.model", 404: "agents.cheap.model", 413: "send less"} {
		if got := ask(t, noon, status, "no").Failure; got == nil || !strings.Contains(got.Text, fix) {
			t.Errorf("%d: got %+v", status, got)
		}
	}
}

func TestBlankLinesDoNotOutlastTheDeadline(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	got := askOf(ctx, noon, func(w http.ResponseWriter, r *http.Request) {
		for r.Context().Err() == nil && http.NewResponseController(w).Flush() == nil {
			_, _ = io.WriteString(w, "\n")
			time.Sleep(time.Millisecond)
		}
	})
	if got.Failure == nil || !strings.Contains(got.Failure.Text, "deadline") {
		t.Errorf("got %+v", got)
	}
}

func TestARefusalIsMaskedBeforeItIsCut(t *testing.T) {
	if got := ask(t, noon, 400, strings.Repeat("x", 588)+" a-made-up-secret").Failure.Text; strings.Contains(got, "a-made") {
		t.Errorf("got %s", got)
	}
}

func TestAShortDelayIsCarried(t *testing.T) {
	for _, got := range []Answer{
		ask(t, noon, 429, "slow down", "Retry-After", "20"),
		ask(t, noon, 503, "", "Retry-After", "Fri, 25 Dec 2026 12:00:20 GMT"),
		ask(t, noon, 429, `{"error":{"message":"Please retry in 19.5s."}}`),
	} {
		if got.Failure.Reason != events.ReasonTransient || got.Failure.RetryAfter != 20*time.Second {
			t.Errorf("got %+v", got.Failure)
		}
	}
}
