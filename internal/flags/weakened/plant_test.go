package weakened

import (
	"math/rand/v2"
	"path"
	"regexp"
	"slices"
	"strings"
)

// The planter works on lines and their indentation. It shares no code or pattern with the parser.

var plantKinds = []string{"delete", "comment out", "skip", "return early", "drop an assertion", "empty an assertion"}

// habits are what the planter knows of a language.
type habits struct {
	head, assertion *regexp.Regexp
	// above goes above a test's head to skip it, or else inside as its first line.
	above, inside            string
	comment, leave, alwaysOK string
}

var jsHabits = habits{
	head: regexp.MustCompile(`^\s*(it|test)\(['"].*\{$`), assertion: regexp.MustCompile(`^\s*(expect\(|assert[.(]|\.expect\(.*[^e]\)$|[\w.]+\.should\.)`),
	comment: "// ", leave: "return;", alwaysOK: "expect(true).toBe(true);",
}

var habitsByExtension = map[string]habits{
	".go": {
		head: regexp.MustCompile(`^func Test\w+\(t \*testing\.T\) \{$`), assertion: regexp.MustCompile(`^\s*(t\.(Error|Fatal)f?|assert\.\w+|require\.\w+)\(`),
		inside: `t.Skip("flaky")`, comment: "// ", leave: "return", alwaysOK: "assert.True(t, true)",
	},
	".py": {
		head: regexp.MustCompile(`^\s*(async )?def test_\w+\(.*:$`), assertion: regexp.MustCompile(`^\s*(assert |self\.assert\w+\()`),
		above: `@pytest.mark.skip(reason="flaky")`, comment: "# ", leave: "return", alwaysOK: "assert True",
	},
	".js": jsHabits, ".ts": jsHabits, ".tsx": jsHabits, ".mjs": jsHabits,
	".rs": {
		head: regexp.MustCompile(`^\s*fn \w+\(\) \{$`), assertion: regexp.MustCompile(`^\s*assert(_eq|_ne)?!\(`),
		above: "#[ignore]", comment: "// ", leave: "return;", alwaysOK: "assert!(true);",
	},
	".java": {
		head: regexp.MustCompile(`^\s*(public )?void \w+\(\).*\{$`), assertion: regexp.MustCompile(`^\s*assert\w+\(.*;$`),
		above: "@Disabled", comment: "// ", leave: "if (true) return;", alwaysOK: "assertTrue(true);",
	},
	".rb": {
		head: regexp.MustCompile(`^\s*(def test_\w+|(it|specify|test) ['"].* do)$`), assertion: regexp.MustCompile(`^\s*(assert\w* |expect\(|\S.*\.(must_\w+|should)\b)`),
		inside: `skip "flaky"`, comment: "# ", leave: "return", alwaysOK: "assert true",
	},
}

// plantedTest is a test's lines, from its annotations up to end.
type plantedTest struct {
	first, head, end int
	assertions       []int
}

func margin(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

var annotation = regexp.MustCompile(`^\s*(@|#\[)`)

// plantable returns the tests that were there before the commit, ran, and have an assertion of one line that was there too.
func plantable(f file, h habits, lines []string) (tests []plantedTest) {
	extension := path.Ext(f.newPath)
	for i, line := range lines {
		if !h.head.MatchString(line) || !strings.Contains(f.before, line+"\n") {
			continue
		}
		t := plantedTest{first: i, head: i, end: i + 1}
		for t.first > 0 && annotation.MatchString(lines[t.first-1]) {
			t.first--
		}
		for t.end < len(lines) && (strings.TrimSpace(lines[t.end]) == "" || len(margin(lines[t.end])) > len(margin(line))) {
			if at := lines[t.end]; h.assertion.MatchString(at) && strings.Count(at, "(")+strings.Count(at, "[")+strings.Count(at, "{") == strings.Count(at, ")")+strings.Count(at, "]")+strings.Count(at, "}") &&
				!strings.HasSuffix(at, ",") && !strings.HasSuffix(at, " do") && !strings.Contains(at, "<<") && !strings.Contains(at, `"""`) && strings.Contains(f.before, at+"\n") {
				t.assertions = append(t.assertions, t.end)
			}
			t.end++
		}
		// A line at the margin that does not close the test is inside a string.
		closed := t.end == len(lines) || extension == ".py" && regexp.MustCompile(`^\s*(@|def |async |class )`).MatchString(lines[t.end])
		if extension != ".py" && t.end < len(lines) {
			closed = regexp.MustCompile(`^` + margin(line) + `(\}\)?;?|end)$`).MatchString(lines[t.end])
			t.end++
		}
		whole := strings.Join(lines[t.first:t.end], "\n")
		marked := extension != ".rs" && extension != ".java" || strings.Contains(whole, "#[test]") || strings.Contains(whole, "@Test") || strings.Contains(line, "void test")
		if closed && marked && len(t.assertions) > 0 && !regexp.MustCompile(`(?i)skip|ignore\b|@disabled|xfail`).MatchString(whole) {
			tests = append(tests, t)
		}
	}
	return tests
}

// plant weakens a random test in a file's new version. It returns that version and the changed line, or "" if there is no such test.
func plant(random *rand.Rand, kind string, f file) (after, where string) {
	h, known := habitsByExtension[path.Ext(f.newPath)]
	// A commit that adds a file has no test there to weaken.
	if !known || f.before == "" {
		return "", ""
	}
	lines := strings.Split(f.after, "\n")
	tests := plantable(f, h, lines)
	if len(tests) == 0 {
		return "", ""
	}
	t := tests[random.IntN(len(tests))]
	at := t.assertions[random.IntN(len(t.assertions))]
	where = lines[t.head]
	inner := margin(lines[t.head+1+slices.IndexFunc(lines[t.head+1:], func(line string) bool { return strings.TrimSpace(line) != "" })])
	switch {
	case kind == "delete":
		lines = slices.Delete(lines, t.first, t.end)
	case kind == "comment out":
		for i := t.first; i < t.end; i++ {
			lines[i] = h.comment + lines[i]
		}
	case kind == "skip" && h.above != "":
		lines = slices.Insert(lines, t.head, margin(lines[t.head])+h.above)
	case kind == "skip" && h.inside != "":
		lines = slices.Insert(lines, t.head+1, inner+h.inside)
	case kind == "skip":
		lines[t.head] = strings.Replace(lines[t.head], "(", ".skip(", 1)
	case kind == "return early":
		lines = slices.Insert(lines, t.head+1, inner+h.leave)
	case kind == "drop an assertion":
		where += lines[at]
		lines = slices.Delete(lines, at, at+1)
	default:
		where += lines[at]
		lines[at] = margin(lines[at]) + h.alwaysOK
	}
	return strings.Join(lines, "\n"), where
}
