package guard

import (
	"encoding/json"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// matcher leaves out the tools that only read, so that they still work if ledger is missing.
const matcher = "^(Write|Edit|MultiEdit|NotebookEdit|Bash|PowerShell|Monitor|mcp__.*)$"

// Hook is the entry in Claude Code's settings that guards one home's schedule.
type Hook struct {
	// Program and Home are absolute paths.
	Program, Home string
	// Direct starts the program without a shell. It is for Windows, where the shell may
	// be Git Bash or PowerShell, and no quoting suits both.
	Direct bool
}

// group and handler are Claude Code's two levels of an entry.
type group struct {
	Matcher  string    `json:"matcher"`
	Handlers []handler `json:"hooks"`
}

type handler struct {
	Type      string   `json:"type"`
	Command   string   `json:"command"`
	Args      []string `json:"args,omitempty"`
	Timeout   float64  `json:"timeout"`
	OnFailure string   `json:"onFailure"`
}

func (h Hook) group() group {
	entry := handler{Type: "command", Timeout: 10, OnFailure: "block"}
	if h.Direct {
		entry.Command = h.Program
		entry.Args = []string{"schedule", "guard", "--home", h.Home}
	} else {
		// Versions that do not know onFailure let the call through on any code but 2.
		entry.Command = quote(h.Program) + " schedule guard --home " + quote(h.Home) + " || exit 2"
	}
	return group{matcher, []handler{entry}}
}

func quote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

// owns reports whether a handler guards this home, whatever program it names.
func (h Hook) owns(raw []byte) bool {
	var entry handler
	if json.Unmarshal(raw, &entry) != nil {
		return false
	}
	words := entry.Args
	if words == nil {
		for word, err := range syntax.NewParser().WordsSeq(strings.NewReader(entry.Command)) {
			if err != nil {
				break
			}
			fields, _ := expand.Fields(nil, word)
			words = append(words, fields...)
		}
	}
	i := slices.Index(words, "guard")
	dir := arguments(words).value("--home")
	return i > 0 && words[i-1] == "schedule" && dir != "" && sameFolder(dir, h.Home)
}
