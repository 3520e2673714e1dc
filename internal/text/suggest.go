package text

import "strings"

// Near returns the choice that word is most likely a typo of, or "".
func Near(word string, choices []string) string {
	word = Fold(word)
	best := ""
	least := min(max(2, len(word)/3)+1, max(1, len(word)))
	for _, choice := range choices {
		d := distance([]rune(Head(word, 64)), []rune(choice))
		if len(word) >= 3 && (strings.HasPrefix(choice, word) || strings.HasPrefix(word, choice)) {
			d = min(d, 2)
		}
		if d < least {
			best, least = choice, d
		}
	}
	return best
}

// Suggest ends an error about a word that is not among the choices.
func Suggest(word string, choices []string) *Message {
	if near := Near(word, choices); near != "" {
		return F("; did you mean %q?", "。%q のことですか？", near)
	}
	return F("; use one of %s", "。使えるのは %s です", strings.Join(choices, ", "))
}

// distance is the Levenshtein distance.
func distance(a, b []rune) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		diagonal := row[0]
		row[0] = i + 1
		for j := range b {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
