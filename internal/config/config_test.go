package config

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"nightledger.example/ledger/internal/home"
)

// load writes the two files and reads them. It also checks that all their messages come in Japanese.
func load(t *testing.T, dir home.Dir, toml, secrets string) (*Config, error) {
	t.Helper()
	for path, content := range map[string]string{dir.Settings(): toml, dir.Secrets(): secrets} {
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	source, _ := readSource(dir)
	checkJapanese(t, dir, source)
	return Load(dir)
}

func TestEverySettingIsRead(t *testing.T) {
	toml, err := os.ReadFile("testdata/every-setting.toml")
	if err != nil {
		t.Fatal(err)
	}
	dir := home.Dir(t.TempDir())
	c, err := load(t, dir, "\ufeff"+strings.ReplaceAll(string(toml), "\n", "\r\n"),
		"# comment\r\nexport HC_URL = 'https://beat.example/a b'\r\nHOOK_URL=https://chat.example/x#y # comment\r\n")
	if err != nil {
		t.Fatal(err)
	}
	if c.Heartbeat != "https://beat.example/a b" || c.Notify[0].URL != "https://chat.example/x#y" ||
		c.Night.Timeout != 35*time.Minute || c.Night.BudgetUSD != 20 || !c.Night.Prepare[1].Required ||
		c.Agents["mine"].Command[0] != filepath.Join(string(dir), "my-agent") || !c.Agents["claude"].APIBilling {
		t.Errorf("got %+v", c)
	}
	if !slices.Contains(c.Private, "HOOK_URL") || !slices.Contains(c.Secrets, c.Heartbeat) || len(c.Warnings) != 0 {
		t.Errorf("private %v, warnings %v", c.Private, c.Warnings)
	}
}

func TestCaseSpacingAndQuotesDoNotMatter(t *testing.T) {
	c, err := load(t, home.Dir(t.TempDir()), "TimeZone = 'asia/tokyo'\n[Night]\nStart = ' 1:15'\n　count\u00a0=　3\ntimeout = '1 H 5 min'\nagents = [' Claude']\n", "")
	if err != nil || c.Zone.String() != "Asia/Tokyo" || c.Night.Start != 75 || c.Night.Count != 3 || c.Night.Timeout != 65*time.Minute {
		t.Errorf("got %+v, %v", c, err)
	}
}

func TestPathInTheSecretsFileIsNotTakenFromChildren(t *testing.T) {
	c, err := load(t, home.Dir(t.TempDir()), "", "PATH=/usr/bin:/opt/x")
	if err != nil || slices.Contains(c.Private, "PATH") || len(c.Warnings) != 1 {
		t.Errorf("private %v, warnings %v: %v", c.Private, c.Warnings, err)
	}
}

func TestEachFaultNamesItsLineKeyAndFix(t *testing.T) {
	for toml, want := range map[string]string{
		"[night]\nnight.enabled = false":                                 "toml:2: unknown key night.night; under [night], write enabled alone",
		"[agents.a]\nkind = 'acp'":                                       "agents.a.command: it is missing",
		"[agents.a]\nkind = 'acp'\ncommand = ['a']\nallow = ['exekute']": `did you mean "execute"?`,
		"[agents.claude]\nallow = ['execute']":                           `toml:2: agents.claude.allow: only an agent with kind = "acp"`,
		"[agents.claude]\nmode = 'plan'":                                 `toml:2: agents.claude.mode: only an agent with kind = "acp"`,
		"[night]\nkind = 'discord'":                                      "toml:2: unknown key night.kind; if it is a channel's, write a line [[notify]] above it",
		"[night]\ndeadlin = '07:30'":                                     `toml:2: unknown key night.deadlin; did you mean "deadline"?`,
		"[nihgt]\nstart = '1:00'":                                        `toml:1: unknown key nihgt; did you mean "night"?`,
		"[night]\n\ntimezone = 'UTC'":                                    "toml:3: unknown key night.timezone; it belongs at the top",
		"timeout = '1m'":                                                 "toml:1: unknown key timeout; it belongs under [night]",
		"[night]\nprepare = [{ run = 'a', requird = true }]":             `toml:2: unknown key night.prepare.requird; did you mean "required"?`,
		"[night]\nprepare = ['git fetch']":                               "toml:2: night.prepare has the wrong type; write it like prepare = [{",
		"[night]\nagents = 'claude'":                                     `toml:2: night.agents has the wrong type; write it like agents = ["claude"]`,
		"[night]\nenabled = 'yes'":                                       "toml:2: night.enabled has the wrong type",
		"[night]\nagents = ['cluade']":                                   `toml:2: night.agents: "cluade" is not known; did you mean "claude"?`,
		"[night]\ntimeout = 35":                                          `toml:2: night.timeout: "35" is not a length of time`,
		"[night]\nstart = '25:00'":                                       `toml:2: night.start: "25:00" is not a time of day`,
		"[night]\ncount = 0":                                             `toml:2: night.count: "0" is not a count`,
		"[night]\nworkdir = \"C:\\Users\"":                               "single quotes",
		"[night]\ncount = 1\ncount = 2":                                  "once",
		"\n[night\n":                                                     "toml:2: ",
		"timezone = 'Mars/Base'":                                         `toml:1: timezone: "Mars/Base" is not a time zone`,
		"host = 'a.b'":                                                   "toml:1: host: ",
		"[budget]\nnight_usd = -1":                                       "toml:2: budget.night_usd: ",
		"notify = 'http://a'":                                            "[[notify]]",
		"[[notify]]\nurl = 'http://a'\n[[notify]]\nurl = '${NOT_SET}'":   "toml:4: notify[2].url: ${NOT_SET} has no value",
		"\n[[notify]]\nkind = 'webhook'":                                 "toml:2: notify[1].url: this is not a URL",
		"[agents.mine]\nkind = 'command'":                                "toml:1: agents.mine.command: it is missing",
	} {
		if _, err := load(t, home.Dir(t.TempDir()), toml, ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q\n got %v\nwant %s", toml, err, want)
		}
	}
	if _, err := load(t, home.Dir(t.TempDir()), "", "A=1\nhunter2-pasted-alone\n"); err == nil ||
		!strings.Contains(err.Error(), "secrets.env:2") || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("got %v", err)
	}
}

