package notifier

import (
	"fmt"
	"strings"
	"testing"
)

func TestTheHeartbeatFollowsHealthchecks(t *testing.T) {
	for _, row := range []struct {
		typed   string
		settled bool
		status  int
		body    string
		want    string
	}{
		{"/uuid", true, 200, "OK", "/uuid <nil>"},
		{"/uuid/", false, 200, "OK", "/uuid/fail <nil>"},
		{"/key/slug?create=1", true, 201, "Created", "/key/slug?create=1 <nil>"},
		{"/key/slug/?create=1", false, 200, "OK", "/key/slug/fail?create=1 <nil>"},
		{"/uuid", true, 200, "OK (not found)", "/uuid the monitor has no such check"},
		{"/uuid", true, 200, "OK (rate limited)\n", "/uuid the monitor dropped the ping"},
		{"/key/slug", true, 409, "ambiguous slug", "/key/slug refused: HTTP 409"},
	} {
		s := newServer(t, answer(503, ""), answer(row.status, row.body))
		r := newFixture(t, fmt.Sprintf("heartbeat = %q", s.URL+row.typed)).racing()
		err := Beat(t.Context(), r.w, row.settled)
		if got := s.requests(); len(got) != 2 || !strings.HasPrefix(fmt.Sprint(got[1].uri, " ", err), row.want) {
			t.Errorf("%+v: %v, %v", row, got, err)
		}
	}
}
