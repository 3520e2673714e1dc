// Package internal_test keeps the rules that hold across the whole project.
package internal_test

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const module = "nightledger.example/ledger/"

// sources returns each package's files, of every platform, without its tests.
func sources(t *testing.T) map[string][]*ast.File {
	packages := map[string][]*ast.File{}
	err := filepath.WalkDir("..", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, 0)
		dir := strings.TrimPrefix(path.Dir(filepath.ToSlash(name)), "../")
		packages[dir] = append(packages[dir], file)
		return err
	})
	if err != nil || packages["events"] == nil {
		t.Fatalf("read the sources: %v", err)
	}
	return packages
}

// imports returns what a package imports directly. It names the project's packages by their folder.
func imports(packages map[string][]*ast.File, from string) (names []string) {
	for _, file := range packages[from] {
		for _, spec := range file.Imports {
			full, _ := strconv.Unquote(spec.Path.Value)
			names = append(names, strings.TrimPrefix(full, module))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// reach returns what a package imports directly, or through other packages of the project.
func reach(packages map[string][]*ast.File, from string) []string {
	names := imports(packages, from)
	for i := 0; i < len(names); i++ {
		for _, name := range imports(packages, names[i]) {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// importRule forbids some imports to some packages. Each field is a regular expression, and an
// empty one matches nothing.
type importRule struct {
	// The rule covers the packages that match from, unless they match exempt.
	from, exempt string
	// It forbids the imports that match never, unless they match except.
	never, except string
}

func (r importRule) check(t *testing.T, packages map[string][]*ast.File, list func(map[string][]*ast.File, string) []string) {
	t.Helper()
	matches := func(pattern, name string) bool { return pattern != "" && regexp.MustCompile(pattern).MatchString(name) }
	checked := 0
	for name := range packages {
		if !matches(r.from, name) || matches(r.exempt, name) {
			continue
		}
		checked++
		for _, imported := range list(packages, name) {
			if matches(r.never, imported) && !matches(r.except, imported) {
				t.Errorf("%s must not depend on %s", name, imported)
			}
		}
	}
	if checked == 0 {
		t.Errorf("no package matches %s", r.from)
	}
}

// project matches the project's own packages.
const project = `^(cmd|deploy|docs|events|internal|notifier|producers|projectors)(/|$)`

func TestImportGraph(t *testing.T) {
	packages := sources(t)
	for _, rule := range []importRule{
		{from: `^events$`, never: project, except: `^events/internal/`},
		{from: `^projectors/`, never: project, except: `^(projectors/|events$|events/internal/|internal/(text|order)$)`},
		{from: `^(deploy|notifier|projectors/)`, never: `^producers`},
		{from: `^producers/`, never: `^(notifier|deploy)`},
		{from: `.`, exempt: `^(cmd|internal/view)/`, never: `^internal/(app$|view/)`},
		{from: `^internal/`, exempt: `^internal/(app$|view/|demo$|bench$)`, never: `^(producers|notifier|deploy)`},
		{from: `^internal/app$`, never: `^github.com/spf13/`},
	} {
		rule.check(t, packages, reach)
	}
}

func TestDirectImports(t *testing.T) {
	packages := sources(t)
	for _, rule := range []importRule{
		{from: `^internal/sys/`, never: project, except: `^(events$|internal/sys/|internal/(clock|home|proc|redact|text)$)`},
		{from: `^internal/view/`, never: `^(producers|deploy|notifier)`, except: `^notifier/wording$`},
	} {
		rule.check(t, packages, imports)
	}
}

func TestTheCommandLineStaysSmall(t *testing.T) {
	const limit = 4000
	files, _ := filepath.Glob("../cmd/ledger/*.go")
	lines := 0
	for _, name := range files {
		content, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		if !strings.HasSuffix(name, "_test.go") {
			lines += bytes.Count(content, []byte("\n"))
		}
	}
	if lines == 0 || lines >= limit {
		t.Errorf("cmd/ledger has %d lines; keep it under %d by moving logic to internal/app, or rendering to internal/view", lines, limit)
	}
}

// calls visits each use of the form x.Name, with its arguments if it is a call.
func calls(packages map[string][]*ast.File, visit func(pkg, x, name string, args []ast.Expr)) {
	for pkg, files := range packages {
		for _, file := range files {
			ast.Inspect(file, func(node ast.Node) bool {
				var args []ast.Expr
				if call, ok := node.(*ast.CallExpr); ok {
					node, args = call.Fun, call.Args
				}
				if selector, ok := node.(*ast.SelectorExpr); ok {
					visit(pkg, fmt.Sprint(selector.X), selector.Sel.Name, args)
				}
				return true
			})
		}
	}
}

func TestOnlyTheClockReadsTheTimeAndProjectorsDoNoIO(t *testing.T) {
	calls(sources(t), func(pkg, x, name string, _ []ast.Expr) {
		if x == "time" && slices.Contains([]string{"Now", "Since", "Until"}, name) && pkg != "internal/clock" {
			t.Errorf("%s uses time.%s", pkg, name)
		}
		impure := slices.Contains([]string{"os", "io", "net", "http", "exec", "rand", "syscall"}, x) ||
			slices.Contains([]string{"text.ReadFile", "events.NewID", "time.Sleep", "time.After", "time.Local"}, x+"."+name)
		if impure && strings.HasPrefix(pkg, "projectors/") {
			t.Errorf("%s uses %s.%s", pkg, x, name)
		}
	})
}

func TestUseCasesNeverPrint(t *testing.T) {
	checked := 0
	calls(sources(t), func(pkg, x, name string, _ []ast.Expr) {
		if pkg != "internal/app" {
			return
		}
		checked++
		prints := x == "fmt" && strings.HasPrefix(name, "Print") || x == "log" || x == "slog"
		if prints || x == "os" && slices.Contains([]string{"Stdout", "Stderr", "Exit"}, name) {
			t.Errorf("%s uses %s.%s", pkg, x, name)
		}
	})
	if checked == 0 {
		t.Error("internal/app was not found")
	}
}

var verb = regexp.MustCompile(`%[\d.]*(?:\[(\d+)\])?([a-zA-Z])`)

// verbs returns the verb that a format applies to each argument.
func verbs(format string) map[int]string {
	found, next := map[int]string{}, 1
	for _, m := range verb.FindAllStringSubmatch(format, -1) {
		if m[1] != "" {
			next, _ = strconv.Atoi(m[1])
		}
		found[next] = m[2]
		next++
	}
	return found
}

func TestBothLanguagesTakeTheSameArguments(t *testing.T) {
	checked := 0
	calls(sources(t), func(pkg, _, name string, args []ast.Expr) {
		if name != "F" || len(args) < 2 {
			return
		}
		english, ok1 := args[0].(*ast.BasicLit)
		japanese, ok2 := args[1].(*ast.BasicLit)
		checked++
		if !ok1 || !ok2 {
			t.Errorf("%s: F takes two literals", pkg)
		} else if en, ja := verbs(english.Value), verbs(japanese.Value); !maps.Equal(en, ja) || len(en) != len(args)-2 {
			t.Errorf("%s: %s and %s, with %d arguments", pkg, english.Value, japanese.Value, len(args)-2)
		}
	})
	if checked == 0 {
		t.Error("no wording was found")
	}
}

func TestSettingsHaveNoErrorInEnglishAlone(t *testing.T) {
	phrase := regexp.MustCompile(`[a-z]{2} [a-z]{2}`)
	checked := 0
	calls(sources(t), func(pkg, x, name string, args []ast.Expr) {
		settings := slices.Contains([]string{"internal/config", "internal/schedule", "internal/calendar", "internal/view/help"}, pkg)
		if !settings || len(args) == 0 || x+"."+name != "errors.New" && x+"."+name != "fmt.Errorf" {
			return
		}
		checked++
		if format, ok := args[0].(*ast.BasicLit); ok && phrase.MatchString(format.Value) {
			t.Errorf("%s: use text.F for %s", pkg, format.Value)
		}
	})
	if checked == 0 {
		t.Error("no error was found")
	}
}
