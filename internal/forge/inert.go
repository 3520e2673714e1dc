package forge

import (
	"regexp"

	"nightledger.example/ledger/internal/text"
)

// Each pattern matches something that a forge acts on. A word joiner between its two groups ends that.
var active = []func() *regexp.Regexp{
	text.Pattern(`(@)()`),
	text.Pattern(`(?i)([#!]|GH-|/(?:issues|pulls?|merge_requests|work_items)/)(\d)`),
	// GitLab also closes the issues of an outside tracker.
	text.Pattern(`(?i)\b((?:clos|fix|resolv|implement|reopen)[a-z]*)(:?[ \t]+(?:issues?[ \t]+)?[A-Z]\w+-\d)`),
	text.Pattern(`(?m)^([ \t>]*)(/)`),
	text.Pattern(`(<)(!--)`),
	text.Pattern(`(?i)(\[)((?:skip|ci|no|actions)[ -])`),
}

// Inert returns a text that looks the same, and with which a forge does nothing: it mentions nobody,
// refers to and closes no issue, and holds no quick action, no hidden comment and no order to CI. It
// inserts word joiners, which have no width.
func Inert(s string) string {
	for _, pattern := range active {
		s = pattern().ReplaceAllString(s, "${1}\u2060${2}")
	}
	return s
}
