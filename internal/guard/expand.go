package guard

import (
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

const wildcards = "*?["

func (s *shell) variable(name string) string {
	if name == "PWD" {
		return s.dir
	}
	if value, ok := s.vars[name]; ok {
		return value
	}
	return os.Getenv(name)
}

// expansion follows the commands within a word, and runs none of them.
func (s *shell) expansion() *expand.Config {
	return &expand.Config{
		Env: expand.FuncEnviron(s.variable),
		CmdSubst: func(w io.Writer, c *syntax.CmdSubst) error {
			_, err := io.WriteString(w, s.likeliest(s.sub().statements(c.Stmts, nil)))
			return err
		},
		ProcSubst: func(c *syntax.ProcSubst) (string, error) {
			s.sub().statements(c.Stmts, nil)
			return os.DevNull, nil
		},
	}
}

// fields expands words into a command's arguments.
func (s *shell) fields(words ...*syntax.Word) (all []string) {
	for _, word := range words {
		if word == nil {
			continue
		}
		wild := slices.ContainsFunc(word.Parts, func(part syntax.WordPart) bool {
			bare, ok := part.(*syntax.Lit)
			return ok && strings.ContainsAny(bare.Value, wildcards)
		})
		for field, err := range expand.FieldsSeq(s.expansion(), word) {
			s.step()
			if err != nil {
				all = append(all, s.opaque(word))
				break
			} else if wild {
				all = append(all, s.glob(field)...)
			} else {
				all = append(all, field)
			}
		}
	}
	return all
}

func (s *shell) literal(word *syntax.Word) string {
	value, err := expand.AssignValue(s.expansion(), word)
	if err != nil {
		return s.opaque(word)
	}
	return value
}

// document returns the text of a here-document.
func (s *shell) document(r *syntax.Redirect) string {
	if r.Hdoc == nil {
		return ""
	}
	if end := r.Word.Lit(); end == "" || strings.Contains(end, `\`) {
		return r.Hdoc.Lit()
	}
	text, err := expand.Document(s.expansion(), r.Hdoc)
	if err != nil {
		s.inside(r.Hdoc, nil)
		return printed(r.Hdoc)
	}
	return text
}

// opaque stands for a word that cannot be expanded here. Its last name is still of use.
func (s *shell) opaque(word *syntax.Word) string {
	s.inside(word, nil)
	return unknown + "/" + strings.Trim(path.Base(printed(word)), `"'`)
}

func printed(word *syntax.Word) string {
	var source strings.Builder
	_ = syntax.NewPrinter().Print(&source, word)
	return source.String()
}

// glob returns what a pattern matches, or else the pattern. The parser's own globbing
// does not know Git Bash's paths.
func (s *shell) glob(pattern string) []string {
	first := strings.IndexAny(pattern, wildcards)
	if first < 0 {
		return []string{pattern}
	}
	fixed, _ := filepath.Split(pattern[:first])
	rest := path.Clean(filepath.ToSlash(pattern[len(fixed):]))
	matches, _ := fs.Glob(os.DirFS(s.locate(fixed)), strings.ReplaceAll(rest, "[!", "[^"))
	var all []string
	for _, match := range matches {
		// A wildcard does not match a leading dot.
		if strings.Count("/"+match, "/.") <= strings.Count("/"+rest, "/.") {
			all = append(all, fixed+match)
		}
	}
	if all == nil {
		return []string{pattern}
	}
	return all
}

// arguments are what follows a program's name.
type arguments []string

// operands returns all but the options, and the values of the options named.
func (a arguments) operands(valued ...string) (all []string) {
	for i := 0; i < len(a); i++ {
		switch {
		case a[i] == "--":
			return append(all, a[i+1:]...)
		case slices.Contains(valued, a[i]):
			i++
		case !strings.HasPrefix(a[i], "-"):
			all = append(all, a[i])
		}
	}
	return all
}

// has reports whether any of the letters is among the short options, or a long one is given.
func (a arguments) has(letters string, long ...string) bool {
	return slices.ContainsFunc(a, func(arg string) bool {
		if name, _, _ := strings.Cut(arg, "="); strings.HasPrefix(arg, "--") {
			return slices.Contains(long, name)
		}
		return strings.HasPrefix(arg, "-") && strings.ContainsAny(arg, letters)
	})
}

// value returns the value of an option with any of these names, or "".
func (a arguments) value(names ...string) string {
	for i, arg := range a {
		if name, value, joined := strings.Cut(arg, "="); !slices.Contains(names, name) {
			continue
		} else if joined {
			return value
		} else if i+1 < len(a) {
			return a[i+1]
		}
	}
	return ""
}
