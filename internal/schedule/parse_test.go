package schedule

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"

	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/text/texttest"
)

const daily3 = `"time": "03:00", "freq": "daily"`

var sameRule = cmp.Comparer(func(a, b Rule) bool { return a.String() == b.String() })

var encodings = map[string]encoding.Encoding{
	"UTF-8":             unicode.UTF8,
	"UTF-8 with BOM":    unicode.UTF8BOM,
	"UTF-16LE":          unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
	"UTF-16BE":          unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	"UTF-16LE, no mark": unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
	"Shift_JIS":         japanese.ShiftJIS,
}

func encoded(t testing.TB, e encoding.Encoding, s string) []byte {
	t.Helper()
	raw, err := e.NewEncoder().Bytes([]byte(s))
	if err != nil {
		t.Fatal(err)
	}
	return raw
}

func sample(t testing.TB) string {
	raw, err := os.ReadFile("testdata/sample.json")
	if err != nil {
		t.Fatal(err)
	}
	return string(raw)
}

func manyTasks(n int) []byte {
	raw := []byte(`{"tasks": [`)
	for i := range n {
		raw = fmt.Appendf(raw, "\n"+`{"id": "t%d", "name": "点検", "time": ["03:00", "9:30"], "freq": "weekly", "weekday": "mon", "retries": 1},`, i)
	}
	return append(raw, "]}"...)
}

func TestTasksTakeTheDefaultsAndTheChecks(t *testing.T) {
	var asked []string
	file, err := Parse("f", []byte(sample(t)), Checks{
		Agent:  func(typed string) (string, error) { return "proper-" + typed, nil },
		Prompt: func(id string) error { asked = append(asked, id); return nil },
	})
	if err != nil {
		t.Fatal(err)
	}
	want := Task{
		ID: "review", Enabled: true, OwnModel: true,
		Rule:    mustRule(t, `"time": "15:00", "freq": "weekly", "weekday": "mon,fri"`),
		Options: Options{Agent: "proper-codex", Model: "large", MaxBudgetUSD: 5, Timeout: 2730 * time.Second, CatchUp: 2 * time.Hour, Retries: 2},
	}
	if diff := cmp.Diff(want, file.Tasks[1], sameRule); diff != "" {
		t.Error(diff)
	}
	if sweep := file.Tasks[2]; sweep.Enabled || sweep.OwnModel || sweep.Model != "sonnet" || sweep.CatchUp != 0 {
		t.Errorf("got %+v", sweep)
	}
	if got := fmt.Sprint(asked, file.Tasks[3].Workdir, file.Tasks[4].Command); got != `[learn review close]C:\work[git pull]` {
		t.Error(got)
	}
}

func TestAFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	clean := sample(t)
	typed := func(pairs ...string) []byte { return []byte(strings.NewReplacer(pairs...).Replace(clean)) }
	variants := map[string][]byte{
		"CRLF":            typed("\n", "\r\n"),
		"CR":              typed("\n", "\r"),
		"comments":        typed(",\n", ", // \"why\" {\n", `"freq":`, `/* a */ "freq" /* b */ :`),
		"trailing commas": typed(" }", ", }", `"]`, `",]`, "}\n  ]", "},\n  ],"),
		"letter case":     typed(`"freq"`, `"Freq"`, "daily", "DAILY", "tasks", "Tasks", "true", "True", "max_budget_usd", "maxBudgetUSD"),
		"full width":      typed("03:00", "０３：００", "120", "１２０", "sonnet", "ｓｏｎｎｅｔ", "2.5", "２．５", `": `, `"：`, ", ", "，"),
		"quoted":          typed("120", `"120"`, "false", `"false"`, "[3, 9]", `["3", " 9"]`),
		"pasted spaces":   typed(" ", "\u00a0\u3000\u200b", "daily", " daily\u3000"),
		"notes and nulls": typed(`"defaults": {`, `"$schema": "x", "defaults": { "comment": "y",`, `"id"`, `"description": "z", "retries": null, "id"`),
		"Ctrl-Z":          []byte(clean + "\x1a"),
	}
	for name, e := range encodings {
		variants[name] = encoded(t, e, clean)
	}
	for name, raw := range variants {
		if diff := cmp.Diff(mustParse(t, []byte(clean)), mustParse(t, raw), sameRule); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestEachMistakeIsNamedOnceWithItsFix(t *testing.T) {
	task := func(keys string) string { return string(oneTask(keys)) }
	for _, c := range [][2]string{
		{" // nothing\n", "f:1: the file is empty"},
		{"[]", `write {"tasks"`},
		{`{"tasks": [{"id": "ke`, "not closed"},
		{"{\n\"tasks\": [\n", "f:3: the file ends inside the bracket opened on line 2"},
		{"{\"tasks\": []\r\n\"defaults\": {}}", `f:2: found a string in column 1, where a comma or } should be`},
		{`{"tasks": [}`, "close the bracket"},
		{`{"tasks": [,]}`, "extra comma"},
		{`{"tasks": []}}`, "the end of the file"},
		{`{“tasks”: []}`, "plain double quotes"},
		{`{} /* open`, "never closed"},
		{"# note\n{}", "with //"},
		{`{"task": []}`, `did you mean "tasks"?`},
		{`{"tasks": {}}`, `"tasks" cannot take an object`},
		{`{"tasks": ["a"]}`, `task 1: it is "a"`},
		{`{"defaults": {"time": "03:00"}}`, `defaults: "time" cannot be set here`},
		{`{"tasks": [{` + daily3 + `}]}`, `task 1: it has no "id"`},
		{`{"tasks": [{"id": "../a", ` + daily3 + `}]}`, `"../a" is not a plain name`},
		{`{"tasks": [{"id": "a\nb", ` + daily3 + `}]}`, `"a\nb" is not a plain name`},
		{`{"tasks": [{"id": "Defaults", ` + daily3 + `}]}`, "reserved"},
		{task(daily3 + "},\n{\"id\": \"A\", " + daily3), `f:2: task "A": duplicate id, first used on line 1`},
		{task(daily3 + `, "Time": "04:00"`), `"time" is already set`},
		{task(daily3 + `, "timeout": 5`), `did you mean "timeout_minutes"?`},
		{task(daily3 + `, "prompt": "x"`), `prompts/ID.prompt.md`},
		{task(daily3 + `, "cron": "x"`), `say when`},
		{task(daily3 + `, "tz": "x"`), `zone of the settings`},
		{task(daily3 + `, "disabled": true`), `"enabled": false`},
		{task(daily3 + `, "budget": 1`), `"max_budget_usd"?`},
		{task(daily3 + `, "days": 1`), `"weekday" (weekly)`},
		{task(daily3 + `, "cwd": "x"`), `"workdir"?`},
		{task(daily3 + `, "command": ["x"], "project": "a"`), `in no "project"`},
		{task(`"time": "3:00", "freq": "hourly"`), `use "interval"`},
		{task(`"time": "3:00", "freq": "weekdays"`), `use "weekly"`},
		{task(`"time": "3:00", "freq": "yearly"`), `use "monthly"`},
		{task(daily3 + `, "enabled": "maybe"`), "true or false"},
		{task(daily3 + `, "retries": 1.5`), "a whole number"},
		{task(daily3 + `, "timeout_minutes": 0`), "from 0.001"},
		{task(daily3 + `, "max_budget_usd": "NaN"`), `cannot be "NaN"`},
		{task(daily3 + `, "model": ["x"]`), "cannot take a list"},
		{task(daily3 + `, "command": "git pull"`), "one string"},
		{task(daily3 + `, "command": []`), "names no program"},
		{task(daily3 + `, "command": ["x"], "agent": "codex"`), "remove one"},
		{task(daily3 + `, "workdir": "C:\Users"`), `as \\ or /`},
		{task(daily3 + `, "workdir": "C:\temp"`), `as \\ or /`},
		{task(daily3 + `, "command": ["type", "C:\new"]`), `as \\ or /`},
		{task(daily3 + `, "weekday": "mon"`), `freq "daily" cannot use "weekday"`},
		{task(`"freq": "daily"`), `no "time"`},
		{task(`"freq": "daily", "time": []`), "empty list"},
		{task(`"freq": "daily", "time": "25:00"`), `"25:00" is not a time`},
		{task(`"time": "3:00"`), `no "freq"`},
		{task(`"time": "3:00", "freq": "dayly"`), `did you mean "daily"?`},
		{task(`"time": "3:00", "freq": "biweekly"`), `needs "anchor"`},
		{task(`"time": "3:00", "freq": "biweekly", "anchor": "01/02/2026"`), "year first"},
		{task(`"time": "3:00", "freq": "biweekly", "anchor": "2026-02-30"`), "2026-02-30"},
		{task(`"time": "3:00", "freq": "weekly", "weekday": "thursdy"`), `did you mean "thursday"?`},
		{task(`"time": "3:00", "freq": "weekly", "weekday": "mon-fri"`), "list each day"},
		{task(`"time": "3:00", "freq": "monthly", "day": 32`), "from 1 to 31"},
		{task(`"time": "3:00", "freq": "monthly", "day": 1, "months": [13]`), "not a month"},
		{task(`"freq": "interval", "every_minutes": 29`), "from 30 to 1440"},
		{task(`"freq": "interval", "every_minutes": 30, "time": ["1:00", "2:00"]`), `one "time"`},
		{strings.Repeat("[", MaxSize), "nested"},
		{"[" + strings.Repeat("1,", MaxSize/2-1), "too much"},
		{strings.Repeat(" ", MaxSize+1), "over 4 MiB"},
		{string(manyTasks(maxTasks + 1)), "5001 tasks"},
	} {
		_, err := Parse("f", []byte(c[0]), Checks{})
		if err == nil || !strings.Contains(err.Error(), c[1]) || strings.Contains(err.Error(), "\n") || !strings.Contains(err.Error(), "; ") {
			t.Errorf("%.100s: got %v, want %s", c[0], err, c[1])
			continue
		}
		texttest.WantJapanese(t, text.Japanese.Error(err))
	}
}

func TestMistakesAreListedTogetherInFileOrder(t *testing.T) {
	checks := Checks{
		Agent:  func(string) (string, error) { return "", errors.New("no such agent; define it") },
		Prompt: func(string) error { return errors.New("no prompt; write one") },
	}
	_, err := Parse("f", []byte(`{"tasks": [
		{"id": "a", "freq": "dayly",
		 "time": "25:00"}],
		"defaults": {"agent": "x"}}`), checks)
	want := `f:2: task "a": unknown freq "dayly"; did you mean "daily"?
f:2: task "a": no prompt; write one
f:3: task "a": "25:00" is not a time of day; write HH:MM, such as "07:30"
f:4: defaults: no such agent; define it`
	if err == nil || err.Error() != want {
		t.Errorf("got\n%v", err)
	}
	_, err = Parse("f", manyTasks(maxTasks), checks)
	if err == nil || strings.Count(err.Error(), "\n") != maxMistakes || !strings.Contains(err.Error(), "more mistakes") {
		t.Errorf("got\n%v", err)
	}
}

func TestChanges(t *testing.T) {
	before := sample(t)
	for _, c := range [][3]string{
		{`"03:00", "13:30"`, `"13:30", "3:00"`, ""},
		{"15:00", "16:00", "review: time 15:00 → 16:00"},
		{`"pull", "freq"`, `"fetch", "freq"`, "+ fetch|- pull"},
		{"sonnet", "opus", "defaults: model sonnet → opus"},
		{`"enabled": false`, `"model": "sonnet"`, "sweep: enabled false → true|sweep: model - → sonnet"},
		{`"biweekly", "anchor": "2026-03-01"`, `"daily"`, "sweep: freq biweekly → daily|sweep: anchor 2026-03-01 → -"},
		{`"git", "pull"`, `"git pull"`, `pull: command ["git","pull"] → ["git pull"]`},
		{"120", "60", "pull: every_minutes 120 → 60"},
	} {
		after := mustParse(t, []byte(strings.Replace(before, c[0], c[1], 1)))
		if got := strings.Join(Changes(mustParse(t, []byte(before)), after), "|"); got != c[2] {
			t.Errorf("%s: got %q", c[1], got)
		}
	}
	file, moved := mustParse(t, manyTasks(2)), mustParse(t, manyTasks(2))
	moved.Tasks[0], moved.Tasks[1] = moved.Tasks[1], moved.Tasks[0]
	if got := fmt.Sprint(Changes(nil, file), Changes(file, moved)); got != "[+ t0 + t1] [↑ t1]" {
		t.Error(got)
	}
}

func BenchmarkParse500Tasks(b *testing.B) {
	raw := manyTasks(500)
	for b.Loop() {
		mustParse(b, raw)
	}
}
