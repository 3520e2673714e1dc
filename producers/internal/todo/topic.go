package todo

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"nightledger.example/ledger/internal/text"
)

// place is where an item stands. One title under two topics of one block is two tasks.
type place struct {
	// block numbers the stacked blocks.
	block int
	// topic has topicSize characters for each heading above that names a subject, such as "Backend".
	topic string
}

const topicSize = 16

// apart reports whether two places are in the same block, and neither topic includes the other.
func (p place) apart(other place) bool {
	return p.block == other.block && !strings.HasPrefix(p.topic, other.topic) && !strings.HasPrefix(other.topic, p.topic)
}

// These match whole words of a heading, or any part of a Japanese one.
var (
	blockWords = wordSet("handoff handover today tonight yesterday previous earlier older latest " +
		"monday tuesday wednesday thursday friday saturday sunday")
	blockWordsJapanese = []string{"引き継ぎ", "引継", "今日", "本日", "今夜", "昨日", "前回", "今回", "以前", "過去", "曜"}
	statusWords        = wordSet("now next later soon someday current remaining open pending other more new active priority urgent " +
		"week sprint day night january february march april may june july august september october november december")
	statusWordsJapanese = []string{"残", "未", "次", "優先", "今週", "来週", "先週", "あとで", "その他"}
)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

func hasWord(name string, words map[string]bool, japanese []string) bool {
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return !asciiWord(r) }) {
		if words[word] {
			return true
		}
	}
	return containsAny(name, japanese)
}

// places follows the blocks and topics of a file.
type places struct {
	block int
	// seen holds the topics and the headings of tasks in the current block.
	seen map[string]bool
}

func (p *places) nextBlock() {
	p.block++
	p.seen = nil
}

// enter returns the topic of a heading's section. A heading starts a new block if it
// names a day or a session, or if it repeats.
func (p *places) enter(heading string, own section, parentTopic string) (topic string) {
	const enough = 200
	name := strings.Join(strings.Fields(text.Fold(heading[:min(len(heading), enough)])), " ")
	if hasWord(name, blockWords, blockWordsJapanese) || namesSession(name) || strings.ContainsAny(name, "0123456789") && partOf(name) == "" && hasDate(name) {
		p.nextBlock()
		return parentTopic
	}
	topic = parentTopic
	mark := name
	switch {
	case own != unnamed && own != open, onlyTasks(nameOf(name)):
		return topic
	case own == open && !strings.HasSuffix(name, "tasks") && !strings.HasSuffix(name, "タスク"):
	case !hasWord(name, statusWords, statusWordsJapanese):
		topic += fmt.Sprintf("%.*x", topicSize/2, sha256.Sum256([]byte(name)))
		mark = topic
	}
	if p.seen[mark] {
		p.nextBlock()
	}
	if p.seen == nil {
		p.seen = map[string]bool{}
	}
	p.seen[mark] = true
	return topic
}

// namesSession reports whether a folded heading is like "Session 4" or "Next session", and not "Session handling".
func namesSession(folded string) bool {
	for _, word := range []string{"session", "セッション"} {
		_, after, found := strings.Cut(folded, word)
		next, _ := utf8.DecodeRuneInString(strings.TrimPrefix(trim(after), "notes"))
		if found && !unicode.IsLetter(next) {
			return true
		}
	}
	return false
}

// hasDate reports whether a folded heading has a date or a time. "2.1" is a section number.
func hasDate(folded string) bool {
	date := dates().FindString(folded)
	return date != "" && strings.Count(date, ".") != 1
}
