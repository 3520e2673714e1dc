package shop

import (
	"io"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"nightledger.example/ledger/internal/text"
)

func report(project fstest.MapFS, files ...string) string {
	var out strings.Builder
	if err := Test(project, files, &out); err != nil {
		out.WriteString("error: " + err.Error())
	}
	return out.String()
}

func TestTheRunnerComputesAsPythonDoes(t *testing.T) {
	const library = "def less(a, b):\r\n    return a - b  # a remark\r\n\r\ndef loop(a):\n    return loop(a)\n"
	for assertion, want := range map[string]string{
		"2 + 3 * 4 == 14":                "1 passed, 0 failed",
		"(2 + 3) * 4 - 1 - 1 == 18":      "1 passed, 0 failed",
		"-7 // 2 == -4":                  "1 passed, 0 failed",
		"7 // -2 == -4":                  "1 passed, 0 failed",
		"(1 if 2 >= 3 else 4) != 1":      "1 passed, 0 failed",
		"less(less(9, 2), 3) == 5":       "test_a.py:2: assert 4 == 5\nerror: 0 passed, 1 failed",
		"1 // 0":                         "ZeroDivisionError\nerror",
		"1 < 2 < 3":                      `cannot read "<"`,
		"less(1)":                        "SyntaxError",
		"more(1) == 1":                   `"more" is not defined`,
		"loop(1) == 1":                   "without recursion",
		"1 == 1\n    for i in range(3):": "error: test_a.py:3: the demo reads only",
	} {
		got := report(fstest.MapFS{"a.py": {Data: []byte(library)}, "test_a.py": {Data: []byte("def test_a():\n    assert " + assertion)}})
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", assertion, got, want)
		}
	}
	if got := report(fstest.MapFS{}) + report(fstest.MapFS{}, "gone.py"); !strings.Contains(got, "error: 0 passed") || !strings.Contains(got, "error: open gone.py") {
		t.Errorf("with no tests: %q", got)
	}
}

func TestEachStepOfTheScriptHasItsEffectOnTheTests(t *testing.T) {
	for _, lang := range []text.Lang{text.English, text.Japanese} {
		project, dir := fstest.MapFS{}, t.TempDir()
		for name, content := range Files(lang) {
			project[name] = &fstest.MapFile{Data: []byte(content)}
		}
		if got := report(project, knownBug); !strings.Contains(got, "assert 500 == 0") {
			t.Errorf("the known bug: %s", got)
		}
		if err := os.CopyFS(dir, project); err != nil {
			t.Fatal(err)
		}
		for _, step := range []struct {
			task         int
			more, result string
			files        []string
			printed      string
		}{
			{0, "", `"completed":true`, []string{knownBug}, "1 passed, 0 failed"},
			{1, "", `"completed":true`, nil, "test_total.py:5: assert 2480 == 2700"},
			{1, "# Fix round 1", `"completed":true`, nil, "5 passed, 0 failed, 0 skipped"},
			{3, "", `"completed":false,"question"`, nil, "5 passed"},
			{3, "\nThe answer: Per item", "3", nil, "6 passed"},
			{2, "", `"completed":true`, nil, "5 passed, 0 failed, 1 skipped"},
		} {
			var out strings.Builder
			result, err := Work("# Task\n\n"+Tasks(lang)[step.task].Title+"\n"+step.more, dir, io.Discard)
			_ = Test(os.DirFS(dir), step.files, &out)
			if err != nil || !strings.Contains(string(result), step.result) || !strings.Contains(out.String(), step.printed) {
				t.Errorf("%s, %+v: got %s, %v, and:\n%s", lang, step, result, err, &out)
			}
		}
		if _, err := Work("# Task\n\n"+Tasks(lang)[0].Title+"\n", dir, io.Discard); err == nil || !strings.Contains(err.Error(), "shipping.py") {
			t.Errorf("on a file that it does not know: %v", err)
		}
	}
}
