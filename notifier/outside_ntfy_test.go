//go:build outside

package notifier

import (
	"encoding/json"
	"errors"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// startNtfy runs a real server on loopback, with no settings of the machine's.
func startNtfy(t *testing.T, flags ...string) string {
	program := os.Getenv("LEDGER_TEST_NTFY")
	if program == "" {
		t.Fatal("set LEDGER_TEST_NTFY to an ntfy that can serve")
	}
	settings := filepath.Join(t.TempDir(), "empty.yml")
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err == nil {
		err = errors.Join(os.WriteFile(settings, nil, 0o600), free.Close())
	}
	if err != nil {
		t.Fatalf("prepare the server: %v", err)
	}
	address := free.Addr().String()
	cmd := exec.CommandContext(t.Context(), program, append([]string{"serve", "-c", settings, "--listen-http", address}, flags...)...)
	cmd.Env = []string{"HOME=" + filepath.Dir(settings)}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() })
	for range 1200 {
		if conn, err := net.Dial("tcp", address); err == nil {
			_ = conn.Close()
			return "http://" + address
		}
		time.Sleep(25 * time.Millisecond)
	}
	t.Fatal("the server did not start")
	return ""
}

func TestOutsideNtfyReceivesALongJapaneseMessage(t *testing.T) {
	topic := startNtfy(t) + "/night"
	r := newFixture(t, table("ntfy", topic))
	long := report(append(slices.Repeat([]string{strings.Repeat("失敗しました<😀>", 8)}, 200), repair)...)
	long.Host = "書斎"
	// The longest that needs no cut.
	full := report(strings.Repeat("あ", 1000) + strings.Repeat("a", ntfyBytes-3000-len(headline+"\n")))
	r.must(Announce(t.Context(), r.w, long)[0].Err)
	r.must(Announce(t.Context(), r.w, full)[0].Err)

	reply, err := http.Get(topic + "/json?poll=1")
	r.must(err)
	defer reply.Body.Close()
	var first, second struct{ Title, Message string }
	stored := json.NewDecoder(reply.Body)
	r.must(stored.Decode(&first))
	r.must(stored.Decode(&second))
	if first.Title != "Nightledger 書斎" || len(first.Message) < 4000 || !strings.HasPrefix(first.Message, headline+"\n失敗しました<😀>") ||
		!strings.Contains(first.Message, repair+"\n… 長いため省略しました") {
		t.Errorf("got %+v", first)
	}
	if second.Message != full.Text() {
		t.Errorf("got %d bytes of %d", len(second.Message), len(full.Text()))
	}
}

func TestOutsideNtfyKeepsAVerdictOwedPastItsRateLimit(t *testing.T) {
	url := startNtfy(t, "--visitor-request-limit-burst", "1", "--visitor-request-limit-replenish", "1h")
	r := newFixture(t, table("ntfy", url+"/night")).racing()
	r.must(r.announce())
	_, settled := r.recordAndFlush()
	if owed := Owed(t.Context(), r.w); settled || len(owed) != 1 || !strings.Contains(owed[0].Error, "429") || r.clock.Awake() != 2*ntfyRefill {
		t.Errorf("after %s, owed %v", r.clock.Awake(), owed)
	}
}
