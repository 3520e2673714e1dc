package guard

import (
	"path/filepath"
	"strings"

	"nightledger.example/ledger/internal/home"
)

// inlineCode refuses code in another language that names the file, even if it only reads it.
func (s *shell) inlineCode(source string) {
	name := s.target.name()
	// Code often joins the name to a folder that it finds elsewhere.
	knowsHome := containsAny(source, "LEDGER_HOME", s.target.folder(), filepath.ToSlash(s.target.folder()), ".nightledger")
	for _, quoted := range strings.FieldsFunc(source, func(r rune) bool { return strings.ContainsRune("'\"`\n<>", r) }) {
		quoted = strings.TrimSpace(strings.TrimSuffix(quoted, `\`))
		if !strings.HasSuffix(strings.ToLower(quoted), name) {
			continue
		}
		s.write(home.Tilde(quoted))
		folder := strings.TrimRight(quoted[:max(0, len(quoted)-len(name))], `/\`)
		s.refuseIf(knowsHome && (folder == "" || strings.HasSuffix(folder, "}") || strings.HasSuffix(folder, ".nightledger") && !filepath.IsAbs(folder)))
	}
}

// patch refuses a diff of the file.
func (s *shell) patch(diff string) {
	for line := range strings.Lines(diff) {
		if header, ok := strings.CutPrefix(line, "+++ "); ok {
			path, _, _ := strings.Cut(strings.TrimSpace(header), "\t")
			s.write(path, strings.TrimPrefix(path, "b/"))
		}
	}
}
