package shop

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"nightledger.example/ledger/internal/text"
)

// function is a def, whose body is one return or some asserts.
type function struct {
	file, name string
	parameters []string
	skipped    bool
	body       []statement
}

type statement struct {
	line                int
	keyword, expression string
}

var (
	definitionLine = text.Pattern(`^def (\w+)\(([\w, ]*)\):$`)
	statementLine  = text.Pattern(`^\s+(return|assert) (.+)$`)
	ignoredLine    = text.Pattern(`^(?:$|import |from )`)
)

// parse returns the functions of a file.
func parse(project fs.FS, file string) (all []*function, err error) {
	source, err := fs.ReadFile(project, file)
	if err != nil {
		return nil, err
	}
	skipped := false
	for i, line := range strings.Split(string(source), "\n") {
		line, _, _ = strings.Cut(line, "#")
		line = strings.TrimRight(line, " \t\r")
		definition, inBody := definitionLine().FindStringSubmatch(line), statementLine().FindStringSubmatch(line)
		switch {
		case ignoredLine().MatchString(line):
		case strings.HasPrefix(line, "@pytest.mark.skip"):
			skipped = true
		case definition != nil:
			all = append(all, &function{file: file, name: definition[1], parameters: strings.Fields(strings.ReplaceAll(definition[2], ",", " ")), skipped: skipped})
			skipped = false
		case inBody != nil && len(all) > 0:
			last := all[len(all)-1]
			last.body = append(last.body, statement{i + 1, inBody[1], inBody[2]})
		default:
			return nil, fmt.Errorf("%s:%d: the demo reads only def, return and assert; use those, or run pytest", file, i+1)
		}
	}
	return all, nil
}

// Test runs the tests of some files, or else of test_*.py, and reports to out as pytest would. It
// returns an error unless one passed and none failed.
func Test(project fs.FS, files []string, out io.Writer) error {
	if len(files) == 0 {
		files, _ = fs.Glob(project, "test_*.py")
	}
	sources, _ := fs.Glob(project, "*.py")
	defined := map[string]*function{}
	var tests []*function
	for _, file := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(sources, files)))) {
		functions, err := parse(project, file)
		if err != nil {
			return err
		}
		for _, f := range functions {
			defined[f.name] = f
			if strings.HasPrefix(f.name, "test_") && slices.Contains(files, file) {
				tests = append(tests, f)
			}
		}
	}
	var passed, failed, skipped int
	for _, test := range tests {
		if test.skipped {
			skipped++
		} else if err := test.run(defined); err != nil {
			failed++
			_, _ = fmt.Fprintf(out, "FAILED %s\n%v\n", test.name, err)
		} else {
			passed++
		}
	}
	counts := fmt.Sprintf("%d passed, %d failed, %d skipped", passed, failed, skipped)
	if failed > 0 || passed == 0 {
		return errors.New(counts)
	}
	_, _ = fmt.Fprintln(out, counts)
	return nil
}

func (f *function) run(defined map[string]*function) error {
	for _, s := range f.body {
		e := evaluation{defined: defined}
		holds := e.evaluate(s.expression) != 0
		if e.err != nil {
			return fmt.Errorf("%s:%d: %w", f.file, s.line, e.err)
		}
		if s.keyword == "return" {
			break
		}
		if !holds {
			return fmt.Errorf("%s:%d: assert %s", f.file, s.line, e.compared)
		}
	}
	return nil
}
