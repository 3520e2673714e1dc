package todo

import (
	"strings"

	"nightledger.example/ledger/internal/text"
)

// Override is a line such as "agent: codex" in an item's body.
type Override struct {
	// Key is workdir, agent, timeout, check, project or after.
	Key, Value string
	// Line is the whole line, with its Markdown.
	Line string
}

// maxOverride is the most bytes in a setting's line. No path is as long.
const maxOverride = 8 << 10

var (
	overrideLine = text.Pattern("^(?:[-*+・●][ \u3000\u00a0]*)?[*_`]*([A-Za-zＡ-Ｚａ-ｚ]{5,7}|作業[ァ-ーｦ-ﾟ]{4,8})[*_`]*[ \u3000\u00a0]*[:：](?:\\*\\*|__)?")
	remark       = text.Pattern(`\s+(?:#\s|<!--).*`)
	overrideKeys = map[string]string{
		"workdir": "workdir", "作業フォルダ": "workdir", "作業フォルダー": "workdir", "作業ディレクトリ": "workdir",
		"agent": "agent", "timeout": "timeout", "check": "check", "project": "project", "after": "after",
	}
)

// mayOverride is a quick test that spares most lines the pattern for a setting.
func mayOverride(line string) bool {
	const longestKey = 60
	colon := strings.IndexAny(line[:min(len(line), longestKey)], ":：")
	if colon < 0 || len(line) > maxOverride {
		return false
	}
	return overrideKeys[strings.Trim(text.Fold(line[:colon]), "-*+・●_` \t")] != ""
}

// Overrides returns the settings in an item's text, except those in its first line
// and in fenced code.
func Overrides(item string) (found []Override) {
	_, body, _ := strings.Cut(item, "\n")
	opened := ""
	for line := range strings.Lines(body) {
		line = strings.TrimSpace(line)
		switch mark, _ := fence(line); {
		case opened != "":
			if strings.HasPrefix(mark, opened) {
				opened = ""
			}
		case mark != "":
			opened = mark
		case mayOverride(line):
			m := overrideLine().FindStringSubmatch(line)
			if m == nil {
				continue
			}
			key := overrideKeys[text.Fold(m[1])]
			value := trim(strings.Trim(withoutComment(line[len(m[0]):]), "`\"'*「」"))
			if key == "check" {
				value = command(line[len(m[0]):])
			}
			if key != "" && value != "" {
				found = append(found, Override{key, value, line})
			}
		}
	}
	return found
}

// command returns the code span that is all of a value, apart from a comment. Any other value
// is a sentence, which must never be run.
func command(value string) string {
	value = trim(value)
	inside := strings.TrimLeft(value, "`")
	ticks := value[:len(value)-len(inside)]
	code, rest, closed := strings.Cut(inside, ticks)
	if ticks == "" || !closed || withoutComment(rest) != "" {
		return ""
	}
	return trim(code)
}

// withoutComment removes a comment from the end of a value.
func withoutComment(value string) string {
	if strings.ContainsAny(value, "#<") {
		value = remark().ReplaceAllString(value, "")
	}
	return trim(value)
}
