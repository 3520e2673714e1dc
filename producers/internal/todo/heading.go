package todo

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"nightledger.example/ledger/internal/text"
)

// section is what a heading says about the lists below it.
type section int

const (
	// unnamed is a heading that says nothing, with no named heading above it. Only its checkboxes are tasks.
	unnamed section = iota
	// open holds tasks, and inherited is an unnamed heading below an open one.
	open
	inherited
	// chosen is a heading of night.headings, and aboutPlan one such as "Success criteria".
	// [section.below] turns them into open and unnamed.
	chosen
	aboutPlan
	done
	// legend explains the file's format. Its checkboxes are examples.
	legend
	// underClosed is a heading of tasks below a done or closed one. Its open entries are unread.
	underClosed
	// These are closed by name.
	notes
	backgroundNotes
	waiting
	setAside
)

// labelLevel puts a bold label below every "#" heading.
const labelLevel = 7

const (
	unwanted = `(?:won'?t|will not) ?(?:do|fix|implement|build)|not (?:doing|scheduled|planned|wanted|in scope)|out[ -]of[ -]scope|non[ -]?goals?`
	declined = `declined|rejected|cancell?ed|abandoned|dropped|descoped|obsolete|superseded|deferred|postponed|parked|icebox|unscheduled|archived`
	things   = `tasks?|todos?|items?|ideas?|features?|work|things|proposals?`
)

var (
	brackets    = text.Pattern(`\([^()]*\)|\[[^\[\]]*\]|【[^【】]*】|〔[^〔〕]*〕`)
	doneHeading = text.Pattern(`^(?:done|(?:recently )?(?:completed|finished|done)(?: tasks| items| todos?| work| phases| features)?|(?:done|completed) today|what was done|tasks (?:completed|finished|done)(?: .*)?` +
		`|(?:(?:本日|今日|昨日|今回|前回)の?)?(?:完了(?:済み?|した)?|(?:対応|実施|実装)(?:済み?|した)|済んだ|終わった|やった)の?(?:タスク|todo|作業|こと|内容|項目|事項)?)$`)
	waitingHeading = text.Pattern(`^(?:blocked|on hold|保留|(?:blocked|on hold|保留中?の?) ?(?:tasks|todos?|タスク))$`)
	// setAsidePhrase must match a whole phrase of a heading, so "Handle declined cards" is not set aside.
	setAsidePhrase = text.Pattern(`^(?:(?:explicitly |(?:` + things + `|what) (?:we |we're |we are |i |is |that are )?)?(?:` + unwanted + `)(?: .*)?` +
		`|(?:` + declined + `)(?: (?:` + things + `|for now|(?:to|until) .*))?|(?:` + things + `) (?:` + declined + `)|blocked|on hold` +
		`|(?:今回は?|今は|当面は?)?(?:やらない|対応しない|実装しない|対象外|スコープ外|範囲外|見送り|見送った|却下|対応不要|非ゴール|保留中?|(?:判断|確認|承認|返答|回答)待ち)の?(?:こと|もの|タスク|項目|事項|案|リスト)?)$`)
	legendPhrase = text.Pattern(`^(?:(?:(?:status|task|tasks|priority|symbol|checkbox|progress|format) )?(?:legend|key|format|notation)(?: template| reference)?|tasks? template|(?:ステータス|タスク|記号)?の?(?:凡例|記法|書式|フォーマット)|(?:サブ)?タスクの?テンプレート)$`)
	aboutHeading = text.Pattern(`^(?:(?:(?:implementation|execution|delivery|parallel team|tasks?) )?strategy|(?:tasks? )?(?:success|acceptance|exit|completion) (?:criteria|metrics)` +
		`|dependencies (?:&|and) .*order|(?:execution|implementation) order|parallel (?:execution|opportunities|examples?\b.*|execution examples?)` +
		`|tasks? (?:dependencies|generation rules)|(?:タスク|全体)?の?(?:完了条件|完了基準|受け?入れ?(?:条件|基準)|実装方針|実装戦略)|タスク間?の?依存関係)$`)
	planPart     = text.Pattern(`^[^\pL\d]*((?:phase|step|stage|milestone|user story|フェーズ|ステップ) ?\d+(?:\.\d+)*[a-z]?)`)
	plainHeading = text.Pattern(`^(?:【[^【】]+】|[■◆].+)$`)

	notesWords      = []string{"notes", "note", "settings", "メモ", "設定", "注意点", "注意事項", "備考"}
	backgroundWords = []string{"対象", "前提", "前提条件", "設定", "制約", "context", "settings", "constraints"}
	openWords       = []string{"todo", "to-do", "tasks", "task list", "next step", "next action", "action items", "in progress", "backlog", "タスク", "やること", "次のステップ", "残作業", "残課題"}

	// phraseEnds also spells the apostrophe in one way.
	phraseEnds = strings.NewReplacer(" - ", "|", " / ", "|", "’", "'")
)

// tidy removes the numbers and symbols around a name.
func tidy(s string) string {
	s = strings.TrimFunc(s, func(r rune) bool { return !unicode.IsLetter(r) })
	return strings.Join(strings.Fields(s), " ")
}

