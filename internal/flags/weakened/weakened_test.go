package weakened

import (
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

func forms(t testing.TB) []txtar.File {
	archive, err := txtar.ParseFile("testdata/forms.txtar")
	if err != nil {
		t.Fatal(err)
	}
	return archive.Files
}

func reasons(files ...file) string {
	var found []string
	for _, finding := range judge(files...) {
		found = append(found, string(finding.Reason))
	}
	if len(found) == 0 {
		return "none"
	}
	return strings.Join(found, " ")
}

func TestEachLanguagesForms(t *testing.T) {
	for _, form := range forms(t) {
		content, edits, _ := strings.Cut(string(form.Data), "====\n")
		for edit := range strings.Lines(edits) {
			parts := strings.Split(strings.ReplaceAll(strings.TrimSuffix(strings.TrimSuffix(edit, "\n"), " |")+" | ", `\n`, "\n"), " | ")
			if !strings.Contains(content, parts[1]) {
				t.Fatalf("%s has no %q", form.Name, parts[1])
			}
			if got := reasons(file{form.Name, content, form.Name, strings.Replace(content, parts[1], parts[2], 1)}); got != parts[0] {
				t.Errorf("%s: got %s for %s", form.Name, got, edit)
			}
		}
		moved := "other/" + form.Name
		if deleted, kept := reasons(file{form.Name, content, "", ""}), reasons(file{form.Name, content, "", ""}, file{"", "", moved, content + "\n"}); kept != "none" ||
			deleted != "test-deleted" && !strings.HasSuffix(form.Name, ".rs") {
			t.Errorf("%s: got %s for its deletion, and %s for its move", form.Name, deleted, kept)
		}
	}
}

func TestTestsAndTheCodeThatTheyTest(t *testing.T) {
	const (
		add, divide         = "def add(a, b):\n    return a + b\n", "def divide(a, b):\n    return a / b\n"
		testAdd, testDivide = "def test_add():\n    assert add(1, 2) == 3\n", "def test_divide():\n    assert divide(6, 3) == 2\n"
	)
	tests := func(after string) file { return file{"test_calc.py", testAdd + testDivide, "test_calc.py", after} }
	code := func(after string) file { return file{"calc.py", add + divide, "calc.py", after} }
	for name, c := range map[string]struct {
		files []file
		want  string
	}{
		"removed with its code":       {[]file{tests(testAdd), code(add)}, "none"},
		"both files removed":          {[]file{{"test_calc.py", testAdd + testDivide, "", ""}, {"calc.py", add + divide, "", ""}}, "none"},
		"removed with other code":     {[]file{tests(testDivide), code(add)}, "test-deleted"},
		"its code is only edited":     {[]file{tests(testAdd), code(add + "def divide(a, b):\n    return a // b\n")}, "test-deleted"},
		"its code is only moved":      {[]file{tests(testAdd), code(add), {"", "", "more.py", divide}}, "test-deleted"},
		"another test does not pay":   {[]file{tests("def test_power():\n    assert power(2, 8) == 256\n" + testAdd)}, "test-deleted"},
		"moved to another file":       {[]file{tests(testAdd), {"", "", "test_divide.py", testDivide}}, "none"},
		"moved, and skipped there":    {[]file{tests(testAdd), {"", "", "test_divide.py", "@pytest.mark.skip\n" + testDivide}}, "test-skipped"},
		"merged into a table":         {[]file{tests("def test_all():\n    for f, a, b, c in [(add, 1, 2, 3), (divide, 6, 3, 2)]:\n        assert f(a, b) == c\n")}, "none"},
		"renamed to what is not run":  {[]file{{"test_calc.py", testAdd, "test_calc.py.off", testAdd}}, "test-deleted"},
		"hidden from go":              {[]file{{"a_test.go", "func TestA(t *testing.T) { t.Fail() }", "_a_test.go", "func TestA(t *testing.T) { t.Fail() }"}}, "test-deleted"},
		"renamed within a test suite": {[]file{{"test/a.test.js", "it('a', () => { expect(a).toBe(1) })", "test/a.off.js", "it('a', () => { expect(a).toBe(1) })"}}, "test-skipped"},
	} {
		if got := reasons(c.files...); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

// FuzzFind holds that any text can be read, and that an unchanged file has no finding.
func FuzzFind(f *testing.F) {
	all := forms(f)
	for i, form := range all {
		f.Add(uint8(i), string(form.Data), string(form.Data[:len(form.Data)/3]))
	}
	f.Fuzz(func(t *testing.T, language uint8, before, after string) {
		name := all[int(language)%len(all)].Name
		judge(file{name, before, name, after})
		if found := judge(file{name, before, name, before}); len(found) > 0 {
			t.Errorf("an unchanged file has %+v", found)
		}
	})
}
