package wrapper

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestCmdSpellsValuesInBothEncodings(t *testing.T) {
	script, err := Cmd(Spec{Job: "night", Home: `C:\家`, Binary: `C:\表\ledger.exe`, Env: []string{`PATH=C:\50%;C:\😀`}})
	if err != nil {
		t.Fatal(err)
	}
	utf8Part, cp932Part, _ := strings.Cut(string(script), "\r\n:cp932\r\n")
	if !utf8.ValidString(utf8Part) || !strings.Contains(utf8Part, "BINARY=C:\\表\\ledger.exe\"\r\nset \"PATH=C:\\50%%;C:\\😀\"\r\n") {
		t.Errorf("got\n%s", utf8Part)
	}
	if want := "set \"WRAPPER_BINARY=C:\\\x95\x5c\\ledger.exe\"\r\nset \"PATH=C:\\50%%;C:\\?\"\r\ngoto ready\r\n"; cp932Part != want {
		t.Errorf("got %q, want %q", cp932Part, want)
	}
	if strings.ContainsAny(strings.ReplaceAll(string(script), "\r\n", ""), "\r\n") {
		t.Error("a line does not end in CRLF")
	}
}

func TestCmdNeedsNoCodePageForItsHome(t *testing.T) {
	script, err := Cmd(Spec{Job: "verify", Home: `C:\家`, Binary: `C:\ledger.exe`, Copy: `C:\家\deploy\copy.exe`, Traced: true})
	if err != nil || utf8.RuneCount(script) != len(script) || strings.Contains(string(script), "chcp") {
		t.Errorf("got %v\n%s", err, script)
	}
}

func TestCmdExitErrors(t *testing.T) {
	for want, spec := range map[string]Spec{
		"cannot name a job": {Job: "a&b"},
		"line break":        {Job: "night", Env: []string{"PATH=a\nb"}},
		"named":             {Job: "night", Env: []string{`A"B=c`}},
		"shorten it":        {Job: "night", Env: []string{"PATH=" + strings.Repeat("表", 3000)}},
	} {
		if _, err := Cmd(spec); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
