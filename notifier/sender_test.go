package notifier

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/text"
)

// sendAndReceive sends on a kind of channel, and returns the text that came and its size in the service's unit.
func sendAndReceive(t *testing.T, kind string, evidence []string) (shown string, size int) {
	switch kind {
	case "desktop":
		d, r := newDesktop(t), newFixture(t, "[[notify]]\nkind = 'desktop'")
		r.must(r.announce(evidence...))
		return d.notes[0].Body, len(utf16.Encode([]rune(d.notes[0].Body)))
	case "command":
		r := newFixture(t, commandTable("record"))
		r.must(r.announce(evidence...))
		return r.read("stdin"), 0
	case "email":
		box := newMailServer(t, mailOptions{})
		r := newFixture(t, box.table())
		r.must(r.announce(evidence...))
		_, body := box.lastMail(t)
		return body, 0
	}
	s := newServer(t)
	r := newFixture(t, table(kind, s.URL))
	r.must(r.announce(evidence...))
	got := s.requests()[0]
	switch kind {
	case "discord":
		return got.shown(), utf8.RuneCountInString(got.shown())
	case "slack", "telegram":
		return got.shown(), len(utf16.Encode([]rune(got.shown())))
	}
	return got.shown(), len(got.body)
}

func TestEveryKindInTheSettingsHasASender(t *testing.T) {
	if got := slices.Sorted(maps.Keys(senders)); !slices.Equal(got, config.ChannelKinds()) {
		t.Errorf("there are senders for %v, and settings for %v", got, config.ChannelKinds())
	}
}

