package jsonedit

import (
	"fmt"
	"slices"
	"unicode/utf16"

	"golang.org/x/text/encoding"
)

// source is a file's bytes beside their text. The text keeps the
// byte order mark and the line ends, so that each offset in it maps to one in the
// bytes. Edits are spliced into the bytes, because Shift_JIS has two codes for some
// characters and would not come back the same from being decoded.
type source struct {
	raw      []byte
	text     string
	encoding encoding.Encoding // nil for UTF-8
}

func newSource(raw []byte, e encoding.Encoding) source {
	s := source{raw: raw, encoding: e}
	s.decode()
	return s
}

func (s *source) decode() {
	decoded := s.raw
	if s.encoding != nil {
		decoded, _ = s.encoding.NewDecoder().Bytes(s.raw) // bad bytes are replaced, not refused
	}
	s.text = string(decoded)
}

// offset turns an offset in the text into one in the bytes.
func (s *source) offset(at int) int {
	if s.encoding == nil {
		return at
	}
	// The decoder stops when it has filled its output, and says how much it has read.
	_, read, _ := s.encoding.NewDecoder().Transform(make([]byte, at), s.raw, true)
	return read
}

// splice replaces the text between two offsets.
type splice struct {
	from, to int
	with     string
}

// apply makes splices, which are in order and do not overlap.
func (s *source) apply(splices []splice) {
	var out []byte
	done := 0
	for _, c := range splices {
		out = slices.Concat(out, s.raw[done:s.offset(c.from)], s.encode(c.with))
		done = s.offset(c.to)
	}
	s.raw = append(out, s.raw[done:]...)
	s.decode()
}

// encode writes a character that the encoding lacks as a JSON escape. Only strings
// bring such characters.
func (s *source) encode(added string) []byte {
	if s.encoding == nil {
		return []byte(added)
	}
	var out []byte
	encoder := s.encoding.NewEncoder()
	for _, r := range added {
		if encoded, err := encoder.String(string(r)); err == nil {
			out = append(out, encoded...)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			out = fmt.Appendf(out, `\u%04x`, unit)
		}
	}
	return out
}
