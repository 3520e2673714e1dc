package schedule

import (
	"slices"
	"strings"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/jsonedit"
	"nightledger.example/ledger/internal/text"
)

// defaultsID stands for the defaults where a task's id is expected.
const defaultsID = "defaults"

// The keys of each kind of object.
var (
	noteKeys     = []string{"description", "comment"}
	optionKeys   = []string{"agent", "model", "workdir", "max_budget_usd", "timeout_minutes", "catch_up_minutes", "retries"}
	freqKeys     = []string{"weekday", "anchor", "day", "months", "every_minutes"}
	fileKeys     = slices.Concat([]string{"defaults", "tasks", "$schema"}, noteKeys)
	defaultsKeys = slices.Concat(optionKeys, noteKeys)
	taskKeys     = slices.Concat([]string{"id", "name", "enabled", "freq", "time"}, freqKeys, []string{"command", "project"}, optionKeys, noteKeys)
)

// freqOf returns the one freq that can use a key of freqKeys.
func freqOf(key string) string {
	switch key {
	case "weekday":
		return weekly
	case "anchor":
		return biweekly
	case "day", "months":
		return monthly
	}
	return interval
}

// example returns a valid value of a key, for an error message.
func example(key string) string {
	switch key {
	case "id":
		return `"morning-report"`
	case "freq":
		return `"daily"`
	case "time":
		return `"03:00"`
	case "weekday":
		return `["mon", "fri"]`
	case "anchor":
		return `"2026-03-01"`
	case "day":
		return `"last"`
	case "months":
		return `[1, 4, 7, 10]`
	case "command":
		return `["git", "pull"]`
	case "enabled":
		return "false"
	case "every_minutes", "timeout_minutes", "catch_up_minutes":
		return "60"
	case "max_budget_usd", "retries":
		return "2"
	case "tasks":
		return `[{"id": "report", "time": "03:00", "freq": "daily"}]`
	case "defaults":
		return `{"model": "sonnet"}`
	}
	return `"text"`
}

// fold normalises the case, width and outer spaces of a word.
func fold(s string) string { return jsonedit.Trim(text.Fold(s)) }

// keyName returns the key that was meant by "Time", "max-budget-usd" or "everyMinutes".
// An unknown key comes back folded.
func keyName(typed string) string {
	if slices.Contains(taskKeys, typed) {
		return typed
	}
	folded := fold(typed)
	bare := strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == ' ' {
			return -1
		}
		return r
	}, folded)
	for _, key := range taskKeys {
		if bare == strings.ReplaceAll(key, "_", "") {
			return key
		}
	}
	return folded
}

// unknownKey returns the error for a key that is not in known.
func unknownKey(typed string, known []string) error {
	var fix error
	switch name := keyName(typed); {
	case slices.Contains(taskKeys, name):
		return text.F("%q cannot be set here; set it in a task", "%q はここには書けません。タスクの中に書いてください", name)
	case name == "prompt":
		fix = text.F("; put the text in prompts/ID.prompt.md", "。本文は prompts/ID.prompt.md に書いてください")
	case name == "cron" || name == "schedule":
		fix = text.F(`; say when with "freq" and "time"`, `。実行する日時は "freq" と "time" で指定してください`)
	case name == "timezone" || name == "tz":
		fix = text.F("; all times are in the zone of the settings", "。時刻はすべて、設定のタイムゾーンで解釈します")
	case name == "disabled":
		fix = text.F(`; write "enabled": false`, `。"enabled": false と書いてください`)
	case strings.Contains(name, "budget"):
		fix = text.F(`; did you mean "max_budget_usd"?`, `。"max_budget_usd" のことですか？`)
	case strings.HasPrefix(name, "timeout"):
		fix = text.F(`; did you mean "timeout_minutes"?`, `。"timeout_minutes" のことですか？`)
	case name == "days" || name == "weekdays":
		fix = text.F(`; did you mean "weekday" (weekly) or "day" (monthly)?`,
			`。"weekday"（weekly 用）か "day"（monthly 用）のことですか？`)
	case name == "cwd":
		fix = text.F(`; did you mean "workdir"?`, `。"workdir" のことですか？`)
	default:
		fix = text.Suggest(text.Head(name, 64), known)
	}
	return text.F("unknown key %v%v", "%v というキーはありません%v", quote(typed), fix)
}

// checkID returns an error if no task may have this id.
func checkID(id string) error {
	if !events.ValidName(id) {
		return text.F(`the id %s is not a plain name; use up to 64 bytes of letters, digits, "-" and "_"`,
			`%s は id に使えません。英数字、"-"、"_" の64バイト以内にしてください`, quote(id))
	}
	if fold(id) == defaultsID {
		return text.F("the id %q is reserved; choose another", "id %q は予約されています。別の id にしてください", id)
	}
	return nil
}

// find returns the first member of an object that has a key, or nil.
func find(n *jsonedit.Node, key string) *jsonedit.Node {
	for _, member := range n.Items {
		if keyName(member.Key) == key {
			return member
		}
	}
	return nil
}

// typedID returns the id of a task as it was typed, or "".
func typedID(n *jsonedit.Node) string {
	if member := find(n, "id"); member != nil {
		return jsonedit.Trim(member.Text)
	}
	return ""
}
