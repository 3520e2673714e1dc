package todo

import (
	"fmt"
	"testing"
)

func TestOverrides(t *testing.T) {
	for item, want := range map[string]string{
		"Fix it\n  workdir: C:\\my app\n  - **Agent:** `codex`\n\tＴＩＭＥＯＵＴ：　５分 # long": `[[workdir C:\my app] [agent codex] [timeout ５分]]`,
		"Fix it\n`agent: claude`\n* Workdir : \"../b\"":                               "[[agent claude] [workdir ../b]]",
		"直す\n　作業フォルダ：../a\n  ・作業フォルダ: b\n  **作業ﾌｫﾙﾀﾞ**：c\n  作業メモ：d":                   "[[workdir ../a] [workdir b] [workdir c]]",
		"timeout: raise it\nthe agent: x\nagents: y\nagent:":                          "[]",
		"Fix it\n````yaml\n```\ntimeout: 5\n````\ntimeout: 1m":                        "[[timeout 1m]]",
	} {
		var pairs [][2]string
		for _, o := range Overrides(item) {
			pairs = append(pairs, [2]string{o.Key, o.Value})
		}
		if got := fmt.Sprint(pairs); got != want {
			t.Errorf("%q: got %s", item, got)
		}
	}
}

func TestOnlyACodeSpanIsACheck(t *testing.T) {
	for line, want := range map[string]string{
		"check: `go test ./...`":             "go test ./...",
		"- **Check**：　` make # all `  # why": "make # all",
		"check: ``echo `date` ``":            "echo `date`",
		"check: `grep \"*\" 'a'`":            `grep "*" 'a'`,
		"check: go test":                     "",
		"check: `rm` is never called":        "",
		"check: that `make` and `make all`":  "",
		"check: `make` and `make all`":       "",
		"check: `make":                       "",
		"`check: make`":                      "",
		"check: ``":                          "",
	} {
		got := ""
		for _, o := range Overrides("Title\n" + line) {
			got += o.Value
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}
