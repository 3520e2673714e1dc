package forge

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"nightledger.example/ledger/internal/config"
)

func errorOf[T any](_ T, err error) error { return err }

func TestJSONOfAnotherKindIsAnError(t *testing.T) {
	for _, body := range []string{`{"message": "maintenance"}`, `[{"message": "maintenance"}]`} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, body) }))
		defer server.Close()
		for kind := range kinds {
			ctx, f := t.Context(), Open(config.WorkSource{Kind: kind, URL: server.URL, Repo: "owner/app"}, "")
			for request, err := range map[string]error{
				"Repository":   errorOf(f.Repository(ctx)),
				"HasLabel":     errorOf(f.HasLabel(ctx, "night")),
				"Writers":      errorOf(f.Writers(ctx, []User{{1, "a"}})),
				"many Writers": errorOf(f.Writers(ctx, make([]User, fewUsers+1))),
				"Comments":     errorOf(f.Comments(ctx, 1)),
				"Comment":      f.Comment(ctx, 1, "a"),
				"Reopened":     errorOf(f.Reopened(ctx, 1)),
				"FindPull":     errorOf(f.FindPull(ctx, "main", "a")),
				"OpenPull":     errorOf(f.OpenPull(ctx, Draft{})),
				"Pull":         errorOf(f.Pull(ctx, 1)),
				"PullComments": errorOf(f.PullComments(ctx, 1)),
				"ClosePull":    f.ClosePull(ctx, 1),
			} {
				if !IsUnavailable(err) {
					t.Errorf("%s: %s takes %s: %v", kind, request, body, err)
				}
			}
		}
	}
}

func TestAPullRequestThatStaysOpenIsNotClosed(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprint(w, `{"number": 1, "iid": 1, "state": "open"}`)
	}))
	defer server.Close()
	for kind := range kinds {
		if err := Open(config.WorkSource{Kind: kind, URL: server.URL, Repo: "owner/app"}, "").ClosePull(t.Context(), 1); err == nil {
			t.Errorf("%s: no error", kind)
		}
	}
}
