package wording

import (
	"cmp"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/text"
)

// ShortCommit returns the start of a commit's ID.
func ShortCommit(id string) string { return id[:min(len(id), 7)] }

// Base names the commit that the work in a repository starts from.
func (w Words) Base(b events.Based) string {
	return w.F("Base: %s (%s) in %s", "ベース: %[3]s の %[1]s（%[2]s）", b.Name, ShortCommit(b.Commit), b.Repo)
}

// landingNote words a note about landing or control, and returns "" for any other.
func (w Words) landingNote(n events.Note) string {
	switch n.Topic {
	case events.TopicBase:
		return w.Base(events.Based{Repo: n.Path, Name: n.Subject, Commit: n.Detail})
	case events.TopicLanded:
		return w.F("Landed: %s on %s in %s", "着地: %[3]s の %[2]s に%[1]s", w.Count(n.Number, "item"), n.Subject, n.Path)
	case events.TopicTaskWork:
		return w.F(`• the task "%s" left work for review on %s`, "• タスク「%s」の作業が %s でレビュー待ちです", n.Subject, n.Detail)
	case events.TopicGitWarning:
		return w.gitWarning(events.GitWarning{Repo: n.Path, Reason: n.Reason, Subject: n.Subject, Detail: n.Detail})
	case events.TopicDependency:
		return w.F(`"%s" did not start. %s`, "「%s」は開始しませんでした。%s", n.Subject, w.whyWithheld(cmp.Or(n.Reason, events.ReasonDependency), n.Detail))
	case events.TopicMaxWaiting:
		return w.F("The work that waits for review has reached night.max_waiting (%s). Decide on it with `ledger review`.",
			"レビュー待ちの作業が night.max_waiting（%s）に達しました。`ledger review` で判断してください。", n.Detail)
	case events.TopicWeekBudget:
		return w.F("The last seven nights reached budget.week_usd (%s).", "直近7晩の費用が budget.week_usd（%s）に達しました。", n.Detail)
	case events.TopicOff:
		if n.Reason == events.ReasonPaused {
			return w.F("Nights are paused until that of %s. `ledger resume` ends the pause.", "%s の夜まで休止中です。`ledger resume` で再開できます。", n.Detail)
		}
		if n.Reason == events.ReasonWasPaused {
			return w.F("Nights were paused at its start.", "開始時刻には休止中でした。")
		}
		return w.F("This weekday is not in night.days.", "この曜日は night.days に含まれていません。")
	}
	return ""
}

func (w Words) gitWarning(g events.GitWarning) string {
	switch g.Reason {
	case events.ReasonFetch:
		return w.F("%s could not be fetched in %s, so the last fetch, if any, was used. Check the network, and that `git fetch` needs no password there: %s",
			"%[2]s で %[1]s を fetch できなかったため、前回の fetch の内容（あれば）を使いました。通信と、`git fetch` がパスワードなしで通ることを確認してください: %[3]s", g.Subject, g.Repo, g.Detail)
	case events.ReasonPush:
		return w.F("The night branch of %[2]s could not be pushed to %[1]s. Check the setting push, and that `git push` needs no password there: %[3]s",
			"%[2]s の夜のブランチを %[1]s に push できませんでした。push の設定と、`git push` がパスワードなしで通ることを確認してください: %[3]s", g.Subject, g.Repo, g.Detail)
	case events.ReasonNotCarried:
		return w.F(`"%s" waits for review, but now conflicts in %s, so the night in %s was not built on it. Reject it with a reason to have it done again.`,
			"レビュー待ちの「%s」は %s で衝突するため、%s の今夜の作業には含めていません。理由を付けて却下すると、やり直します。", g.Subject, g.Detail, g.Repo)
	case events.ReasonFailsOnBase:
		return w.F(`"%s" waits for review, but now fails the check, so the night in %s was not built on it. Reject it with a reason to have it done again. %s`,
			"レビュー待ちの「%s」はチェックに通らなくなったため、%s の今夜の作業には含めていません。理由を付けて却下すると、やり直します。%s", g.Subject, g.Repo, g.Detail)
	case events.ReasonCheckedOut:
		return w.F("%s is checked out in %s, so it was not moved to %s. `ledger review` still has all of the work.",
			"%[2]s で %[1]s がチェックアウトされているため、%[3]s へ動かしていません。作業はすべて `ledger review` で確認できます。", g.Subject, g.Repo, ShortCommit(g.Detail))
	case events.ReasonOwnCommits:
		return w.F("%s in %s has commits of yours, so it was not moved to %s. `ledger review` still has all of the work.",
			"%[2]s の %[1]s に手作業のコミットがあるため、%[3]s へ動かしていません。作業はすべて `ledger review` で確認できます。", g.Subject, g.Repo, ShortCommit(g.Detail))
	}
	return w.F("%s in %s could not be moved: %s", "%[2]s の %[1]s を動かせませんでした: %[3]s", g.Subject, g.Repo, g.Detail)
}

// Reviewed describes a decision.
func (w Words) Reviewed(d events.Reviewed) string {
	switch {
	case d.Decision == events.Reopened:
		return w.F(`the pull request of "%s" was reopened, which takes back its rejection`, "「%s」のプルリクエストが再オープンされたため、却下を取り消します", d.Title)
	case d.Decision == events.Accepted && d.Noticed:
		return w.F(`"%s" is merged, and counts as accepted`, "「%s」はマージ済みのため、承認として扱います", d.Title)
	case d.Decision == events.Accepted && d.Commit == "":
		return w.F(`accepted "%s"; your branch had its change already`, "「%s」を承認しました（同じ変更が取り込み済みでした）", d.Title)
	case d.Decision == events.Accepted:
		return w.F(`accepted "%s" as %s`, "「%s」を承認しました（%s）", d.Title, ShortCommit(d.Commit))
	case d.Pull > 0 && d.Why != "":
		return w.F(`the pull request of "%s" is closed; its next run gets the comments: %s`, "「%s」のプルリクエストがクローズされました。次回の実行にコメントを渡します: %s", d.Title, text.Head(d.Why, 200))
	case d.Pull > 0:
		return w.F(`the pull request of "%s" is closed with no comment; it does not run again until it gets one, or its text changes`, "「%s」のプルリクエストがコメントなしでクローズされました。コメントするか本文を書き換えるまで再実行しません", d.Title)
	case d.Noticed:
		return w.F(`the branch of "%s" is deleted, so it counts as rejected`, "「%s」のブランチが削除されたため、却下として扱います", d.Title)
	case d.Why != "":
		return w.F(`rejected "%s"; its next run gets the reason: %s`, "「%s」を却下しました。次回の実行に理由を渡します: %s", d.Title, d.Why)
	case d.Source == events.SourceSchedule:
		return w.F(`rejected "%s"`, "「%s」を却下しました", d.Title)
	}
	return w.F(`rejected "%s"; it does not run again until its text changes`, "「%s」を却下しました。本文を書き換えるまで再実行しません", d.Title)
}

// landingEvent describes an event about landing or review, and returns "" for any other.
func (w Words) landingEvent(data events.Data) string {
	switch d := data.(type) {
	case events.Based:
		return w.Base(d)
	case events.GitWarning:
		return w.gitWarning(d)
	case events.Reviewed:
		return w.Reviewed(d)
	}
	return ""
}
