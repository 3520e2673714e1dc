package kinds

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// quote stands for quoted words or a code span.
const quote = "§"

// sentences adds what each sentence of a line asks for, and reports whether
// material began after a colon.
func (r *request) sentences(s string) (pasted bool) {
	s, parentheses := stripQuotes(s)
	for s != "" && !r.changes {
		sentence, stop, rest := cutSentence(s)
		r.sentence(sentence, stop == '?')
		if stop == ':' && (r.takesMaterial() || r.asked() && line{text: sentence}.mentions("this these following この 以下")) {
			pasted = true
			break
		}
		s = rest
	}
	for _, inParentheses := range parentheses {
		// Most parentheses hold a remark, such as "(build 12)". A request has function words.
		if (line{text: inParentheses}).mentions("and then also please it them the if して する お願い も") {
			r.sentence(inParentheses, false)
		}
	}
	return pasted
}

func (r *request) sentence(s string, question bool) {
	words := tokens(s)
	if !strings.ContainsFunc(s, isHiragana) || in(objects, wordAt(words, 1)) {
		r.english(words, question)
	}
	if strings.ContainsFunc(s, isJapanese) {
		r.japanese(s, question)
	}
}

// cutSentence cuts at the first stop that is not inside a name or a number.
func cutSentence(s string) (sentence string, stop rune, rest string) {
	previous := ' '
	for i, c := range s {
		if strings.ContainsRune(".?!:;。—→", c) {
			rest = s[i+utf8.RuneLen(c):]
			next, _ := utf8.DecodeRuneInString(rest)
			ending := c >= 0x80 || rest == "" || next == ' ' || isJapanese(next) || isJapanese(previous) && c != '.'
			if ending && (c != '.' || !endsWith(s[:i], "e.g i.e vs")) {
				return s[:i], c, rest
			}
		}
		if c == ' ' && startsWith(s[i+1:], "- –") && strings.IndexByte(s[i+1:], ' ') > 0 && in("- -- –", s[i+1:i+1+strings.IndexByte(s[i+1:], ' ')]) {
			return s[:i], '—', s[i+1:]
		}
		previous = c
	}
	return s, 0, ""
}

// stripQuotes replaces quotations by quote, drops bracketed tags, and returns the text in
// parentheses separately. It keeps a quoted file name, which may be a destination.
func stripQuotes(s string) (stripped string, parentheses []string) {
	var b strings.Builder
	previous := ' '
	for s != "" {
		c, size := utf8.DecodeRuneInString(s)
		s = s[size:]
		inner, rest, closed := "", "", false
		if end := closingMark(c); end != "" && (c != '\'' || !isLatin(previous)) {
			inner, rest, closed = strings.Cut(s, end)
		}
		switch {
		case !closed && c == '’':
			b.WriteByte('\'')
		case !closed:
			b.WriteRune(c)
		case c == '(':
			parentheses = append(parentheses, inner)
		case c == '[' || c == '【':
			b.WriteByte(' ')
		case isFile(inner) && !strings.Contains(inner, " "):
			b.WriteString(inner)
		default:
			b.WriteString(quote)
		}
		previous = c
		if closed {
			s = rest
		}
	}
	return b.String(), parentheses
}

func closingMark(c rune) string {
	switch c {
	case '"', '\'', '`':
		return string(c)
	case '“':
		return "”"
	case '‘':
		return "’"
	case '「':
		return "」"
	case '『':
		return "』"
	case '(':
		return ")"
	case '[':
		return "]"
	case '【':
		return "】"
	}
	return ""
}

// tokens splits English into words and commas, without symbols and emoji.
func tokens(s string) []string {
	var words []string
	for field := range strings.FieldsSeq(strings.ReplaceAll(s, ",", " , ")) {
		word := strings.TrimFunc(field, func(c rune) bool {
			return !unicode.IsLetter(c) && !unicode.IsDigit(c) && !strings.ContainsRune(",/"+quote, c)
		})
		first, second, _ := strings.Cut(word, "/")
		switch {
		case in("& + and/or", field):
			words = append(words, "and")
		case in("tl;dr tl/dr", word):
			words = append(words, "tldr")
		case len(words) == 0 && verb(first) != nothing && verb(second) != nothing:
			words = append(words, first, "and", second)
		case word != "":
			words = append(words, word)
		}
	}
	return words
}
