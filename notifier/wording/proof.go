package wording

import (
	"cmp"
	"slices"
	"strings"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/projectors/night"
)

// Proof names a level of proof.
func (w Words) Proof(p events.Proof) string {
	if japanese, known := proofs[p]; known && w.Lang == text.Japanese {
		return japanese
	}
	return string(p)
}

var proofs = map[events.Proof]string{
	events.ProofProven: "実証済み", events.ProofChecked: "チェック合格", events.ProofChanged: "変更あり", events.ProofAnswered: "回答あり", events.ProofClaimed: "申告のみ",
}

// ProofInFull says what a level of proof means, and how many fix rounds it took.
func (w Words) ProofInFull(p events.Proof, rounds int) string {
	meaning := map[events.Proof]string{
		events.ProofProven:   w.F("its own check failed before, and passes now", "項目のチェックが不合格から合格に変わりました"),
		events.ProofChecked:  w.F("the check passes", "変更後もチェックに通ります"),
		events.ProofChanged:  w.F("no check has run on it", "チェックは実行されていません"),
		events.ProofAnswered: w.F("it asked for words", "文章での回答です"),
		events.ProofClaimed:  w.F("there is only the agent's word", "エージェントの申告だけです"),
	}[p]
	if rounds > 0 {
		meaning += w.F(" (%s)", "（%s）", w.rounds(rounds))
	}
	return w.Proof(p) + ": " + meaning
}

// Check says whether the checks passed on some work.
func (w Words) Check(result events.CheckResult) string {
	switch result {
	case events.CheckPassed:
		return w.F("check passed", "チェック合格")
	case events.CheckFailed:
		return w.F("check failed", "チェック不合格")
	}
	return w.F("not checked", "チェック未実行")
}

// Ending describes how an item ended: its status with its proof or reason, and its fix rounds.
func (w Words) Ending(o events.Outcome) string {
	var parts []string
	if why := cmp.Or(w.Proof(o.Proof), w.Reason(o.Reason)); why != "" {
		parts = append(parts, why)
	}
	if o.Rounds > 0 {
		parts = append(parts, w.rounds(o.Rounds))
	}
	if len(parts) == 0 {
		return w.Status(o.Status, "")
	}
	return w.F("%s (%s)", "%s（%s）", w.Status(o.Status, ""), strings.Join(parts, w.F(", ", "、")))
}

func (w Words) rounds(n int) string {
	if n == 1 {
		return w.F("1 fix round", "修正1回")
	}
	return w.F("%d fix rounds", "修正%d回", n)
}

// ShortID returns the start of an item's ID, for a command that a person types.
func ShortID(id string) string { return text.Line(id[:min(len(id), 8)]) }

func answerCommand(item string) string { return "`ledger answer " + ShortID(item) + " TEXT`" }

// proofNote words a note about the items' work, and returns "" for any other.
func (w Words) proofNote(n events.Note) string {
	switch n.Topic {
	case events.TopicQuestion:
		return w.F(`❓ "%s" asks: %s — %s`, "❓ 「%s」からの質問: %s — %s", n.Subject, n.Detail, answerCommand(n.Item))
	case events.TopicUnanswered:
		return w.F(`❓ "%s" still waits for an answer: %s — %s`, "❓ 「%s」は回答待ちです: %s — %s", n.Subject, n.Detail, answerCommand(n.Item))
	case topicAnswered:
		if n.Detail == "" {
			return w.F(`• "%s" was parked, and has your hint: %s`, "• 保留中だった「%s」にヒントを渡しました: %s", n.Subject, n.Path)
		}
		return w.F(`• "%s" asked: %s — you answered: %s`, "• 「%s」からの質問: %s — 回答済み: %s", n.Subject, n.Detail, n.Path)
	case events.TopicFlag:
		return strings.TrimSuffix(w.F(`🚩 %s: "%s" — %s`, "🚩 %s: 「%s」 — %s", n.Flag, n.Subject, w.flagCause(n)), " — ")
	case events.TopicClaimed:
		return w.F(`"%s" is reported as done, but no change was found in %s. Look at it, or set night.trust_claims = true.`,
			"「%s」は完了と報告されましたが、%s に変更が見つかりません。確認するか、night.trust_claims = true にしてください。", n.Subject, n.Path)
	case events.TopicDestroyed:
		return w.destroyed(n)
	case events.TopicCheckFails:
		return w.F(`A check fails on the work of "%s": %s`, "「%s」の作業はチェックに通っていません: %s", n.Subject, n.Detail)
	case events.TopicWithheld:
		return w.F("%s did not start in %s. %s", "%[2]s では%[1]sを開始しませんでした。%[3]s", w.Count(n.Number, "item"), n.Path, w.whyWithheld(n.Reason, n.Detail))
	case events.TopicParked:
		return w.F(`"%s" is parked after %d nights without a success. Reword it, or give it a hint: %s`,
			"「%s」は%d晩成功しなかったため保留にしました。書き直すか、ヒントを与えてください: %s", n.Subject, n.Number, answerCommand(n.Item))
	case events.TopicMostlyFailed:
		return w.F("More than half of the items that ran failed.", "実行した項目の過半数が失敗しました。")
	case events.TopicNoneDone:
		return w.F("None of the %d items that ran is done.", "実行した%d件のうち、完了したものはありません。", n.Number)
	case events.TopicAlreadyFailing:
		return w.F("night.check was already failing in %s, before any agent: %s", "%s では、エージェントの開始前から night.check が失敗していました（already failing）: %s", n.Path, n.Detail)
	}
	return ""
}

