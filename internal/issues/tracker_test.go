package issues

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"
	"time"

	"nightledger.example/ledger/internal/clock/clocktest"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/workspace"
)

func TestAReadWaitsOutAnOutageWithinItsPatience(t *testing.T) {
	for _, row := range []struct {
		status   int
		patience time.Duration
		passes   bool
	}{{429, 5 * time.Minute, true}, {429, time.Minute, false}, {429, 0, false}, {401, 5 * time.Minute, false}} {
		fake := clocktest.New("2026-01-01T00:30:00Z")
		fake.Race(time.Second)
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			if fake.Awake() < 2*time.Minute {
				w.WriteHeader(row.status)
			}
			_, _ = fmt.Fprint(w, `[{"number": 1, "user": {"login": "me"}, "labels": [{"name": "Night"}]}]`)
		}))
		defer server.Close()
		dir := home.Dir(t.TempDir())
		settings := fmt.Sprintf("[[source]]\nkind = 'github'\nurl = %q\nrepo = 'o/r'\nlabel = 'night'\ntoken = 'abcdefgh'\nauthors = ['me']", server.URL)
		if err := os.WriteFile(dir.Settings(), []byte(settings), 0o600); err != nil {
			t.Fatal(err)
		}
		w := workspace.Open(dir, fake)
		defer w.Close()
		tracker := Open(w)[0]
		tracker.Patience = row.patience
		found, err := tracker.Issues(t.Context())
		if (err == nil) != row.passes || row.passes && (len(found) != 1 || !found[0].Trusted) {
			t.Errorf("%+v: got %+v and %v", row, found, err)
		}
	}
}
