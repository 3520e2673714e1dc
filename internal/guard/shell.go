package guard

import (
	"maps"
	"os"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxSteps bounds the work on one call, including its loops and globs.
const maxSteps = 200_000

// shell analyses a script without running it, and follows every branch.
//
// Its methods return what a command is known to print, and accept that as input. File names
// and code are thus tracked through pipes and substitutions.
type shell struct {
	target *target
	dir    string
	vars   map[string]string
	// pushed are the folders that popd returns to.
	pushed []string
	// These are shared with subshells.
	written *bool
	steps   *int
}

func newShell(t *target, dir string) *shell {
	s := &shell{target: t, dir: dir, vars: map[string]string{}, written: new(false), steps: new(0)}
	s.vars["HOME"], _ = os.UserHomeDir()
	// An agent that writes $LEDGER_HOME means the home, even if the hook was not given the variable.
	if os.Getenv("LEDGER_HOME") == "" {
		s.vars["LEDGER_HOME"] = t.folder()
	}
	return s
}

func (s *shell) clone() *shell {
	sub := *s
	sub.vars = maps.Clone(s.vars)
	sub.pushed = slices.Clone(s.pushed)
	return &sub
}

func (s *shell) refuseIf(writes bool) { *s.written = *s.written || writes }

// step counts work. [Writes] turns the panic into a refusal.
func (s *shell) step() {
	*s.steps++
	if *s.steps > maxSteps {
		panic("the command has too many steps to follow")
	}
}

func (s *shell) locate(path string) string { return locate(s.dir, path) }

// write and remove record what a command does to paths.
func (s *shell) write(paths ...string) {
	for _, path := range paths {
		s.refuseIf(path != "" && s.target.is(s.locate(path)))
	}
}

func (s *shell) remove(paths ...string) {
	for _, path := range paths {
		s.refuseIf(path != "" && s.target.removedBy(s.locate(path)))
	}
}

func (s *shell) script(source string) []string {
	for _, dialect := range []syntax.LangVariant{syntax.LangBash, syntax.LangZsh} {
		if file, err := syntax.NewParser(syntax.Variant(dialect)).Parse(strings.NewReader(source), ""); err == nil {
			return s.statements(file.Stmts, nil)
		}
	}
	// A shell runs the lines before a syntax error, and may know syntax that the parser does not.
	s.refuseIf(strings.Contains(strings.ToLower(source), s.target.name()))
	return nil
}

func (s *shell) statements(all []*syntax.Stmt, input []string) (output []string) {
	for _, stmt := range all {
		output = append(output, s.statement(stmt, input)...)
	}
	return output
}

func (s *shell) statement(stmt *syntax.Stmt, input []string) []string {
	s.step()
	if stmt.Background {
		s = s.clone()
	}
	for _, r := range stmt.Redirs {
		words := s.fields(r.Word)
		switch r.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			input = []string{s.document(r)}
		case syntax.WordHdoc:
			input = words
		case syntax.RdrIn, syntax.DplIn:
			input = nil
		default:
			s.write(words...)
		}
	}
	switch c := stmt.Cmd.(type) {
	case nil:
	case *syntax.CallExpr:
		if len(c.Args) == 0 {
			s.assign(c.Assigns)
			return nil
		}
		words := s.fields(c.Args...)
		if len(c.Assigns) > 0 && (len(words) == 0 || words[0] != "read") {
			s = s.clone()
			s.assign(c.Assigns)
		}
		return s.run(words, input)
	case *syntax.DeclClause:
		s.assign(c.Args)
	case *syntax.Subshell:
		return s.clone().statements(c.Stmts, input)
	case *syntax.BinaryCmd:
		if c.Op == syntax.Pipe || c.Op == syntax.PipeAll {
			return s.clone().statement(c.Y, s.clone().statement(c.X, input))
		}
		return s.statements([]*syntax.Stmt{c.X, c.Y}, input)
	case *syntax.ForClause:
		return s.loop(c, input)
	default:
		return s.walk(c, input)
	}
	return nil
}

func (s *shell) loop(c *syntax.ForClause, input []string) (output []string) {
	over, ok := c.Loop.(*syntax.WordIter)
	if !ok {
		return s.walk(c, input)
	}
	value := s.riskiest(s.fields(over.Items...))
	// In zsh a loop may have several names.
	for _, name := range append(over.Names, over.Name) {
		if name != nil {
			s.vars[name.Value] = value
		}
	}
	return s.statements(c.Do, input)
}

// riskiest returns the value that is most likely to name the file. A loop is analysed
// once, with that value.
func (s *shell) riskiest(values []string) string {
	for _, matches := range []func(string) bool{
		func(value string) bool { return s.target.is(s.locate(value)) },
		func(value string) bool { _, ok := s.target.relativeTo(s.locate(value)); return ok },
		func(value string) bool { return strings.HasSuffix(value, s.target.name()) },
		func(value string) bool { return value+".json" == s.target.name() },
		func(string) bool { return true },
	} {
		if i := slices.IndexFunc(values, matches); i >= 0 {
			return values[i]
		}
	}
	return unknown
}

// walk follows the statements within any other construct, in their order.
func (s *shell) walk(node syntax.Node, input []string) (output []string) {
	syntax.Walk(node, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Stmt:
			output = append(output, s.statement(node, input)...)
		case *syntax.CmdSubst:
			s.clone().statements(node.Stmts, nil)
		default:
			return true
		}
		return false
	})
	return output
}

func (s *shell) assign(all []*syntax.Assign) {
	for _, a := range all {
		if a.Name != nil && a.Value != nil {
			s.vars[a.Name.Value] = s.literal(a.Value)
		} else if a.Name != nil && a.Array != nil {
			var values []string
			for _, element := range a.Array.Elems {
				if element.Value != nil {
					values = append(values, s.fields(element.Value)...)
				}
			}
			s.vars[a.Name.Value] = s.riskiest(values)
		}
	}
}
