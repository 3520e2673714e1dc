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
			_, err := io.WriteString(w, s.riskiest(s.clone().statements(c.Stmts, nil)))
			return err
		},
		ProcSubst: func(c *syntax.ProcSubst) (string, error) {
			s.clone().statements(c.Stmts, nil)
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
				all = append(all, s.unexpanded(word))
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
		return s.unexpanded(word)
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
		s.walk(r.Hdoc, nil)
		return sourceOf(r.Hdoc)
	}
	return text
}

// unexpanded returns a placeholder for a word that cannot be expanded. It keeps the base name.
func (s *shell) unexpanded(word *syntax.Word) string {
	s.walk(word, nil)
	return unknown + "/" + strings.Trim(path.Base(sourceOf(word)), `"'`)
}

func sourceOf(word *syntax.Word) string {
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
