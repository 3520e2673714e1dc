package proc

import (
	"runtime"
	"strings"
)

// Typed returns a command in a folder as a person would paste it into this system's
// shell: sh, or on Windows PowerShell.
func Typed(dir string, words []string) string {
	if runtime.GOOS == "windows" {
		return quote([]string{"cd", "-LiteralPath", dir}) + "; " + quote(words)
	}
	return quote([]string{"cd", dir}) + " && " + quote(words)
}

func quote(words []string) string {
	quoted := make([]string, len(words))
	plain, apostrophe := "_-./:=@+", `'\''`
	if runtime.GOOS == "windows" {
		plain, apostrophe = `_-./:=\`, "''"
	}
	for i, word := range words {
		odd := strings.ContainsFunc(word, func(r rune) bool {
			return ('a' > r|0x20 || r|0x20 > 'z') && ('0' > r || r > '9') && !strings.ContainsRune(plain, r)
		})
		quoted[i] = word
		if odd || word == "" {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", apostrophe) + "'"
		}
	}
	// PowerShell takes a quoted word for a string, unless it is told to call it.
	if runtime.GOOS == "windows" && len(words) > 0 && quoted[0] != words[0] {
		quoted[0] = "& " + quoted[0]
	}
	return strings.Join(quoted, " ")
}
