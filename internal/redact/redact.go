// Package redact masks secrets in text: first the exact values that the settings
// name, then whatever has the shape of one.
package redact

import (
	"slices"
	"strings"

	"nightledger.example/ledger/internal/text"
)

// Mask is the text that replaces a secret.
const Mask = "[masked]"

// minLength is the minimum length of a known value that is masked. Shorter ones
// would occur in ordinary words.
const minLength = 6

// Masker masks secrets. The nil Masker knows no values, and masks by shape.
type Masker struct{ known []string }

// New returns a Masker that also masks these exact values, in each of their
// [spellings]. Each line of a value is masked by itself.
func New(values ...string) *Masker {
	m := &Masker{}
	for _, value := range values {
		for line := range strings.Lines(value) {
			line = strings.TrimSpace(line)
			if len(line) >= minLength {
				m.known = append(m.known, spellings(line)...)
			}
		}
	}
	slices.Sort(m.known)
	m.known = slices.Compact(m.known)
	return m
}

// Text masks a whole text, and removes its escape codes.
func (m *Masker) Text(s string) string {
	lines := m.Lines()
	var out strings.Builder
	for line := range strings.Lines(s) {
		body, ended := strings.CutSuffix(line, "\n")
		out.WriteString(lines.Mask(body))
		if ended {
			out.WriteByte('\n')
		}
	}
	return out.String()
}

// Lines masks a stream line by line. Only a private key spans lines, so the result does
// not depend on how the stream was read, provided that the caller passes whole lines.
type Lines struct {
	masker *Masker
	inKey  bool
}

// Lines begins a stream.
func (m *Masker) Lines() *Lines { return &Lines{masker: m} }

// Mask returns the next line masked, without escape codes.
func (l *Lines) Mask(line string) string {
	line = text.Plain(line)
	if strings.Contains(line, `\u001`) {
		line = colours().ReplaceAllString(line, "")
	}
	if l.inKey && keyBody().MatchString(line) {
		if strings.TrimSpace(line) == "" {
			return line
		}
		return Mask
	}
	l.inKey = strings.Contains(line, "PRIVATE KEY") && keyOpens().MatchString(line)
	spans := l.masker.find(line, allShapes)
	if hasEscapes(line) {
		decoded := unescape(line)
		for _, s := range l.masker.find(decoded.text, allShapes) {
			spans = append(spans, span{decoded.original(s.start), decoded.original(s.end)})
		}
	}
	return maskSpans(line, spans)
}

// Keys returns the known values and the well-known keys in a line of a file. Unlike masking, it
// does not go by labels, as source code is full of `token = …`.
func (m *Masker) Keys(line string) (keys []string) {
	for _, s := range m.find(line, keyShapes) {
		keys = append(keys, line[s.start:s.end])
	}
	if strings.Contains(line, "PRIVATE KEY") && keyOpens().MatchString(line) {
		keys = append(keys, strings.TrimSpace(line))
	}
	return keys
}

// find returns where a line holds a known value, or the shape of a secret.
func (m *Masker) find(line string, shapes []shape) []span {
	spans := findShapes(line, shapes)
	if m == nil {
		return spans
	}
	for _, value := range m.known {
		for at := 0; ; at++ {
			found := strings.Index(line[at:], value)
			if found < 0 {
				break
			}
			at += found
			spans = append(spans, span{at, at + len(value)})
		}
	}
	return spans
}

type span struct{ start, end int }

// maskSpans replaces spans, which may overlap.
func maskSpans(line string, spans []span) string {
	if len(spans) == 0 {
		return line
	}
	slices.SortFunc(spans, func(a, b span) int { return a.start - b.start })
	var out strings.Builder
	done := 0
	for i, s := range spans {
		if i == 0 || s.start > done {
			out.WriteString(line[done:s.start])
			out.WriteString(Mask)
		}
		done = max(done, s.end)
	}
	return out.String() + line[done:]
}
