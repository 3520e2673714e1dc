package wording

import (
	"cmp"
	"fmt"
	"strings"

	"nightledger.example/ledger/events"
)

// sourceReason names a reason that is about a source, and returns "" for any other.
func (w Words) sourceReason(reason events.Reason) string {
	switch reason {
	case events.ReasonProposed:
		return w.F("proposed", "提案")
	case events.ReasonUntrusted:
		return w.F("untrusted", "信頼できない作成者")
	case events.ReasonDropped:
		return w.F("taken back", "取り下げ")
	case events.ReasonClaimed:
		return w.F("another host has it", "別のホストが担当")
	case events.ReasonCutOff:
		return w.F("cut off from the cluster", "クラスタに接続できず")
	case events.ReasonUnreadable:
		return w.F("source not readable", "ソースを読めず")
	}
	return ""
}

// sourceNote words a note about a source, and returns "" for any other.
func (w Words) sourceNote(n events.Note) string {
	switch n.Topic {
	case events.TopicSourceFault:
		return w.sourceFault(events.SourceFault{Source: n.Subject, Setting: n.Path, Reason: n.Reason, Detail: n.Detail})
	case events.TopicUntrusted:
		return w.F("%s: %s left out, as the author is not known to have write access. `ledger plan` lists them. Write such an issue anew, or add its author to the source's authors.",
			"%s: 作成者の書き込み権限を確認できないため、issue %sを除外しました（`ledger plan` で確認できます）。自分で書き直すか、作成者をソースの authors に追加してください。", n.Subject, w.Count(n.Number, "issue"))
	case events.TopicPull:
		return w.F(`• pull request for "%s": %s`, "• 「%s」のプルリクエスト: %s", n.Subject, n.Detail)
	case events.TopicProposed:
		return w.F(`• an agent proposes "%s" (%s)`, "• エージェントからの提案「%s」（%s）", n.Subject, ShortID(n.Item))
	}
	return ""
}

func (w Words) sourceFault(f events.SourceFault) string {
	switch f.Reason {
	case events.ReasonUnreadable:
		return w.F("The source %s could not be read, so none of its items run: %s", "ソース %s を読めなかったため、その項目は実行しません: %s", f.Source, f.Detail)
	case events.ReasonReplies:
		return w.F("The pull requests and replies of %s could not be read: %s", "%s のプルリクエストと返信を読めませんでした: %s", f.Source, f.Detail)
	case events.ReasonUnposted:
		return w.F("%s is still owed a comment or a pull request, and `ledger project forges` tries again: %s", "%s へのコメントかプルリクエストが未送信です（`ledger project forges` で再送できます）: %s", f.Source, f.Detail)
	}
	line := w.todoError(f.Reason, f.Source, f.Detail)
	if f.Reason == events.ReasonTodoEmpty {
		line = w.planNote(events.Note{Topic: events.TopicTodoEmpty, Subject: f.Source})
	}
	line = strings.ReplaceAll(line, "night.todo", cmp.Or(f.Setting, "night.todo"))
	return cmp.Or(line, fmt.Sprintf("%s: %s: %s", f.Source, f.Reason, f.Detail))
}

// sourceEvent describes an event about a source, and returns "" for any other.
func (w Words) sourceEvent(data events.Data) string {
	switch d := data.(type) {
	case events.Added:
		if d.ProposedBy != "" {
			return w.F(`an agent proposed "%s"`, "エージェントが「%s」を提案しました", d.Title)
		}
		return w.F(`added "%s"`, "「%s」を追加しました", d.Title)
	case events.Approved:
		return w.F(`The proposal "%s" is accepted, and runs in the next night.`, "提案「%s」を承認しました。次の夜に実行します。", d.Title)
	case events.Removed:
		if len(d.Followers) > 0 {
			return w.F(`"%s" is dropped. What comes after it does not start without its work: "%s". Drop that too, or add "%[1]s" again.`,
				"「%s」を取り下げました。後続の「%s」は、その成果がないと開始しません。後続も取り下げるか、「%[1]s」を追加し直してください。", d.Title, strings.Join(d.Followers, w.F(`", "`, "」「")))
		}
		return w.F(`"%s" is dropped.`, "「%s」を取り下げました。", d.Title)
	case events.SourceFault:
		return w.sourceFault(d)
	case events.IssueClaim:
		return w.F("claimed %s until %s", "issue %sを %s まで担当申請", w.Count(len(d.Issues), "issue"), dayAndTime(&d.Until))
	case events.Posted:
		switch {
		case d.Gone:
			return w.F("%s#%d no longer exists", "%s#%d は削除されています", d.Source, d.Issue)
		case d.Post == events.PostPull:
			return w.F("opened %s", "%s を作成しました", d.URL)
		case d.Post == events.PostClose:
			return w.F("closed %s", "%s をクローズしました", d.URL)
		}
		return w.F("commented on %s#%d", "%s#%d にコメントしました", d.Source, d.Issue)
	}
	return ""
}

// Linked returns a report that ends in the address of the review, if something waits there.
// address is web.url, and may be empty.
func (w Words) Linked(r Report, v events.Verdict, address string) Report {
	if address != "" && (Asks(v) != "" || hasReview(v)) {
		r.add(RankAlways, w.F("Review: %s/review", "レビュー: %s/review", address))
	}
	return r
}
