package todo

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"nightledger.example/ledger/internal/redact"
	"nightledger.example/ledger/internal/text"
)

var today = time.Date(2026, 1, 1, 0, 30, 0, 0, time.UTC)

func parse(t testing.TB, source string, headings ...string) File {
	t.Helper()
	file, err := Parse(source, Options{Headings: headings, Today: today, Mask: redact.New().Text})
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func samples(t testing.TB) map[string]string {
	paths, _ := filepath.Glob("testdata/*.md")
	all := map[string]string{}
	for _, path := range paths {
		var err error
		if all[path], err = text.ReadFile(path, MaxSize); err != nil {
			t.Fatal(err)
		}
	}
	if len(all) == 0 {
		t.Fatal("no samples")
	}
	return all
}

func TestSamples(t *testing.T) {
	type dropped struct{ Title, Reason string }
	type answer struct {
		Items   []string
		Dropped []dropped
	}
	for path, source := range samples(t) {
		var got, want answer
		raw, _ := os.ReadFile(strings.TrimSuffix(path, ".md") + ".want.json")
		if err := json.Unmarshal(raw, &want); err != nil {
			t.Fatal(err)
		}
		for _, e := range parse(t, source).Entries {
			if e.Dropped == "" {
				got.Items = append(got.Items, e.Title)
			} else {
				got.Dropped = append(got.Dropped, dropped{e.Title, string(e.Dropped)})
			}
		}
		if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("%s:\n%s", path, diff)
		}
	}
}

func TestEntries(t *testing.T) {
	for source, want := range map[string]string{
		"## Blocked tasks\n- a\n## Tasks completed today\n- b\n## 保留タスク\n- c\n## Tasks\n- b": "8:b=done",
		"\x1b[32m1. a\x1b[0m\n2.\u00a0b":                 "1:a 2:b",
		"## Blocked tasks\n### Task 1: a\n## Tasks\n- b": "4:b",
		"- a\n- b":                           "1:a 2:b",
		"## 【TODO】\n- a\n## Pendientes\n- b": "2:a 4:b",
		"## TODO\n- a 2026-01-02以降\n- b (not before 2026-01-01)": "2:a 2026-01-02以降=blocked 3:b (not before 2026-01-01)",
		"## TODO\n- ⛔ a\n- b（判断待ち）\n## TODO\n- a\n- b":           "2:⛔ a=blocked 3:b（判断待ち）=blocked 5:a=duplicate 6:b=duplicate",
		"## TODO\n- read items[x]\n- fix `[x]`\n- 2*3*4":         "2:read items[x] 3:fix [x] 4:2*3*4",
		"# Plan\n## Task 1: a\n### Steps\n- s\n## ✅ Task 2: b":   "2:a 5:b=done",
		"## Notes\n### Task 1: a\n## TODO\n  - b\n- c":           "4:b 5:c",

		"- 【保留】a\n- b（確認待ち）\n- c ※判断待ち\n- d (on hold: legal)\n- a\n- c\n- d":                  "1:【保留】a=blocked 2:b（確認待ち）=blocked 3:c ※判断待ち=blocked 4:d (on hold: legal)=blocked 5:a=duplicate 6:c=duplicate 7:d=duplicate",
		"- a（保留中の注文も）\n- b ※確認待ちの件は除く\n- 保留を解く":                                               "1:a（保留中の注文も） 2:b ※確認待ちの件は除く 3:保留を解く",
		"- 【済】a\n- b（完了）\n- c (Done)\n- ✔ d\n☑ e\n□ f\n- a\n- b":                              "1:a=done 2:b=done 3:c=done 4:d=done 5:e=done 6:f 7:a=done 8:b=done",
		"- 【完了】ボタンを直す\n- [Done] button\n- close(done)\n- a `(done)`\n- （済）の印を消す\n- b（完了後に通知）": "1:【完了】ボタンを直す 2:[Done] button 3:close(done) 4:a (done) 5:（済）の印を消す 6:b（完了後に通知）",
		"## 本日完了したタスク\n- a\n## 今日やったこと\n- b\n## 未完了タスク\n- a\n- b\n- c":                        "6:a=done 7:b=done 8:c",
		"# TODO\n## 前提\n- a\n## 注意点\n- b\n## やったこと\n- c\n## 画面\n- d":                          "9:d",
		"【残TODO】\n・a\n【画面】\n・b\n■完了\n・c\n【メモ】\n・d":                                            "2:a 4:b",
		"1. a\n【メモ】\n2. b":                   "1:a 3:b",
		"## TODO\n1. a\n【残TODO】\n【メモ】\n2. b": "2:a 5:b",
		"- その他は前回の引き継ぎを参照\n- aを直す。詳細は前回分を参照": "1:その他は前回の引き継ぎを参照=pointer 2:aを直す。詳細は前回分を参照",
	} {
		var got []string
		for _, e := range parse(t, source, "PENDIENTES").Entries {
			got = append(got, strings.TrimSuffix(fmt.Sprintf("%d:%s=%s", e.Line, e.Title, e.Dropped), "="))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q\n got %v\nwant %s", source, got, want)
		}
	}
}

func TestTextIsTheWholeItemAndNoMore(t *testing.T) {
	got := parse(t, "## TODO\n7. [ ] **a**\n   ```\n\n   - x\n   ```\n\n   more\n- sub\n\nprose\n").Entries
	if want := "**a**\n   ```\n\n   - x\n   ```\n\n   more\n- sub"; len(got) != 1 || got[0].Text != want {
		t.Errorf("got %+v", got)
	}
}

func TestBackgroundIsTheTopBlocksAlone(t *testing.T) {
	for source, want := range map[string]string{
		"## 前提\nnew\n## TODO\n- a\n---\n## 前提\nold":                            "## 前提\nnew",
		"## 2026-01-02 夜\n### TODO\n- a\n## 2026-01-01 夜\n### Context\nold":    "",
		"<!-- NEXT-SESSION -->\n## 対象\nnew\n<!-- NEXT-SESSION -->\n## 前提\nold": "## 対象\nnew",
		"# Context\nnew\n## TODO\n- a\n## Style\ntabs":                         "# Context\nnew\n## Style\ntabs",
	} {
		if got := parse(t, source).Background; got != want {
			t.Errorf("%q gave %q", source, got)
		}
	}
}

func TestTextWithoutTasksIsNotUnderstood(t *testing.T) {
	for source, want := range map[string]bool{"": true, "## TODO\n": true, "## Done\n- a": true, "## Cosas\n- a": false, "prose": false} {
		if parse(t, source).Understood != want {
			t.Errorf("%q: want %v", source, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, source := range samples(f) {
		f.Add([]byte(source))
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		source := text.DecodeFile(raw)
		last, texts := 0, map[string]bool{}
		for _, e := range parse(t, source).Entries {
			if e.Title == "" || e.Line <= last || e.Line > strings.Count(source, "\n")+1 || e.Dropped == "" && texts[e.Identity] {
				t.Fatalf("%+v", e)
			}
			last = e.Line
			texts[e.Identity] = texts[e.Identity] || e.Dropped == ""
		}
	})
}

func BenchmarkParse(b *testing.B) {
	for _, n := range []int{1000, 10000} {
		var source strings.Builder
		source.WriteString("## TODO\n")
		for i := range n {
			fmt.Fprintf(&source, "%d. **Add a regression test for the monthly report exporter** `case %d` again\n   - 詳細\n", i, i)
		}
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				parse(b, source.String())
			}
		})
	}
}
