// Package text reads the encodings that users' files come in, and makes
// untrusted text safe to display.
package text

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\ufeff", "")

// Encoding returns the encoding of a file, or nil for UTF-8. It is the only place that
// detects one. A byte order mark decides; the decoder keeps the mark, and the encoder adds
// none, so that an editor can write into the file. Without a mark, it recognises UTF-16 by
// the zero bytes of two ASCII characters, and reads what is not UTF-8 as Shift_JIS (CP932).
// UTF-8 with a few broken characters, as where it was cut, still counts as UTF-8.
func Encoding(raw []byte) encoding.Encoding {
	zeros := func(i int) bool { return len(raw) >= 4 && raw[i] == 0 && raw[i+2] == 0 && raw[1-i] != 0 }
	switch {
	case bytes.HasPrefix(raw, []byte{0xFF, 0xFE}) || zeros(1):
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case bytes.HasPrefix(raw, []byte{0xFE, 0xFF}) || zeros(0):
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	case bytes.HasPrefix(raw, []byte("\ufeff")) || utf8.Valid(raw):
		return nil
	}
	whole, broken := 0, 0
	for rest := raw; len(rest) > 0; {
		r, size := utf8.DecodeRune(rest)
		rest = rest[size:]
		if r == utf8.RuneError && size == 1 {
			broken++
		} else if size > 2 {
			whole++
		}
	}
	if whole > broken {
		return nil
	}
	return japanese.ShiftJIS
}

// DecodeFile returns a file's text in its [Encoding], with "\n" line ends and no byte order mark.
func DecodeFile(raw []byte) string { return lineEnds.Replace(decode(raw, Encoding(raw))) }

// Decode returns a program's output as text. Valid UTF-8 stays as it is, even with zero bytes.
func Decode(raw []byte) string {
	if utf8.Valid(raw) {
		return string(raw)
	}
	return decode(raw, Encoding(raw))
}

func decode(raw []byte, e encoding.Encoding) string {
	if e == nil {
		// A run of bad bytes becomes one replacement character. Item IDs depend on that.
		return strings.ToValidUTF8(string(raw), "\ufffd")
	}
	decoded, _ := e.NewDecoder().Bytes(raw) // These decoders replace bad bytes, and do not fail.
	return string(decoded)
}

// Fold makes text comparable: full-width forms become plain, and capitals small.
func Fold(s string) string { return strings.ToLower(norm.NFKC.String(s)) }
