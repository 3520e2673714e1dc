package page

import (
	"cmp"
	"fmt"
	"html/template"
	"strconv"
	"strings"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/transcript"
	"nightledger.example/ledger/notifier/wording"
	"nightledger.example/ledger/projectors/stats"
)

// symbols show a status or a tone without colour. They are text, not emoji.
var symbols = map[string]string{
	"success": "✓", "ok": "✓", "ran": "✓", "passed": "✓", "incomplete": "◐", "mixed": "◐", "empty": "○", "deferred": "»", "running": "▸",
	"unprocessed": "–", "none": "…", "warn": "!", "missed": "!",
}

var entryClasses = map[transcript.Kind]string{transcript.Said: "said", transcript.Call: "call", transcript.Result: "result", transcript.Error: "error"}

// functions returns what the templates of this page may call.
func (p Page) functions() template.FuncMap {
	say := wording.In(p.Lang)
	review, _ := p.Body.(Review)
	return template.FuncMap{
		// T chooses between two texts. With arguments, they are formats.
		"T": func(english, japanese string, args ...any) string {
			chosen := text.Respell(english)
			if p.Lang == text.Japanese {
				chosen = text.Respell(japanese)
			}
			if len(args) == 0 {
				return chosen
			}
			return fmt.Sprintf(chosen, args...)
		},
		"root":    func() string { return p.Root },
		"served":  func() bool { return p.Served },
		"local":   func() bool { return p.Served && p.Root == "" },
		"decides": func() bool { return p.Decides },
		"typed":   p.typed,
		"command": text.Command,

		"reviewPage":  func() int { return review.Page },
		"refusedWork": func() string { return review.refused(p.Outcome) },

		"symbol":      func(word any) string { return cmp.Or(symbols[fmt.Sprint(word)], "✕") },
		"status":      say.Status,
		"reason":      say.Reason,
		"exit":        say.Exit,
		"attempt":     say.Attempt,
		"proof":       say.Proof,
		"proofInFull": say.ProofInFull,
		"stage":       say.Stage,
		"finding":     say.Finding,
		"reviewed":    say.Reviewed,
		"standing":    say.Standing,
		"failedSince": say.FailedSince,
		"count":       say.Count,
		"flags":       func(flags events.Flags) string { return flagList(say, flags) },
		"flag":        func(flag events.Flag) string { return nameOf(say, flagNames, flag) },
		"fate":        func(fate app.Fate) string { return nameOf(say, fateNames, fate) },
		"kinds":       func(groups []stats.Group) []stats.Group { return nameKinds(say, groups) },
		"entry":       func(job string) string { return nameOf(say, entryNames, job) },
		"stream":      func(name string) string { return streamName(say, name) },
		"fileChange":  func(f *app.ChangedFile) string { return fileChange(say, f) },
		"entryClass":  func(kind transcript.Kind) string { return entryClasses[kind] },
		"totalOf": func(b *events.Branch) app.FileList {
			return app.FileList{Count: b.Files, Added: b.Added, Removed: b.Removed}
		},
		"folds":       folds,
		"diffAddress": diffAddress,

		"duration": func(ms int64) string { return say.Duration(time.Duration(ms) * time.Millisecond) },
		"dollars":  wording.Dollars,
		"commit":   wording.ShortCommit,
		"shortID":  wording.ShortID,
		"clock":    func(t time.Time) string { return t.Format("15:04") },
		"when":     func(t time.Time) string { return t.Format("2006-01-02 15:04") },
		"percent":  func(share float64) string { return strconv.FormatFloat(100*share, 'f', 0, 64) + "%" },
		"add":      func(a, b int) int { return a + b },
		"odd":      func(i int) bool { return i%2 == 1 },
		"line":     text.Line,
		"plain":    text.Plain,
		// spans splits at backticks, so every second piece is a command.
		"spans": func(line string) []string {
			if strings.Count(line, "`")%2 != 0 {
				return []string{line}
			}
			return strings.Split(line, "`")
		},
		"styles": func() (template.CSS, error) {
			css, err := files.ReadFile("assets/page.css")
			return template.CSS(css), err // It is our own file.
		},
	}
}

// percent writes a share as an SVG length, so that a drawing fits any width and its text keeps its size.
func percent(share float64) string { return strconv.FormatFloat(100*share, 'f', 2, 64) + "%" }
