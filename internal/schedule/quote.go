package schedule

import (
	"fmt"
	"strconv"
	"unicode/utf8"
)

// maxQuoted is the most characters of a value that an error shows.
const maxQuoted = 70

// quote shows a whole value in an error, or only its length. A value may hold a secret,
// and the caller can mask a secret only if all of it is there. So never pass a part of a value.
func quote(value string) string {
	if length := utf8.RuneCountInString(value); length > maxQuoted {
		return fmt.Sprintf("(a text of %d characters)", length)
	}
	return strconv.Quote(value)
}