func TestBrokenSettingsCanStillBeReported(t *testing.T) {
	dir := home.Dir(t.TempDir())
	c, err := load(t, dir, "typo = 1\n[[notify]]\nurl = 'http://first.example'", "")
	if err == nil || len(c.Notify) != 1 {
		t.Fatalf("with no good settings yet: %v, %v", c.Notify, err)
	}
	good := "host = 'desk'\ntimezone = 'Asia/Tokyo'\n[night]\nverify = '08:00'\n[[notify]]\nurl = '${HOOK}'"
	if _, err := load(t, dir, good, "HOOK=http://second.example"); err != nil {
		t.Fatal(err)
	}
	for _, broken := range []string{"[night", good} {
		c, err = load(t, dir, broken, "")
		if err == nil || c.Host != "desk" || c.Zone.String() != "Asia/Tokyo" || c.Night.Verify != 480 || c.Notify[0].URL != "http://second.example" {
			t.Errorf("%q: %+v, %v", broken, c, err)
		}
	}
}

func TestABaseServesPullRequestsWithoutWorktrees(t *testing.T) {
	const settings = "[night]\nbase = 'origin/next'\n[[source]]\nkind = 'github'\nrepo = 'o/r'\nlabel = 'night'\ntoken = 'abcdefgh12345678'\npull_requests = "
	for pulls, warns := range map[string]bool{"true": false, "false": true} {
		c, err := load(t, home.Dir(t.TempDir()), settings+pulls, "")
		if err != nil || strings.Contains(strings.Join(c.Warnings, ""), "night.base") != warns {
			t.Errorf("%s: got %q and %v", pulls, c.Warnings, err)
		}
	}
}
