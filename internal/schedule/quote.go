package schedule

import (
	"unicode/utf8"

	"nightledger.example/ledger/internal/text"
)

// maxQuoted is the most characters of a value that an error shows.
const maxQuoted = 70

// quote shows a whole value in an error, or only its length. A value may hold a secret,
// and the caller can mask a secret only if all of it is there. So never pass a part of a value.
func quote(value string) *text.Message {
	if length := utf8.RuneCountInString(value); length > maxQuoted {
		return text.F("(a text of %d characters)", "（%d 文字の文字列）", length)
	}
	return text.F("%q", "%q", value)
}
