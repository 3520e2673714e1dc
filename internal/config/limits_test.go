package config

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"nightledger.example/ledger/internal/home"
)

func numbered(format string, count int) string {
	var all strings.Builder
	for i := range count {
		fmt.Fprintf(&all, format, i)
	}
	return all.String()
}

func TestInputOverALimitIsRefusedByName(t *testing.T) {
	const entries = "limit of 5000 keys"
	for name, c := range map[string]struct{ toml, secrets, want string }{
		"unknown keys":     {toml: numbered("k%d=1\n", 90000), want: "ledger.toml:5001: the file is over the " + entries},
		"tables":           {toml: numbered("[t%d]\n", 90000), want: entries},
		"channels":         {toml: strings.Repeat("[[notify]]\n", 90000), want: entries},
		"duplicate keys":   {toml: strings.Repeat("host='a'\n", 90000), want: entries},
		"inline table":     {toml: "x={" + numbered("k%d=1,", 90000) + "z=1}", want: entries},
		"list":             {toml: "[night]\nagents=[" + strings.Repeat("'a',", 200000) + "]", want: entries},
		"nested lists":     {toml: "x=" + strings.Repeat("[", 1000000), want: "ledger.toml:1: "},
		"nested tables":    {toml: "x=" + strings.Repeat("{a=", 9000) + "1" + strings.Repeat("}", 9000), want: "limit of 500 bytes"},
		"dotted key":       {toml: strings.Repeat("a.", 400000) + "a=1", want: "limit of 500 bytes"},
		"big file":         {toml: strings.Repeat("#", maxFile+1), want: "the limit is 1 MiB"},
		"references":       {toml: "heartbeat='" + strings.Repeat("${A}", 200000) + "'", want: "limit of 5000 uses"},
		"long values":      {toml: "heartbeat='" + strings.Repeat("${A}", 4000) + "'", secrets: "A=" + strings.Repeat("x", 500000), want: "limit of 1 MiB in all"},
		"secrets":          {secrets: numbered("K%d=1\n", 90000), want: "secrets.env: the file is over the limit of 5000 lines"},
		"bad secrets":      {secrets: strings.Repeat("x\n", 5000), want: "secrets.env:20: "},
		"keys, in limit":   {toml: numbered("k%d=1\n", 5000), want: "unknown key k19"},
		"agents, in limit": {toml: "[night]\nagents=[" + numbered("'unknown-%d',", 2400) + "]\n" + numbered("[agents.agent-%d]\ncommand=['a']\n", 800), want: `"unknown-0" is not known`},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := load(t, home.Dir(t.TempDir()), c.toml, c.secrets)
			if err == nil || !strings.Contains(err.Error(), c.want) || len(err.Error()) > 30000 {
				t.Errorf("got %.500v, want %s", err, c.want)
			}
		})
	}
}

func TestASecretIsMaskedBeforeAnErrorShortensIt(t *testing.T) {
	secret := "starfruit" + strings.Repeat("0a1B2c3D4e", 9)
	for _, toml := range []string{
		"language = '%s'", "timezone = '%s'", "host = '%s'", "%s = 1", "%s = x", "[%s]", "[night]\nstart = '%s'", "[night]\ncount = '%s'",
		"[night]\ntimeout = 'in %s'", "[night]\nagents = ['%s']", "[budget]\nnight_usd = '%s'", "[[notify]]\nkind = '%s'",
		"language = '%[1]s-2'\n[log]\nurl = 'a'\ntoken = '%[1]s'",
	} {
		secrets := "LOGIN=" + secret
		if strings.Contains(toml, "token") {
			secrets = ""
		}
		_, err := load(t, home.Dir(t.TempDir()), fmt.Sprintf(toml, secret), secrets)
		if err == nil || strings.Contains(err.Error(), "starfruit") {
			t.Errorf("%q: %v", toml, err)
		}
	}
}

const withChannel = "host = 'desk'\n[night]\ncount = 3\n[[notify]]\nurl = 'http://hook.example/a'\n"

func TestLostSettingsKeepTheLastGoodChannel(t *testing.T) {
	write := func(content string) func(string) error {
		return func(path string) error { return os.WriteFile(path, []byte(content), 0o600) }
	}
	for _, c := range []struct {
		lose func(path string) error
		want string
	}{
		{write(""), "is empty"},
		{write("\ufeff \r\n\t\n"), "is empty"},
		{write("# settings\n[night]\n"), "table headers and no values"},
		{write(strings.Repeat("\x00", 300)), "NUL bytes"},
		{write("host = 'desk'\n\x00\x00\x00"), "ledger.toml:2: the file holds NUL bytes"},
		{os.Remove, "is missing"},
		{func(path string) error { _ = os.Remove(path); return os.Mkdir(path, 0o700) }, "not a file"},
	} {
		dir := home.Dir(t.TempDir())
		if _, err := load(t, dir, withChannel, ""); err != nil {
			t.Fatal(err)
		}
		if err := c.lose(dir.Settings()); err != nil {
			t.Fatal(err)
		}
		for range 2 {
			got, err := Load(dir)
			if err == nil || !strings.Contains(err.Error(), c.want) || len(got.Notify) != 1 || got.Host != "desk" {
				t.Errorf("%s: channels %v, host %s, error %v", c.want, got.Notify, got.Host, err)
			}
		}
	}
}

func TestChannelsAreKeptUntilTheUserRemovesThem(t *testing.T) {
	dir := home.Dir(t.TempDir())
	truncated, _, _ := strings.Cut(withChannel, "[[notify]]")
	for i, step := range []struct {
		toml     string
		channels int
		kept     bool
	}{
		{"", 0, false}, {truncated, 0, false}, {"", 0, false},
		{withChannel, 1, false}, {truncated, 1, true}, {truncated, 1, true},
		{"notify = []\n" + truncated, 0, false}, {truncated, 0, false}, {"", 0, false},
		{withChannel, 1, false}, {"host = 'desk'", 1, true}, {withChannel, 1, false}, {"language = 'ja'", 0, false},
	} {
		c, err := load(t, dir, step.toml, "")
		if err != nil || len(c.Notify) != step.channels || c.ChannelsKept != step.kept {
			t.Errorf("step %d: channels %v, kept %v, error %v", i, c.Notify, c.ChannelsKept, err)
		}
	}
}

func TestLostSettingsAreExplainedInTheUsersLanguage(t *testing.T) {
	t.Setenv("LEDGER_LANG", "")
	for _, c := range []struct{ language, left, want string }{
		{"en", "# nothing\n", "holds only comments"},
		{"en", "[night]\n", "has table headers and no values"},
		{"ja", "[night]\n", "値がありません。このホームには以前は設定がありました"},
	} {
		dir := home.Dir(t.TempDir())
		if _, err := load(t, dir, fmt.Sprintf("language = %q\n[[notify]]\nurl = 'http://127.0.0.1/'", c.language), ""); err != nil {
			t.Fatal(err)
		}
		if _, err := load(t, dir, c.left, ""); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s, %q: got %v", c.language, c.left, err)
		}
	}
}
