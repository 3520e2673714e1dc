package config

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"nightledger.example/ledger/internal/home"
)

func TestChannelsAreReadAsPeopleTypeThem(t *testing.T) {
	const bot = "https://api.telegram.org/bot1:abc/sendMessage"
	for toml, want := range map[string]Channel{
		"kind = 'Google_Chat'\nurl = ' http://a '":               {Kind: "google-chat", URL: "http://a"},
		"kind = 'googlechat'\nurl = 'http://a'":                  {Kind: "google-chat", URL: "http://a"},
		"kind = 'Desktop'":                                       {Kind: KindDesktop},
		"kind = 'telegram'\ntoken = 'bot1:abc'\nchat_id = -5":    {Kind: "telegram", URL: bot, Token: "1:abc", ChatID: "-5"},
		"kind = 'telegram'\nurl = '" + bot + "?chat_id=5'":       {Kind: "telegram", URL: bot + "?chat_id=5", ChatID: "5"},
		"kind = 'telegram'\nurl = 'http://a/bot1:abc/'":          {Kind: "telegram", URL: "http://a/bot1:abc/sendMessage"},
		"kind = 'command'\ncommand = ['tell']":                   {Kind: KindCommand, Command: []string{"tell"}, Timeout: commandTimeout},
		"kind = 'e-mail'\nurl = 'smtp://a'\nto = 'b@c, 私 <d@e>'": {Kind: KindEmail, URL: "smtp://a:587", From: "b@c", To: []string{"b@c", "d@e"}},
		"kind = 'smtp'\nurl = 'smtp://u%40c:p@a:465'\nto = ['b@c']": {
			Kind: KindEmail, URL: "smtps://a:465", User: "u@c", Password: "p", From: "u@c", To: []string{"b@c"},
		},
	} {
		c, err := load(t, home.Dir(t.TempDir()), "[[notify]]\n"+toml, "")
		want.Name = want.Kind
		if diff := cmp.Diff([]Channel{want}, c.Notify); diff != "" || err != nil || len(c.Warnings) > 0 {
			t.Errorf("%q: %v, %v\n%s", toml, err, c.Warnings, diff)
		}
	}
}

func TestAChannelThatLacksSomethingIsAWarningWithItsFix(t *testing.T) {
	for toml, want := range map[string]string{
		"kind = 'discord'":                                          "url: this is not a URL; write",
		"kind = 'slack'\nurl = 'hunter2'":                           "url: this is not a URL; write",
		"kind = 'teams'\nurl = '${NOT_SET}'":                        "url: ${NOT_SET} has no value; add a line",
		"kind = 'ntfy'\nurl = 'http://a'\ntoken = 'hunter2 x'":      "token: it has a space",
		"kind = 'telegram'":                                         "token: it is missing; write",
		"kind = 'telegram'\ntoken = 'hunter2'":                      "chat_id: it is missing; write",
		"kind = 'email'\nurl = 'mailto:hunter2@a'":                  "url: this is not a mail server; write",
		"kind = 'email'\nurl = 'smtp://a'":                          "to: this is not a mail address; write",
		"kind = 'email'\nurl = 'smtp://a'\nto = []":                 "to: it is empty; write",
		"kind = 'email'\nurl = 'smtp://a'\nto = \"a@b\\nBcc: c@d\"": "to: this is not a mail address; write",
		"kind = 'email'\nurl = 'smtp://u@a'\nto = 'a@b'":            "password: it is missing; write",
		"kind = 'command'":                                          "command: it is missing; write",
	} {
		c, err := load(t, home.Dir(t.TempDir()), "[[notify]]\n"+toml, "")
		if got := strings.Join(c.Warnings, "\n"); err != nil || len(c.Notify) > 0 || len(c.Warnings) != 1 ||
			!strings.HasPrefix(got, "notify[1]."+want) || strings.Contains(got, "hunter2") {
			t.Errorf("%q: %v, %v\n got %s\nwant %s", toml, err, c.Notify, got, want)
		}
	}
	c, err := load(t, home.Dir(t.TempDir()), "[[notify]]\nkind = 'command'\ncommand = ['a']\nurl = 'x'\ntimeout = '5m'", "")
	if got := fmt.Sprint(c.Warnings); err != nil || len(c.Notify) != 1 || !strings.Contains(got, "url: a channel of kind") || !strings.Contains(got, "timeout: 15s is used") {
		t.Errorf("%v, %v: %s", err, c.Notify, got)
	}
}

func TestAChannelsSecretsOutliveBrokenSettingsAndALostVariable(t *testing.T) {
	const toml = `notify = [
		{ kind = "email", url = "smtp://a", to = "a@b", password = "${PASS}" },
		{ kind = "ntfy", url = "http://a", token = "${TOK}" },
		{ kind = "command", command = ["a", "${ARG}"] },
	]`
	dir := home.Dir(t.TempDir())
	good, err := load(t, dir, toml, "PASS=first-one\nTOK=second-one\nARG=third-one")
	if err != nil || len(good.Notify) != 3 {
		t.Fatal(good.Warnings, err)
	}
	for _, later := range []string{toml, toml, "[night"} {
		c, _ := load(t, dir, later, "")
		if diff := cmp.Diff(good.Notify, c.Notify); diff != "" {
			t.Errorf("%q: %s", later, diff)
		}
		for name, value := range map[string]string{"PASS": "first-one", "TOK": "second-one", "ARG": "third-one"} {
			if !slices.Contains(c.Private, name) || !slices.Contains(c.Secrets, value) {
				t.Errorf("%q: %s is no secret", later, name)
			}
		}
	}
}

func TestLastGoodSettingsWithOnlyWebhooksStillLoad(t *testing.T) {
	dir := home.Dir(t.TempDir())
	_, _ = load(t, dir, "host = 'desk'", "")
	const old = `{"language":"ja","timezone":"UTC","host":"old","heartbeat":"","disabled":false,"start":30,"deadline":450,"verify":465,
		"notify":[{"name":"webhook","kind":"webhook","url":"http://a"}]}`
	if err := os.WriteFile(dir.State(lastGoodFile), []byte(old), 0o600); err != nil {
		t.Fatal(err)
	}
	if c, _ := load(t, dir, "[night", ""); c.Host != "old" || len(c.Notify) != 1 || c.Notify[0].URL != "http://a" {
		t.Errorf("got %+v", c)
	}
}