func TestEverySenderKeepsToItsLimit(t *testing.T) {
	for kind, limit := range map[string]int{
		"discord": 2000, "slack": 4000, "ntfy": 4095, "telegram": 4096, "teams": 14_000, "google-chat": 32_000, "desktop": 600,
		"webhook": 0, "email": 0, "command": 0,
	} {
		for name, evidence := range map[string][]string{
			"many lines": slices.Repeat([]string{"失敗 " + strings.Repeat("あ😀", 20)}, 400),
			"one line":   {strings.Repeat("😀", 12_000)},
			"escapes":    slices.Repeat([]string{strings.Repeat(`<&*"\`, 10) + "\xff"}, 800),
		} {
			t.Run(kind+"/"+name, func(t *testing.T) {
				shown, size := sendAndReceive(t, kind, append(evidence, repair))
				if !strings.HasPrefix(shown, headline+"\n") || !strings.Contains(shown, "\n"+repair) || !utf8.ValidString(shown) {
					t.Errorf("the headline or the repair is harmed: %s … %s", text.Head(shown, 80), text.Tail(shown, 120))
				}
				if cut := strings.Contains(shown, "省略しました"); cut != (limit > 0) || cut && (size > limit || size < limit-200) {
					t.Errorf("cut: %v, to %d of %d", cut, size, limit)
				}
			})
		}
	}
}

func TestCuttingAtEverySize(t *testing.T) {
	m := message{report("first", strings.Repeat("長", 60), repair, "last"), text.English}
	for limit := 100; limit <= len(m.Text()); limit++ {
		got := m.within(limit, byteCount, noEscape)
		if len(got) > limit || !utf8.ValidString(got) || (got == m.Text()) != (limit == len(m.Text())) ||
			limit >= len(headline+"\n…") && !strings.HasPrefix(got, headline+"\n") {
			t.Fatalf("at %d: %q", limit, got)
		}
	}
}

func TestNoSenderLeaksItsSecrets(t *testing.T) {
	raw := func(format string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			conn, _, _ := http.NewResponseController(w).Hijack()
			_, _ = fmt.Fprintf(conn, format, r.RequestURI)
			_ = conn.Close()
		}
	}
	echo := func(status int) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			w.WriteHeader(status)
			_, _ = io.WriteString(w, r.RequestURI+r.Header.Get("Authorization"))
		}
	}
	tables := map[string]string{
		"command/fails":   commandTable("fail", "${HUSH}"),
		"command/missing": "[[notify]]\nkind = 'command'\ncommand = ['./${HUSH}']",
		"email/login":     newMailServer(t, mailOptions{password: "another"}).table() + "password = '" + secret + "'",
		"email/not SMTP":  table("email", "smtps://me:"+secret+"@"+newServer(t).Listener.Addr().String()) + "to = 'me@example.com'",
	}
	// The path is too short to be masked, so the senders must leave it out themselves.
	const path = "/Zq81"
	for _, kind := range httpKinds {
		for name, handler := range map[string]http.HandlerFunc{
			"400": echo(400), "404": echo(404), "500": echo(500), "hangs up": raw("%.0s"), "garbage": raw("%s\r\n\r\n"),
			"bad redirect": raw("HTTP/1.1 307 Go\r\nLocation: %s%%zz\r\n\r\n"),
		} {
			tables[kind+"/"+name] = table(kind, newServer(t, handler).URL+path)
			if kind == "ntfy" || kind == "telegram" {
				tables[kind+"/"+name] += "token = '${HUSH}'"
			}
		}
	}
	for name, settings := range tables {
		t.Run(name, func(t *testing.T) {
			r := newFixture(t, settings)
			if !strings.HasPrefix(name, "command") {
				r.racing()
			}
			err := r.announce()
			decisions, settled := r.recordAndFlush()
			if seen := fmt.Sprintf("%v %+v", err, decisions); err == nil || settled || strings.Contains(seen, "Zq81") || strings.Contains(seen, "127.0.0.1") {
				t.Errorf("settled %v: %s", settled, seen)
			}
			if !strings.Contains(fmt.Sprint(err), "; ") {
				t.Errorf("no fix in %v", err)
			}
		})
	}
}

func TestTextStaysText(t *testing.T) {
	const typed = "# @everyone <!channel> <users/all> [a](https://x.example/a_b) *b* ||c|| ``` & me@x.example {{DATE(1)}}"
	for kind, want := range map[string][]string{
		"discord": {
			"\\# @everyone \\<!channel> \\<users/all> \\[a](https\\://x.example/a\\_b) \\*b\\* \\|\\|c\\|\\| \\`\\`\\` &",
			`"allowed_mentions":{"parse":[]}`, `"flags":4`, "/?thread_id=7&wait=true", "User-Agent:[DiscordBot (",
		},
		"slack":       {"&lt;!channel&gt; &lt;users/all&gt;", "&amp;", `"mrkdwn":false`, `"unfurl_links":false`},
		"telegram":    {"# ＠everyone <!channel>", "me@x.example", `"is_disabled":true`},
		"google-chat": {"\n```\n# @everyone ＜!channel> ＜users/all>", "ˋˋˋ &"},
		"teams":       {`"type":"TextRun","text":"# @everyone`, "{{ DATE("},
		"ntfy":        {typed, "text/plain"},
	} {
		s := newServer(t)
		r := newFixture(t, table(kind, s.URL+"/?thread_id=7"))
		r.must(r.announce(typed, "and "+secret))
		got := s.requests()[0]
		all := fmt.Sprintln(got.shown(), got.body, got.uri, got.header)
		for _, part := range want {
			if !strings.Contains(all, part) || strings.Contains(all, secret) {
				t.Errorf("%s: want %s in %s", kind, part, all)
			}
		}
	}
}

func TestA429IsWaitedOutOrStaysOwed(t *testing.T) {
	type row struct {
		kind  string
		first http.HandlerFunc
		// wait is 0 where it is too long for a flush.
		wait time.Duration
	}
	rows := []row{
		{"discord", answer(429, `{"retry_after": 2.5}`, "Retry-After", "1"), 2500 * time.Millisecond},
		{"telegram", answer(429, `{"ok": false, "parameters": {"retry_after": 4}}`), 4 * time.Second},
		{"ntfy", answer(429, `{"code": 42901}`), 5 * time.Second},
		{"google-chat", answer(429, ""), time.Second},
		{"teams", answer(200, "Microsoft Teams endpoint returned HTTP error 429 with ContextId 1"), 500 * time.Millisecond},
		{"teams", answer(200, "Microsoft Teams endpoint returned HTTP error 502 with ContextId 1"), 500 * time.Millisecond},
		{"webhook", answer(429, "", "Date", "Mon, 01 Jan 2001 00:00:00 GMT", "Retry-After", "Mon, 01 Jan 2001 00:00:03 GMT"), 3 * time.Second},
		{"webhook", answer(429, "", "Retry-After", "1e300"), 0},
	}
	for _, kind := range httpKinds {
		rows = append(rows, row{kind, answer(429, "", "Retry-After", "20"), 20 * time.Second}, row{kind, answer(429, "", "Retry-After", "26"), 0})
	}
	for _, row := range rows {
		t.Run(fmt.Sprint(row.kind, "/", row.wait), func(t *testing.T) {
			s := newServer(t, row.first, answer(200, ""))
			r := newFixture(t, table(row.kind, s.URL)).racing()
			_, settled := r.recordAndFlush()
			if settled != (row.wait > 0) || r.clock.Awake() != row.wait || len(Owed(t.Context(), r.w))+len(s.requests()) != 2 {
				t.Errorf("settled %v after %s and %d requests", settled, r.clock.Awake(), len(s.requests()))
			}
		})
	}
}

func TestDiscordMakesNoBlockOfALine(t *testing.T) {
	for typed, want := range map[string]string{
		"3. lint\n 17. test":  "3\\. lint\n 17\\. test",
		"1.5 hours, step 2. ": "1.5 hours, step 2. ",
		"a\n- b\n-# c\n> d":   "a\n\\- b\n\\-# c\n\\> d",
	} {
		if got := escapeDiscord(typed); got != want {
			t.Errorf("%q became %q, want %q", typed, got, want)
		}
	}
}

func TestDiscordIsNotAskedAgainForAWebhookThatIsGone(t *testing.T) {
	s := newServer(t, answer(404, ""))
	r := newFixture(t, table("discord", s.URL))
	for range 3 {
		r.recordAndFlush()
	}
	if owed := Owed(t.Context(), r.w); len(owed) != 3 || len(s.requests()) != 3 {
		t.Errorf("%d owed after %d requests", len(owed), len(s.requests()))
	}
}

func TestTokensGoWhereEachServiceWantsThem(t *testing.T) {
	for _, row := range []struct{ kind, keys, want string }{
		{"ntfy", "token = '${HUSH}'", "Bearer " + secret},
		{"ntfy", "user = 'a'\npassword = 'b'", "Basic YTpi"},
		{"telegram", "token = '1:${HUSH}'\nchat_id = -100", "/bot1:" + secret + `/sendMessage {"chat_id":"-100"`},
	} {
		s := newServer(t)
		r := newFixture(t, table(row.kind, s.URL)+row.keys)
		r.must(r.announce())
		if got := fmt.Sprint(s.requests()[0]); !strings.Contains(got, row.want) {
			t.Errorf("want %s in %s", row.want, got)
		}
	}
}

func TestARefusalNamesItsFix(t *testing.T) {
	for _, row := range []struct {
		kind       string
		status     int
		body, want string
	}{
		{"slack", 410, "channel_is_archived", "make a new one"},
		{"discord", 400, `{"message": "A post in a forum needs a thread_name or thread_id", "code": 220001}`, "?thread_id="},
		{"ntfy", 400, `{"code": 40024}`, "ends in a topic"},
		{"ntfy", 403, `{"code": 40301}`, "token or password"},
		{"teams", 200, "Microsoft Teams endpoint returned HTTP error 404", "HTTP 404 Not Found; copy the URL"},
		{"telegram", 400, `{"description": "Bad Request: chat not found"}`, "check chat_id"},
		{"telegram", 400, `{"description": "group chat was upgraded", "parameters": {"migrate_to_chat_id": -1001234567890}}`, "chat_id = -1001234567890"},
		{"telegram", 403, `{"description": "Forbidden: bot was kicked from the group chat"}`, "add it to the chat"},
		{"telegram", 404, `{"description": "Not Found"}`, "@BotFather"},
	} {
		s := newServer(t, answer(row.status, row.body))
		err := newFixture(t, table(row.kind, s.URL)).announce()
		if !errors.Is(err, errRefused) || !strings.Contains(err.Error(), row.want) {
			t.Errorf("%+v: got %v", row, err)
		}
	}
}