// nameOf returns a folded heading without its remarks, numbers and symbols.
func nameOf(folded string) string {
	if strings.ContainsAny(folded, ")]】〕") {
		if bare := tidy(brackets().ReplaceAllString(folded, " ")); bare != "" {
			return bare
		}
	}
	return tidy(folded) // 【TODO】
}

// phrasesOf splits a folded heading at brackets, colons and dashes. It returns the first few.
func phrasesOf(folded string) (phrases []string) {
	const most = 6
	for phrase := range strings.FieldsFuncSeq(phraseEnds.Replace(folded), func(r rune) bool { return strings.ContainsRune("()[]【】〔〕:|,、–—", r) }) {
		phrase = tidy(phrase)
		if phrase != "" {
			phrases = append(phrases, phrase)
		}
		if len(phrases) == most {
			break
		}
	}
	return phrases
}

// classifier finds the kind of section that a heading names.
type classifier struct {
	// extra are the folded words of night.headings.
	extra []string
	known map[string]section
}

func newClassifier(extra []string) *classifier {
	c := &classifier{known: map[string]section{}}
	for _, word := range extra {
		if trim(word) != "" {
			c.extra = append(c.extra, trim(text.Fold(word)))
		}
	}
	return c
}

// headingStart returns as much of a heading as counts for its name.
func headingStart(heading string) string {
	const enough = 1000
	return heading[:min(len(heading), enough)]
}

// kind returns what a heading says by itself.
func (c *classifier) kind(heading string) section {
	kind, ok := c.known[heading]
	if !ok {
		kind = c.classify(text.Fold(headingStart(heading)))
		c.known[heading] = kind
	}
	return kind
}

func (c *classifier) classify(folded string) section {
	name := nameOf(folded)
	switch {
	case doneHeading().MatchString(name):
		return done
	case waitingHeading().MatchString(name):
		return waiting
	case slices.Contains(notesWords, name):
		return notes
	case slices.Contains(backgroundWords, name):
		return backgroundNotes
	case slices.Contains(c.extra, folded):
		return chosen
	}
	phrases := phrasesOf(folded)
	switch {
	case slices.ContainsFunc(phrases, func(p string) bool { return setAsidePhrase().MatchString(p) && !containsAny(p, c.extra) }):
		return setAside
	case containsAny(name, c.extra):
		return chosen
	case len(phrases) > 0 && legendPhrase().MatchString(phrases[0]):
		return legend
	case aboutHeading().MatchString(name):
		return aboutPlan
	case name == "to do" || containsAny(name, openWords):
		return open
	}
	return unnamed
}

func containsAny(s string, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(s, word) })
}

// below returns the kind of a section from its own heading and its parent's kind.
func (own section) below(parent section, isLabel bool) section {
	switch {
	case parent == setAside, isLabel && (parent == done || parent == waiting):
		return parent
	case own == chosen:
		return open
	case own == aboutPlan && (parent == open || parent == inherited):
		return unnamed
	case own == unnamed && parent == open:
		return inherited
	case own == unnamed, own == aboutPlan, own == open && parent == legend && !isLabel:
		return parent
	}
	return own
}

// opens reports whether a heading of this kind names tasks.
func (own section) opens() bool { return own == open || own == chosen }

// onlyTasks reports whether a heading's name is the bare word, which does not say that work remains.
func onlyTasks(name string) bool {
	return name == "tasks" || name == "task list" || name == "タスク"
}

// partOf returns "phase 2" for a heading such as "Phase 2: Storage", or "".
func partOf(heading string) string {
	const enough = 60
	m := planPart().FindStringSubmatch(text.Fold(heading[:min(len(heading), enough)]))
	if m == nil {
		return ""
	}
	return m[1]
}

// cutLabel returns "Tasks" for a line that is only "**Tasks:**", "**Tasks**:" or "**Tasks**", and "" for any other.
func cutLabel(s string) string {
	const longest = 100
	if !strings.HasPrefix(s, "**") && !strings.HasPrefix(s, "__") {
		return ""
	}
	label, after, closed := strings.Cut(s[2:], s[:2])
	if !closed || strings.Trim(after, ":： \t　") != "" || utf8.RuneCountInString(label) > longest {
		return ""
	}
	// A sentence in bold is emphasis.
	if strings.TrimRight(label, ".。!！") != label {
		return ""
	}
	return trim(strings.TrimRight(label, ":："))
}

// promotePlainHeadings makes headings of lines such as 【残TODO】 and ■完了, in a file that has no
// "#" heading and names its tasks that way. An unnamed one goes below the one before it.
func promotePlainHeadings(lines []line, names *classifier) {
	var plain []*line
	for i := range lines {
		l := &lines[i]
		if l.level > 0 {
			return
		}
		if len(l.visible) <= maxTitle && len(plain) <= maxEntries && plainHeading().MatchString(strings.TrimRightFunc(l.visible, unicode.IsSpace)) {
			plain = append(plain, l)
		}
	}
	if !slices.ContainsFunc(plain, func(l *line) bool { return names.kind(trim(l.visible)).opens() }) {
		return
	}
	for _, l := range plain {
		l.heading = trim(l.visible)
		l.level = 1
		if names.kind(l.heading) == unnamed {
			l.level = 2
		}
	}
}
