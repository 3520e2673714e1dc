// Package text reads the encodings that users' files come in, and makes other
// people's text safe and tidy to show.
package text

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\ufeff", "")

// DecodeFile returns a file's text with "\n" line ends. It obeys a UTF-8 or UTF-16
// byte order mark, and otherwise reads as [Decode] does.
func DecodeFile(raw []byte) string {
	var s string
	if order, wide := utf16Order(raw); wide {
		decoded, _ := unicode.UTF16(order, unicode.UseBOM).NewDecoder().Bytes(raw)
		s = string(decoded)
	} else if rest, marked := bytes.CutPrefix(raw, []byte("\ufeff")); marked {
		s = strings.ToValidUTF8(string(rest), "\ufffd")
	} else {
		s = Decode(raw)
	}
	return lineEnds.Replace(s)
}

// utf16Order knows UTF-16 by its mark, or by the zeros of its first two characters.
func utf16Order(raw []byte) (order unicode.Endianness, wide bool) {
	zeros := func(i int) bool { return len(raw) >= 4 && raw[i] == 0 && raw[i+2] == 0 && raw[1-i] != 0 }
	if bytes.HasPrefix(raw, []byte{0xFF, 0xFE}) || zeros(1) {
		return unicode.LittleEndian, true
	}
	return unicode.BigEndian, bytes.HasPrefix(raw, []byte{0xFE, 0xFF}) || zeros(0)
}

// Decode reads UTF-8, or else Shift_JIS as Windows writes it (CP932). UTF-8 with a
// few broken characters, as where it was cut, is still read as UTF-8.
func Decode(raw []byte) string {
	if utf8.Valid(raw) {
		return string(raw)
	}
	whole, broken := 0, 0
	for rest := raw; len(rest) > 0; {
		r, size := utf8.DecodeRune(rest)
		if rest = rest[size:]; r == utf8.RuneError && size == 1 {
			broken++
		} else if size > 2 {
			whole++
		}
	}
	if whole > broken {
		return strings.ToValidUTF8(string(raw), "\ufffd")
	}
	decoded, _ := japanese.ShiftJIS.NewDecoder().Bytes(raw)
	return string(decoded)
}

// Fold makes text comparable: full-width forms become plain, and capitals small.
func Fold(s string) string { return strings.ToLower(norm.NFKC.String(s)) }