func (w Words) destroyed(n events.Note) string {
	switch n.Reason {
	case events.ReasonLostStash:
		return w.F(`"%s" removed an entry from your stash. This brings it back: %s`, "「%s」の実行中に stash の項目が失われました。次のコマンドで戻せます: %s", n.Subject, n.Detail)
	case events.ReasonLostCommits:
		return w.F(`"%s" left commits of yours on no branch. This gives them one: %s`, "「%s」の実行中に、コミットがどのブランチからも外れました。次のコマンドでブランチを作れます: %s", n.Subject, n.Detail)
	}
	return w.F(`"%s" destroyed uncommitted work in %s (%s). All of it is saved. This brings back the files that it names: %s`,
		"「%s」の実行中に、未コミットの作業が%s失われました（%s）。すべて保存してあり、次のコマンドで指定したファイルを戻せます: %s", n.Subject, w.Count(n.Number, "file"), n.Path, n.Detail)
}

func (w Words) whyWithheld(reason events.Reason, detail string) string {
	switch reason {
	case events.ReasonBreaker:
		return w.F("The items before failed in the same way (night.breaker): %s", "先の項目が続けて同じ失敗をしたためです（night.breaker）: %s", detail)
	case events.ReasonMidMerge:
		return w.F("The checkout is in the middle of a git %s. Finish it, or abort it.", "チェックアウトが git %s の途中です。完了させるか、中止してください。", detail)
	case events.ReasonDependency:
		return w.F(`It comes after "%s", which has no work to build on.`, "先行する「%s」に、土台にできる成果がないためです。", detail)
	case events.ReasonUnusableWork:
		return detail
	case events.ReasonDone, events.ReasonBlocked, events.ReasonPointer:
		return w.F("Its source now marks it: %s.", "ソース側で「%s」になったためです。", w.Reason(reason))
	case events.ReasonDropped:
		return w.F("It was dropped, or its issue lost the label.", "取り下げられたか、issue のラベルが外れたためです。")
	case events.ReasonClaimed:
		return w.F("The host %s has it.", "ホスト %s が担当しているためです。", detail)
	case events.ReasonCutOff:
		return w.F("This host is cut off from the cluster, and starts no issue that another host might do: %s", "クラスタに接続できないため、別のホストと重複しうる issue は開始しません: %s", detail)
	case events.ReasonUnreadable:
		return w.F("The source could not be used: %s", "ソースを使えませんでした: %s", detail)
	case events.ReasonLeftRed:
		return w.F("An earlier item left night.check failing there.", "先の項目が night.check を失敗する状態にしたためです。")
	}
	return string(reason)
}

// proofWarning words a warning about an item's work, and returns "" for any other reason.
func (w Words) proofWarning(reason events.Reason, subject, detail string) string {
	switch reason {
	case events.ReasonNoSnapshot:
		return w.F("Git could not save %s, so the work there has no flags and no safety net: %s", "git が %s を保存できなかったため、フラグも退避もありません: %s", subject, detail)
	case events.ReasonSwitched:
		return w.F("An item left %s on another branch (%s), and later items worked there.", "項目が %s のブランチを切り替えたため（%s）、以後の項目もそこで作業しています。", subject, detail)
	case events.ReasonUnsaved:
		return w.F("The state of %s is not saved in full: %s", "%s の状態を完全には保存できていません: %s", subject, detail)
	case events.ReasonFlagsUnread:
		return w.F(`The change of "%s" could not be read, so it may lack flags: %s`, "「%s」の変更を読めなかったため、フラグが欠けている可能性があります: %s", subject, detail)
	case events.ReasonLeftRed:
		return w.F("An item broke night.check in %s, and that could not be undone (%s). Repair the checkout by hand.",
			"項目が %s の night.check を壊しましたが、元に戻せませんでした（%s）。手作業で直してください。", subject, detail)
	}
	return ""
}

