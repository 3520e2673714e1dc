package events

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
)

var tokyo = time.Date(2026, 1, 1, 0, 30, 0, 123000, time.FixedZone("", 9*3600))

func sample(data Data) Event {
	return Event{ID: NewID(), Time: tokyo, Host: "机", Night: "2026-01-01", Run: NewID(), Data: data}
}

// fill gives every field a value that is not its zero.
func fill(v reflect.Value) {
	if v.Type() == reflect.TypeFor[Flags]() {
		v.SetString(string(FlagsOf(FlagSecret, "from-a-later-release", FlagBulk)))
		return
	}
	switch v.Kind() {
	case reflect.String:
		v.SetString("夜 \"x\"\\\n\x1b\u2028")
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Int, reflect.Int64:
		v.SetInt(-70000)
	case reflect.Float64:
		v.SetFloat(0.0132)
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem())
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0))
	default:
		if t, ok := v.Addr().Interface().(*Time); ok {
			*t = At(tokyo)
			return
		}
		for _, field := range v.Fields() {
			fill(field)
		}
	}
}

func filled() []Event {
	var all []Event
	for _, empty := range Bodies() {
		body := reflect.New(reflect.TypeOf(empty)).Elem()
		fill(body)
		all = append(all, sample(body.Interface().(Data)))
	}
	return all
}

func restore(t testing.TB, e Event) Event {
	t.Helper()
	stored, err := Encode(e)
	if err != nil {
		t.Fatal(err)
	}
	if e, err = Decode(stored); err != nil {
		t.Fatal(err)
	}
	return e
}

func export(t testing.TB, all ...Event) string {
	t.Helper()
	var out strings.Builder
	w := NewWriter(&out)
	for _, e := range all {
		if err := w.Write(e); err != nil {
			t.Fatal(err)
		}
	}
	return out.String()
}

func readAll(text string) (lines []Line, err error) {
	for r := NewReader(strings.NewReader(text)); ; {
		line, err := r.Read()
		if errors.Is(err, io.EOF) {
			return lines, nil
		} else if err != nil {
			return lines, err
		}
		lines = append(lines, line)
	}
}

func TestEveryFieldSurvivesStorageAndExport(t *testing.T) {
	for _, want := range filled() {
		lines, err := readAll(export(t, restore(t, want)))
		if err != nil {
			t.Fatal(err)
		}
		got := restore(t, lines[0].Event)
		if diff := cmp.Diff(want.Data, got.Data); diff != "" {
			t.Errorf("%s: %s", want.Data.Type(), diff)
		}
		if got.Time.Format(time.RFC3339Nano) != "2026-01-01T00:30:00.000123+09:00" || got.ID != want.ID {
			t.Errorf("the envelope changed: %+v", got)
		}
	}
}

func TestWhatANewerBuildWroteIsKept(t *testing.T) {
	for _, tail := range []string{
		`"type":"comet","host":"h","night":"2026-01-01","run":"","data":{"z":[1,2.5,null],"a":{"b":true}}}`,
		`"type":"progress","host":"h","night":"2026-01-01","run":"","data":{"message":"m","mood":"calm"}}`,
	} {
		line := `{"v":1,"seq":0,"id":"01JH8ZK3V5QW7M2N9R4T6XBCDE","time":"2026-01-01T00:30:00Z",` + tail
		var e Event
		if err := json.Unmarshal([]byte(line), &e); err != nil {
			t.Fatal(err)
		}
		if got, _ := restore(t, e).MarshalJSON(); string(got) != line {
			t.Errorf("got  %s\nwant %s", got, line)
		}
	}
}

