package schedule

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/japanese"

	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/text/texttest"
)

// edit runs a command such as "set a time=04:00".
func edit(raw []byte, command string) ([]byte, error) {
	words := strings.Fields(command)
	switch words[0] {
	case "add":
		return Add(raw, words[1], words[2:])
	case "set":
		return Set(raw, words[1], words[2:])
	}
	return Remove(raw, words[1])
}

const (
	rows = `{
  // 表の説明
  "tasks": [
    // about a
    { "id": "a", "time": "03:00", "freq": "daily" }, // beside a
    // about b
    { "id": "b", "freq": "weekly", "weekday": ["mon"], "time": "3:00" } // beside b
    // the end
  ]
}
`
	tall = `{
	"name": "表",
	"tasks": [
		{
			"id": "a",
			"time": [
				"03:00", // early
				"09:00", // late
			],
			"freq": "daily", // always
		},
	],
}`
	tight = `{"tasks":[{"id":"a","name":"表"},{"id":"b","Time":"x","time":"y","tme":1}]}`
)

// Each case gives the text that the edit replaces, and what takes its place.
var edits = []struct{ file, command, old, with string }{
	{rows, "set a time=4:00", `"03:00"`, `"04:00"`},
	{rows, "set A TIME=09:00,13:00", `"03:00"`, `["09:00", "13:00"]`},
	{rows, "set a time=[09:00,13:00]", `"03:00"`, `["09:00", "13:00"]`},
	{rows, "set a enabled=False retries=２ name=12", `"daily" }`, `"daily", "enabled": false, "retries": 2, "name": "12" }`},
	{rows, `set a command=["a&b","c"] workdir=C:\作業`, `"daily" }`, `"daily", "command": ["a&b", "c"], "workdir": "C:\\作業" }`},
	{rows, "set a time=", ` "time": "03:00",`, ``},
	{rows, "set a freq= model=", `, "freq": "daily"`, ``},
	{rows, "set a id=c", `"id": "a"`, `"id": "c"`},
	{rows, "set b weekday=fri", `["mon"]`, `["fri"]`},
	{rows, "set b weekday=mon,金", `["mon"]`, `["mon", "金"]`},
	{rows, "set b freq=monthly day=last months=3", `"weekly", "weekday": ["mon"], "time": "3:00"`, `"monthly", "time": "3:00", "day": "last", "months": [3]`},
	{rows, "set b freq=wekly", `"weekly"`, `"wekly"`},
	{rows, "set defaults model=opus retries=1", "{\n", "{\n  \"defaults\": { \"model\": \"opus\", \"retries\": 1 },\n"},
	{rows, "add c time=5:00 freq=Daily name=", " // beside b\n", ", // beside b\n    { \"id\": \"c\", \"time\": \"05:00\", \"freq\": \"daily\" }\n"},
	{rows, "remove a", "    { \"id\": \"a\", \"time\": \"03:00\", \"freq\": \"daily\" }, // beside a\n", ""},
	{rows, "remove b", rows[strings.Index(rows, ", // beside a"):strings.Index(rows, "    // the end")], " // beside a\n    // about b\n"},
	{tall, "set a retries=1", "// always\n", "// always\n\t\t\t\"retries\": 1,\n"},
	{tall, "set a freq=", "\t\t\t\"freq\": \"daily\", // always\n", ""},
	{tall, "set a time=04:00,09:00", "03:00", "04:00"},
	{tall, "set a time=09:00,10:00", "\"03:00\", // early\n\t\t\t\t\"09:00\", // late", "\"09:00\", // late\n\t\t\t\t\"10:00\","},
	{tall, "add b weekday=mon,fri", "\t\t},\n", "\t\t},\n\t\t{\n\t\t\t\"id\": \"b\",\n\t\t\t\"weekday\": [\n\t\t\t\t\"mon\",\n\t\t\t\t\"fri\",\n\t\t\t],\n\t\t},\n"},
	{tight, "add c time=1:00,2:00", "}]", `},{"id":"c","time":["01:00","02:00"]}]`},
	{tight, "set b time=01:00 tme=", `"x","time":"y","tme":1`, `"01:00"`},
	{tight, "set defaults retries=1", "]}", `],"defaults":{"retries":1}}`},
	{tight, "remove a", `{"id":"a","name":"表"},`, ""},
	{"{\n  \"tasks\": [\n    // 表\n  ]\n}", "add a", "表\n", "表\n    { \"id\": \"a\" }\n"},
	{"{\"tasks\": [{\"id\": \"a\" // 表\n}]}", "set a day=1", `"a"`, `"a", "day": 1`},
	{"{\"tasks\": [{\"id\": \"a\"}, /* 表 */ {\"id\": \"b\"}]}", "remove a", `{"id": "a"}, `, ""},
}