// Stage names a check.
func (w Words) Stage(stage events.CheckStage) string {
	switch stage {
	case events.StageBaseline:
		return w.F("night.check before the agent", "開始前の night.check")
	case events.StageOwnBefore:
		return w.F("the item's check before the agent", "開始前の項目のチェック")
	case events.StageRestored:
		return w.F("night.check without the item's changes", "変更を除いた night.check")
	case events.StageLanding:
		return w.F("night.check on the tree that lands", "着地する内容での night.check")
	case events.StageLandingOwn:
		return w.F("the item's check on the tree that lands", "着地する内容での項目のチェック")
	case events.StageOwn:
		return w.F("the item's check", "項目のチェック")
	}
	return "night.check"
}

// proofEvent describes an event about an item's work, and returns "" for any other.
func (w Words) proofEvent(data events.Data) string {
	switch d := data.(type) {
	case events.Checked:
		if d.Result == events.CheckPassed {
			return w.F("%s passed, %s", "%s は合格、%s", w.Stage(d.Stage), w.Duration(milliseconds(d.ElapsedMS)))
		}
		return w.F("%s failed — %s", "%s は不合格 — %s", w.Stage(d.Stage), d.Detail)
	case events.Flagged:
		var causes []string
		for _, f := range d.Findings {
			causes = append(causes, string(f.Flag)+": "+w.Finding(f))
		}
		return text.Head("🚩 "+strings.Join(causes, w.F("; ", "、")), 400)
	case events.Withheld:
		return w.F("not started. %s", "開始しません。%s", w.whyWithheld(d.Reason, d.Detail))
	case events.Destroyed:
		return w.F("work of yours was destroyed, and is saved as %s", "作業が失われました（%s に保存済み）", d.Ref)
	case events.Answer:
		if d.Rejection {
			return w.F(`the next run of "%s" gets a reason for its rejection: %s`, "「%s」の次回の実行に却下の理由を渡します: %s", d.Title, d.Text)
		}
		return w.F(`the answer for "%s": %s`, "「%s」への回答: %s", d.Title, d.Text)
	}
	return ""
}

// nextCommand returns the command for the first thing that needs the reader.
func (w Words) nextCommand(v events.Verdict) (lines []string) {
	next := func(command string) []string { return []string{w.F("Next: %s", "次の操作: %s", command)} }
	if item := Asks(v); item != "" {
		return next(answerCommand(item))
	}
	if hasReview(v) {
		return next("`ledger review`")
	}
	at := slices.IndexFunc(v.Items, func(item events.Outcome) bool { return item.Flags != "" })
	if at < 0 {
		// An agent that could not start has printed nothing.
		at = slices.IndexFunc(v.Items, func(item events.Outcome) bool {
			return night.Fruitless(item.Status) && item.Reason != events.ReasonLaunch
		})
	}
	if at >= 0 {
		return next("`ledger logs " + ShortID(v.Items[at].ID) + "`")
	}
	if v.Counts.Success > 0 {
		return next("`ledger replay`")
	}
	return nil
}

// topicAnswered is a note that asked for an answer or a hint, which is now its Path. It is never recorded.
const topicAnswered events.Topic = "answered"

// Answered returns a verdict for a view, which no longer asks for what has an answer.
func Answered(v events.Verdict, answerTo func(item, question string) string) events.Verdict {
	v.Evidence = slices.Clone(v.Evidence)
	for i, n := range v.Evidence {
		if answer := answerTo(n.Item, n.Detail); answer != "" && asks(n) {
			v.Evidence[i].Topic, v.Evidence[i].Path = topicAnswered, text.Head(answer, 200)
		}
	}
	return v
}

func asks(n events.Note) bool {
	return n.Topic == events.TopicQuestion || n.Topic == events.TopicUnanswered || n.Topic == events.TopicParked
}

// Asks returns the first item that waits for an answer or a hint, or "".
func Asks(v events.Verdict) string {
	for _, n := range v.Evidence {
		if asks(n) {
			return n.Item
		}
	}
	return ""
}

// hasReview reports whether a night left work or proposals to decide on.
func hasReview(v events.Verdict) bool {
	offered := func(item events.Outcome) bool { return item.Proof != "" && item.Branch != nil && item.Branch.Files > 0 }
	piled := func(n events.Note) bool {
		return n.Topic == events.TopicTaskWork || n.Topic == events.TopicMaxWaiting || n.Topic == events.TopicProposed
	}
	return slices.ContainsFunc(v.Items, offered) || slices.ContainsFunc(v.Evidence, piled)
}
