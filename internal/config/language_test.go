package config

import (
	"os"
	"strings"
	"testing"

	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/redact"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/text/texttest"
)

// The tests expect English, whatever the machine's locale.
func TestMain(m *testing.M) {
	_ = os.Unsetenv("LEDGER_LANG")
	_ = os.Setenv("LC_ALL", "C")
	os.Exit(m.Run())
}

// messages returns all that the settings say about themselves.
func messages(c *Config, err error) (all []string) {
	if err != nil {
		all = strings.Split(err.Error(), "\n")
	}
	for _, source := range c.Sources {
		if source.Unset != "" {
			all = append(all, source.Unset)
		}
	}
	return append(all, c.Warnings...)
}

// checkJapanese checks that settings have as many messages in Japanese as in English, with no more masked, and returns how many.
func checkJapanese(t *testing.T, dir home.Dir, source Source) int {
	t.Helper()
	english := messages(parse(dir, source))
	before := os.Getenv("LEDGER_LANG")
	t.Setenv("LEDGER_LANG", "ja")
	japanese := messages(parse(dir, source))
	t.Setenv("LEDGER_LANG", before)
	for _, message := range japanese {
		texttest.WantJapanese(t, message)
	}
	masks := func(all []string) int { return strings.Count(strings.Join(all, ""), redact.Mask) }
	if len(english) != len(japanese) || masks(japanese) > masks(english) {
		t.Errorf("%q became %q", english, japanese)
	}
	return len(japanese)
}

// These add to the cases of the other tests, which [load] reads in Japanese too.
func TestEveryMistakeIsExplainedInJapanese(t *testing.T) {
	const forge = "[[source]]\nkind = 'github'\nrepo = 'o/r'\n"
	for _, toml := range []string{
		"host = desk", "host = trash", "host = “desk”", "host ＝ 'a'", "host =\n", "host =", "host 'a'", "host = 'a' b", "host = 'a\n", `host = "a`, `host = """a`,
		`host = """a""""""`, `host = "\q"`, "host = 'a\x01'", "言語 = 'ja'", "［night］", "[night", "[[notify]", "night.", "```toml", "= 1", "a.\n", "x = $a", "x = [1 2]", "x = [1,", "x = [,]", "x = {a = 1",
		"x = 007", "x = 1__0", "x = 0x", "x = 25:00:00", "x = 2026-1-1", "[night]\n[night]", "[[notify]]\n[notify]", "night = 1", "host = 'a'\n[host]", "source = 1",
		"language = 'fr'", "[web]\nurl = 'desk'", "[retention]\ndays = -1", "[budget]\nunattended_per_day = -1",
		"[night]\nfix_rounds = 99\nparallel = 0\ndays = []\nagents = []\nverify = '00:30'\nprepare = [{ run = '' }]\nbase = '-x'\npush = 'origin'", "[night]\ndays = ['someday']",
		"[projects.a]\n[projects.A]", "[projects.a]\nworkdir = '.'\n[[source]]\nkind = 'file'\nproject = 'b'", "[[source]]\nkind = 'command'\nproject = 'b'\nlabel = 'x'",
		"[agents.codex]\nmax_budget_usd = 1\ntimeout = '1m'\nlimit_pattern = '('\nmounts = { a = 'b' }\naccount = '" + strings.Repeat("a", 201) + "'",
		"[agents.groq]\ncommand = ['a']\nlimit_pattern = 'a*'\nbase_url = 'a'", "[agents.a]\nkind = 'acp'\ncommand = ['a']\nkey = 'k'",
		"[[notify]]\nkind = 'desktop'\nname = 'a b'", "[log]\nstream = 'a'", "[log]\nurl = 'a'\ntoken = '${NOT_SET}'",
		forge, forge + "label = 'a,b'\ntoken = 'a b'\nurl = 'http://example.com'", forge + "label = 'a'\ntoken = '${NOT_SET}'\nurl = 'a'", "[[source]]\nkind = 'gitea'",
	} {
		if checkJapanese(t, home.Dir(t.TempDir()), Source{TOML: toml}) == 0 {
			t.Errorf("%q has no message", toml)
		}
	}
	if n := checkJapanese(t, home.Dir(t.TempDir()), Source{Secrets: "x\nPATH=/bin\nHTTPS_PROXY=http://"}); n != 3 {
		t.Errorf("secrets.env has %d messages", n)
	}
	t.Setenv("LC_ALL", "ja_JP.UTF-8")
	dir := home.Dir(t.TempDir())
	if err := os.Mkdir(dir.Secrets(), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(dir.Settings(), make([]byte, maxFile+1), 0o600); err != nil {
		t.Fatal(err)
	}
	texttest.WantJapanese(t, strings.Join(messages(Load(dir)), "\n"))
}

func TestBrokenSettingsChooseTheirOwnLanguage(t *testing.T) {
	for _, c := range []struct {
		locale, good, broken string
		want                 text.Lang
	}{
		{"C", "", "language = 'ja'\n[night", text.Japanese},
		{"C", "", "host = desk\nLanguage = \"ja_JP\" # mine", text.Japanese},
		{"C", "", "language = ja", text.Japanese},
		{"C", "", "language ＝ “ｊａ”", text.Japanese},
		{"C", "", "lang = 'ja'", text.Japanese},
		{"C", "", "[night]\nlanguage = '日本語'", text.Japanese},
		{"C", "", "# language = 'ja'\n[night", text.English},
		{"C", "", "[agents.claude.env]\nLANG = 'ja_JP.UTF-8'\n[night", text.English},
		{"C", "language = 'en'", "language = 'ja'\n[night", text.Japanese},
		{"C", "language = 'ja'", "[night", text.Japanese},
		{"ja_JP.UTF-8", "", "language = 'en'\n[night", text.English},
		{"ja_JP.UTF-8", "host = 'desk'", "language = 'fr'", text.Japanese},
	} {
		t.Setenv("LC_ALL", c.locale)
		dir := home.Dir(t.TempDir())
		if _, err := load(t, dir, c.good, ""); err != nil {
			t.Fatal(err)
		}
		got, err := load(t, dir, c.broken, "")
		if err == nil || got.Lang != c.want || Language(dir) != c.want || strings.Contains(err.Error(), "。") != (c.want == text.Japanese) {
			t.Errorf("%+v: got %s, %s and %v", c, got.Lang, Language(dir), err)
		}
	}
}

func TestBadSyntaxIsNotTakenForAnEarlierKeysWrongType(t *testing.T) {
	for _, line := range []string{"check = \"make\n", "check = 'make\n", "breaker = 03"} {
		key, _, _ := strings.Cut(line, " ")
		if _, err := load(t, home.Dir(t.TempDir()), "[night]\ncount = 1\n"+line, ""); err == nil || !strings.Contains(err.Error(), "toml:3: "+key+": ") {
			t.Errorf("%q: got %v", line, err)
		}
	}
}
