package jsonedit

import (
	"errors"
	"strings"
	"testing"
)

var testLimits = Limits{Depth: 3, DepthFix: errors.New("nest less"), Values: 10, ValuesFix: errors.New("write less")}

func TestParseNamesThePlaceAndTheFix(t *testing.T) {
	for source, want := range map[string]string{
		"{\n  \"名\": daily}":     "line 2: found unquoted text in column 8, where a value should be",
		"\ufeff[1 \"a\"]":        "line 1: found a string in column 4, where a comma or ] should be",
		"[1,\r,]":                `line 2: found "," in column 1, where a value should be; remove the extra comma`,
		"[0x10]":                 "found unquoted text",
		"[[[[[1]]]]]":            "nested over 3 deep; nest less",
		"[1,2,3,4,5,6,7,8,9,10]": "holds too much; write less",
	} {
		if _, err := Parse(source, testLimits); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", source, err, want)
		}
	}
	if _, err := Parse(" // nothing\n", testLimits); !errors.Is(err, ErrEmpty) {
		t.Errorf("got %v", err)
	}
}

func TestAnEditKeepsCommentsAndLayout(t *testing.T) {
	add := func(d *Document) { d.Append(d.Root, Verbatim("9"), true) }
	prepend := func(d *Document) { d.Prepend(d.Root, Verbatim("9")) }
	removeSecond := func(d *Document) { d.Remove(d.Root, 1) }
	marshal := func(d *Document) { d.Replace(d.Root.Member("a"), d.Marshal([]string{"&"})) }
	for _, c := range []struct {
		before string
		edit   func(*Document)
		after  string
	}{
		{"[]", add, "[\n  9\n]"},
		{"[１，２]", add, "[１，２,9]"},
		{"[\r\n\t1, // one\r\n]", add, "[\r\n\t1, // one\r\n\t9,\r\n]"},
		{"[\n  // one\n  1\n]", prepend, "[\n  9,\n  // one\n  1\n]"},
		{"[1, 2]", prepend, "[1, 2, 9]"},
		{"[\n  1, // one\n  2 // two\n]", removeSecond, "[\n  1 // one\n]"},
		{"[1,\n 2]", removeSecond, "[1]"},
		{"[1, // one\n 2]", removeSecond, "[1 // one\n ]"},
		{`{"a": 1, "a": 2}`, marshal, `{"a": 1, "a": ["&"]}`},
		{"{\r\n\t\"a\": 1 /* why */\r\n}", marshal, "{\r\n\t\"a\": [\r\n\t\t\"&\"\r\n\t] /* why */\r\n}"},
	} {
		d, err := Open([]byte(c.before), nil, testLimits)
		if err != nil {
			t.Fatal(err)
		}
		c.edit(d)
		if got, err := d.Bytes(); err != nil || string(got) != c.after {
			t.Errorf("%q: got %q and %v, want %q", c.before, got, err, c.after)
		}
	}
}

func TestAnEditThatBreaksTheSyntaxFails(t *testing.T) {
	d, err := Open([]byte("[1]"), nil, testLimits)
	if err != nil {
		t.Fatal(err)
	}
	d.Append(d.Root, Verbatim("{"), false)
	d.Append(d.Root, Verbatim("2"), false)
	if got, err := d.Bytes(); err == nil || got != nil {
		t.Errorf("got %q and %v", got, err)
	}
}
