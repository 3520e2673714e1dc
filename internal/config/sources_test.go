package config

import (
	"slices"
	"strings"
	"testing"

	"nightledger.example/ledger/internal/home"
)

func forgeTable(more string) Source {
	return Source{TOML: "[[source]]\nlabel = 'night'\ntoken = '${T}'\n" + more, Secrets: "T=a-long-token"}
}

func TestAForgeIsFoundFromItsSiteOrItsAPI(t *testing.T) {
	for typed, want := range map[string]string{
		"kind = 'GitHub'": "https://api.github.com",
		"kind = 'github'\nurl = 'https://GitHub.com/'":             "https://api.github.com",
		"kind = 'github'\nurl = 'https://git.example.com'":         "https://git.example.com/api/v3",
		"kind = 'github'\nurl = 'https://git.example.com/api/v3/'": "https://git.example.com/api/v3",
		"kind = 'github'\nurl = 'https://api.firm.ghe.com'":        "https://api.firm.ghe.com",
		"kind = 'gitlab'": "https://gitlab.com/api/v4",
		"kind = 'gitlab'\nurl = ' https://example.com/lab/api/v4 '":  "https://example.com/lab/api/v4",
		"kind = 'Forgejo'\nurl = 'https://example.com:3000/forgejo'": "https://example.com:3000/forgejo/api/v1",
	} {
		c, err := parse(home.Dir(t.TempDir()), forgeTable("repo = ' o/r.git'\n"+typed))
		if err != nil || c.Sources[0].URL != want || c.Sources[0].Repo != "o/r" || !slices.Contains(c.Private, "T") {
			t.Errorf("%s: got %+v and %v", typed, c.Sources, err)
		}
	}
}

func TestAWrongSourceNamesItsLineAndTheFix(t *testing.T) {
	for typed, want := range map[string]string{
		"kind = 'gitea'\nrepo = 'o/r'":                                     ":1: source[1].url: write the server's address",
		"kind = 'github'\nrepo = 'https://github.com/o/r'":                 `:5: source[1].repo: "https://github.com/o/r" is not a repository's name`,
		"kind = 'github'\nrepo = 'o/..'":                                   "is not a repository's name",
		"kind = 'github'\nrepo = 'o/r'\nurl = 'https://me:pw@example.com'": ":6: source[1].url: write the server's address",
		"kind = 'githib'":                                                  `"githib" is not known; did you mean`,
		"kind = 'file'":                                                    "source[1].path: it is missing",
		"kind = 'command'":                                                 "source[1].command: it is missing",
		"kind = 'github'\nrepo = 'o/r'\nproject = 'site'":                  "source[1].project",
		"kind = 'github'\nrepo = 'o/r'\nlabels = 'x'":                      "unknown key source.labels",
		"kind = 'file'\npath = 'a'\n[web]\nurl = 'https://desk/?token=1'":  "web.url: write the address",
	} {
		if _, err := parse(home.Dir(t.TempDir()), forgeTable(typed)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", typed, err, want)
		}
	}
}