func TestAnEditChangesNothingElseInAnyEncoding(t *testing.T) {
	for _, c := range edits {
		if !strings.Contains(c.file, c.old) {
			t.Fatalf("%s: the file has no %q", c.command, c.old)
		}
		for name, e := range encodings {
			for _, eol := range []string{"\n", "\r\n"} {
				saved := func(s string) []byte { return encoded(t, e, strings.ReplaceAll(s, "\n", eol)) }
				raw := saved(c.file)
				got, err := edit(raw, c.command)
				if want := saved(strings.Replace(c.file, c.old, c.with, 1)); err != nil || !bytes.Equal(got, want) {
					t.Fatalf("%s, %s, %q: got %v\n%s\nwant\n%s", c.command, name, eol, err, text.DecodeFile(got), text.DecodeFile(want))
				}
				if !bytes.Equal(raw, saved(c.file)) {
					t.Fatalf("%s wrote to its input", c.command)
				}
			}
		}
	}
}

func TestANewFile(t *testing.T) {
	got, err := Add(nil, "a", []string{"time=03:00", "freq=daily"})
	if want := "{\n  \"tasks\": [\n    { \"id\": \"a\", " + daily3 + " }\n  ]\n}\n"; err != nil || string(got) != want {
		t.Errorf("got %v\n%s", err, got)
	}
}

func TestShiftJISKeepsItsBytesAndEscapesWhatItLacks(t *testing.T) {
	// Both codes are 髙, and an encoder knows only one of them.
	comment := []byte("// \xee\xe0 \xfb\xfc\n")
	raw := slices.Concat(comment, encoded(t, japanese.ShiftJIS, string(oneTask(daily3+`, "name": "表"`))))
	got, err := edit(raw, "set a name=能é🌙")
	if err != nil || !bytes.HasPrefix(got, comment) || !bytes.Contains(got, []byte("\"\x94\x5c\\u00e9\\ud83c\\udf19\"")) {
		t.Fatalf("got %v, %q", err, got)
	}
	if name := mustParse(t, got).Tasks[0].Name; name != "能é🌙" {
		t.Error(name)
	}
}

func TestRefusedEdits(t *testing.T) {
	for _, c := range [][3]string{
		{rows, "add A", `task "a" already exists, on line 5`},
		{rows, "add ../c", "not a plain name"},
		{rows, "add defaults", "reserved"},
		{rows, "set a id=b", "already exists"},
		{rows, "set a id=", "not a plain name"},
		{rows, "add c id=d", "id is given twice"},
		{"[]", "add a", "not an object"},
		{string(manyTasks(11)), "remove absent", "list the schedule"},
		{rows, "set a", "nothing to set"},
		{rows, "set a time", "not KEY=VALUE"},
		{rows, "set a modl=x", `did you mean "model"?`},
		{rows, "set a modl=", `did you mean "model"?`},
		{rows, "set a time=1:00 time=2:00", "given twice"},
		{rows, "set a time=[]", "empty list"},
		{rows, "set a command=[git,pull]", "not a JSON list"},
		{rows, "set defaults time=03:00", "set it in a task"},
		{sample(t), "remove revew", `did you mean "review"?`},
		{`{"tasks": [{"id": "a"}, {"id": "a"}]}`, "remove a", "both have the id"},
		{`{"tasks": 1}`, "add a", `"tasks" cannot take 1`},
		{"{\n\"tasks\": [", "add a", "line 2: "},
	} {
		_, err := edit([]byte(c[0]), c[1])
		if err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s: got %v, want %s", c[1], err, c[2])
			continue
		}
		texttest.WantJapanese(t, text.Japanese.Error(err))
	}
}

func FuzzParse(f *testing.F) {
	for _, e := range encodings {
		f.Add(encoded(f, e, sample(f)), "名前")
	}
	for _, file := range []string{rows, tall, tight, "{}", `{"tasks": null}`, "{\"tasks\": [{\"id\": \"a\"} // x\n, {\"id\": \"b\"，}]}"} {
		f.Add([]byte(file), `"\`)
	}
	f.Fuzz(func(t *testing.T, raw []byte, value string) {
		before, _ := Parse("f", raw, Checks{})
		d, err := open(raw)
		if err != nil {
			if before != nil {
				t.Fatalf("it parses and cannot be edited: %v", err)
			}
			return
		}
		check := func(got []byte, err error) {
			if err != nil && strings.Contains(err.Error(), "would break") {
				t.Fatal(err)
			} else if err != nil {
				return
			}
			if _, err := open(got); err != nil {
				t.Fatalf("%v in %q", err, got)
			}
			if after, err := Parse("f", got, Checks{}); before != nil && err != nil {
				t.Fatalf("%v in %q", err, got)
			} else if before != nil {
				Changes(before, after)
			}
		}
		check(Add(raw, "added", []string{"freq=daily", "time=1:00,2:00", "name=" + value}))
		check(Set(raw, "defaults", []string{"retries=1", "model="}))
		for _, task := range d.tasks()[:min(3, len(d.tasks()))] {
			check(Remove(raw, typedID(task)))
			if fold(typedID(task)) != defaultsID {
				check(Set(raw, typedID(task), []string{"freq=weekly", "weekday=fri,sat", "time=09:00", "enabled=", "comment=" + value}))
			}
		}
		if before != nil {
			now := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
			for _, task := range before.Tasks {
				if r := task.Rule; !r.Next(now, time.UTC).After(now) || r.Last(now, time.UTC).IsZero() || r.Words(text.Japanese) == "" {
					t.Fatalf("%s is never due", r)
				}
			}
		}
	})
}
