package issues

import (
	"cmp"
	"fmt"
	"strings"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/forge"
	"nightledger.example/ledger/internal/issues/posts"
	"nightledger.example/ledger/internal/redact"
	"nightledger.example/ledger/internal/text"
)

// Each of ledger's comments ends in a hidden marker. By that it is found again after a kill, and
// told from a person's, who may use the same account.
var markerLine = text.Pattern(`(?:^|\n)<!-- nightledger:(\w+) -->\s*$`)

// markerOf returns the marker of a comment, or "" for one that is not ledger's.
func markerOf(body string) string {
	if match := markerLine().FindStringSubmatch(body); match != nil {
		return match[1]
	}
	return ""
}

// message is a text to post, in Markdown.
type message struct {
	text.Lang
	masker     *redact.Masker
	paragraphs []string
}

func (m *message) add(paragraph string) { m.paragraphs = append(m.paragraphs, paragraph) }

// quote adds the words of an agent or a program: masked, inert, and in a code block.
func (m *message) quote(words string) {
	words = strings.TrimSpace(m.masker.Text(words))
	if words == "" {
		return
	}
	fence := "```"
	for strings.Contains(words, fence) {
		fence += "`"
	}
	m.add(fence + "text\n" + forge.Inert(words) + "\n" + fence)
}

func (m *message) String() string { return strings.Join(m.paragraphs, "\n\n") }

// comment returns the comment for an outcome.
func (t *Tracker) comment(o posts.Outcome) string {
	m := &message{Lang: t.w.Config.Lang, masker: t.w.Masker}
	switch {
	case o.Question != "":
		m.add(m.F("**Nightledger has a question** (night %s). A reply here answers it, and the work goes on in the next night.",
			"**Nightledger からの質問です**（%s の夜）。ここに返信すると回答になり、次の夜に作業を続けます。", o.Night))
		m.quote(o.Question)
	case o.Status == events.StatusSuccess:
		m.add(m.F("**Nightledger: success** (night %s)", "**Nightledger: 成功**（%s の夜）", o.Night))
		m.work(o)
		m.whereabouts(o)
	default:
		m.add(m.F("**Nightledger: not done** (night %s). It ended as `%s`.", "**Nightledger: 未完了**（%s の夜）。結果は `%s` でした。", o.Night, strings.TrimSuffix(string(o.Status)+": "+string(o.Reason), ": ")))
		m.quote(o.Summary)
		m.quote(o.Detail)
	}
	return m.String() + "\n\n<!-- nightledger:" + o.Marker + " -->"
}

// work states a success's summary, proof and flags.
func (m *message) work(o posts.Outcome) {
	offer := cmp.Or(o.Offer, &events.Offer{})
	m.quote(cmp.Or(offer.Summary, o.Summary))
	switch o.Proof {
	case events.ProofProven, events.ProofChecked:
		m.add(m.F("Proof: `%s`. The check passes on this change. Fix rounds: %d.", "根拠: `%s`。この変更はチェックに通っています。修正は%d回です。", o.Proof, o.Round))
	case events.ProofChanged:
		m.add(m.F("Proof: `%s`. No check has run on this change.", "根拠: `%s`。この変更にチェックは実行されていません。", o.Proof))
	default:
		m.add(m.F("Proof: `%s`. There are only the agent's words.", "根拠: `%s`。エージェントの文章だけです。", o.Proof))
	}
	if o.Flags == "" {
		m.add(m.F("Flags: none.", "フラグ: なし。"))
		return
	}
	m.add(m.F("Flags: `%s`. Read these parts first.", "フラグ: `%s`。該当する部分を先に確認してください。", strings.ReplaceAll(string(o.Flags), " ", "`, `")))
	var places []string
	for _, finding := range offer.Findings {
		if finding.Path != "" {
			places = append(places, fmt.Sprintf("%s: %s (%s)", finding.Flag, text.Line(finding.Path), finding.Reason))
		}
	}
	m.quote(strings.Join(places, "\n"))
}

func (m *message) whereabouts(o posts.Outcome) {
	switch {
	case o.Pull > 0:
		m.add(m.F("Pull request: %s", "プルリクエスト: %s", o.URL))
	case o.Offer == nil || o.Decision != "":
	case o.Issue.WantsPull():
		m.add(m.F("The work was not pushed, since it may hold a secret. It waits in `ledger review`.", "秘密情報を含むおそれがあるため push していません。`ledger review` で確認してください。"))
	default:
		m.add(m.F("The work waits in `ledger review`.", "作業は `ledger review` でレビュー待ちです。"))
	}
}

// longestTitle leaves room for a draft's prefix in the 255 characters that GitLab allows.
const longestTitle = 240

// draft returns the pull request for an outcome. Its branch is new for each attempt, so no push is ever forced.
func (t *Tracker) draft(o posts.Outcome) forge.Draft {
	m := &message{Lang: t.w.Config.Lang, masker: t.w.Masker, paragraphs: []string{fmt.Sprintf("Closes #%d", o.Issue.Number)}}
	m.work(o)
	if o.Offer.Parent != o.Offer.Base {
		m.add(m.F("Its earlier commits are those of the issues that it comes after. Merge their pull requests first. If you close one of those, close this one too, since it still has that work.",
			"先行する issue のコミットも含んでいます。そちらのプルリクエストを先にマージしてください。そちらをクローズした場合は、その変更がここに残るため、これもクローズしてください。"))
	}
	m.add(m.F("An agent wrote this in the night of %s. Merge it to accept it. To have it done again, close it with a comment that says why.",
		"%s の夜にエージェントが作成しました。マージすると承認になります。やり直させるには、理由をコメントしてクローズしてください。", o.Night))
	return forge.Draft{
		Title: text.Head(forge.Inert(t.w.Masker.Text(o.Offer.Title)), longestTitle), Body: m.String(), Base: o.Issue.Base,
		Head: fmt.Sprintf("nightledger/issue-%d-%s", o.Issue.Number, strings.ToLower(o.Attempt[max(0, len(o.Attempt)-8):])),
	}
}