func TestAnOversizedEventIsCutAndMarked(t *testing.T) {
	many := Verdict{Code: CodeComplete, Counts: Counts{Planned: 20000}, Items: make([]Outcome, 20000)}
	for _, data := range []Data{Progress{Message: strings.Repeat("夜", 1<<20)}, Progress{Message: strings.Repeat("\x01", 200<<10)}, many} {
		e := restore(t, sample(data))
		if size := len(export(t, e)); !e.Cut || size > MaxSize+512 || size < MaxSize/2 {
			t.Errorf("%s: cut is %v, and the line has %d bytes", data.Type(), e.Cut, size)
		}
		if v, ok := e.Data.(Verdict); ok != (data.Type() == TypeVerdict) || ok && v.Counts != many.Counts {
			t.Errorf("the figures were lost: %T", e.Data)
		}
	}
	if restore(t, sample(Progress{Message: strings.Repeat("x", 250<<10)})).Cut {
		t.Error("an event under the limit was cut")
	}
}

func TestTheChainShowsWhereAnExportWasChanged(t *testing.T) {
	text := export(t, sample(Progress{Message: "one"}), sample(Progress{Message: "two"}), sample(Progress{Message: "three"}))
	rows := strings.SplitAfter(text, "\n")
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	for name, c := range map[string]struct {
		text string
		want []bool
	}{
		"whole":        {text, []bool{true, true, true}},
		"BOM and CRLF": {"\ufeff" + strings.ReplaceAll(text, "\n", "\r\n\r\n"), []bool{true, true, true}},
		"UTF-16":       {wide, []bool{true, true, true}},
		"edited":       {strings.Replace(text, "two", "2", 1), []bool{true, false, true}},
		"removed":      {rows[0] + rows[2], []bool{true, false}},
		"beheaded":     {rows[1] + rows[2], []bool{false, true}},
		"swapped":      {rows[0] + rows[2] + rows[1], []bool{true, false, false}},
	} {
		lines, err := readAll(c.text)
		var got []bool
		for _, line := range lines {
			got = append(got, line.Linked)
		}
		if err != nil || !cmp.Equal(got, c.want) {
			t.Errorf("%s: linked is %v, want %v (%v)", name, got, c.want, err)
		}
	}
}

func TestABadLineIsNamed(t *testing.T) {
	good := export(t, sample(Progress{Message: "m"}))
	for want, bad := range map[string]string{
		"over 1 MiB":        strings.Repeat("x", maxLine+1) + "\n",
		"lost line breaks":  strings.Repeat("x", 3*maxLine),
		"not an event":      good[:40],
		`"host" is "../up"`: strings.Replace(good, "机", "../up", 1),
		`"night"`:           strings.Replace(good, `"night":"2026-01-01"`, `"night":"*"`, 1),
		"reads format 1":    strings.Replace(good, `"v":1`, `"v":2`, 1),
		"offset of a day":   strings.Replace(good, "+09:00", "+24:00", 1),
		"does not fit":      strings.Replace(good, `"m"`, `[7]`, 1),
		"unpack the file":   "\x1f\x8b\x08\x00",
		"not UTF-8":         strings.Replace(good, `"m"`, "\"\x96\xe9\"", 1),
	} {
		if _, err := readAll(good + bad); err == nil || !strings.HasPrefix(err.Error(), "line 2: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("want line 2 and %q, got %v", want, err)
		}
	}
}

// stable checks that an accepted event can be exported, and read back as the same line.
func stable(t *testing.T, e Event) {
	first := export(t, restore(t, e))
	lines, err := readAll(first)
	if _, unknown := e.Data.(Unknown); err != nil && unknown {
		return
	} else if err != nil {
		t.Fatalf("%v\n%s", err, first)
	}
	if second := export(t, restore(t, lines[0].Event)); first != second || !lines[0].Linked {
		t.Fatalf("the line changed:\n%s%s", first, second)
	}
}

func FuzzDecode(f *testing.F) {
	for _, e := range filled() {
		stored, _ := Encode(e)
		f.Add(stored)
	}
	f.Fuzz(func(t *testing.T, stored []byte) {
		if e, err := Decode(stored); err == nil {
			stable(t, e)
		}
	})
}

func FuzzReader(f *testing.F) {
	for _, e := range filled() {
		f.Add([]byte(export(f, e)))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		if line, err := NewReader(bytes.NewReader(text)).Read(); err == nil {
			stable(t, line.Event)
		}
	})
}
