package wording

import (
	"strings"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/text"
)

// taskNote describes the evidence about the schedule.
func (w Words) taskNote(n events.Note) string {
	switch n.Topic {
	case events.TopicJobMissed:
		return w.missed(n.Subject, n.Number, n.At)
	case events.TopicSnag:
		return w.Snag(events.Snag{Reason: n.Reason, Subject: n.Subject, Detail: n.Detail})
	case events.TopicSilent:
		if n.At == nil {
			return w.F("The dispatcher has never fired, so no scheduled task runs. See `ledger deploy status`.", "ディスパッチャーが一度も起動しておらず、定期タスクが動いていません。`ledger deploy status` で確認してください。")
		}
		return w.F("The dispatcher has not fired since %s, so no scheduled task runs. See `ledger deploy status`.", "ディスパッチャーが %s から起動しておらず、定期タスクが動いていません。`ledger deploy status` で確認してください。", dayAndTime(n.At))
	case events.TopicAhead:
		return w.F("The clock was once set to %[2]s, so the task %[1]s will not run before then. Give it a new id.", "時計が一度 %[2]s まで進んだため、タスク %[1]s はそれまで実行されません。id を付け直してください。", n.Subject, dayAndTime(n.At))
	case events.TopicTaskWaits:
		return w.F("The task %s, due at %s, is still deferred (%s). See `ledger budget`.", "タスク %s（%s の回）は延期中です（%s）。`ledger budget` で確認できます。", n.Subject, dayAndTime(n.At), w.Reason(n.Reason))
	case events.TopicNewRequest:
		return w.F("A new request to change the schedule waits for approval: %s. Read it with `ledger schedule requests`, then run `ledger schedule approve %s` or `reject`.",
			"スケジュール変更の新しい申請が承認を待っています: %s。`ledger schedule requests` で内容を確認し、`ledger schedule approve %s` か `reject` を実行してください。", n.Detail, n.Subject)
	case events.TopicRequests:
		return w.F("Waiting for approval: %s to the schedule; see `ledger schedule requests`.", "承認待ちのスケジュール変更が%sあります（`ledger schedule requests`）。", w.Count(n.Number, "change"))
	}
	return string(n.Topic) + ": " + n.Subject + " " + n.Detail
}

// limitJobLines shortens a long list of job lines, as after a week with the machine off.
func (w Words) limitJobLines(lines []string) []string {
	const limit = 2 * maxLines
	if len(lines) <= limit {
		return lines
	}
	return append(lines[:limit:limit], w.F("… and %d more; see `ledger schedule list`", "…ほか%d件（`ledger schedule list` で確認できます）", len(lines)-limit))
}

func (w Words) missed(task string, count int, last *events.Time) string {
	if count == 1 {
		return w.F("The task %s missed its run at %s.", "タスク %s は %s の回が実行されませんでした。", task, dayAndTime(last))
	}
	return w.F("The task %s missed %d runs, up to %s.", "タスク %s は %[3]s までの%[2]d回が実行されませんでした。", task, count, dayAndTime(last))
}

// Snag describes what a dispatch had to work around.
func (w Words) Snag(s events.Snag) string {
	switch s.Reason {
	case events.ReasonBroken:
		return w.F("%s is broken, so the last good schedule runs, if there is one. `ledger schedule check` lists every error: %s", "%s に誤りがあるため、最後に正常だった内容（あれば）で実行します。一覧は `ledger schedule check` で確認できます: %s", s.Subject, text.Head(s.Detail, 400))
	case events.ReasonUnapproved:
		return w.F("%s was edited without the key, and the edit is not run. Run `ledger schedule approve --file`, or `reject --file`.", "%s がキーなしで編集されたため、その内容は実行しません。`ledger schedule approve --file` か `reject --file` を実行してください。", s.Subject)
	case events.ReasonDeleted:
		return w.F("%s was deleted, so no task runs any more. `ledger export` has its last version.", "%s が削除されたため、定期タスクは実行されません。最後の内容は `ledger export` で確認できます。", s.Subject)
	case events.ReasonHung:
		return w.F("A dispatcher (pid %s) made no progress for two hours beyond its task's timeout, and was ended.", "ディスパッチャー（pid %s）がタスクの制限時間を2時間過ぎても進まないため、終了させました。", s.Subject)
	default:
		return w.F("The dispatcher (pid %s) is hung, and blocks every task. End it.", "ディスパッチャー（pid %s）が固まっており、すべての定期タスクが止まっています。終了させてください。", s.Subject)
	}
}

// scheduleEvent describes an event of the schedule, or returns "".
func (w Words) scheduleEvent(data events.Data) string {
	switch d := data.(type) {
	case events.Missed:
		return w.missed(d.Item, d.Count, &d.Last)
	case events.Snag:
		return w.Snag(d)
	case events.Seen:
		return w.F("new or changed rules of %s, from %s", "%sの規則を %s から適用", w.Count(len(d.Tasks), "task"), dayAndTime(&d.Since))
	case events.Schedule:
		return strings.TrimSuffix(w.F("version %d (%s): %s", "第%d版（%s）: %s", d.Number, d.By, text.Head(strings.Join(d.Changes, "; "), 300)), ": ")
	case events.Key:
		if d.Hash == "" {
			return w.F("changes need no key", "変更にキーは不要になりました")
		}
		return w.F("changes need a new key", "変更には新しいキーが必要になりました")
	case events.Request:
		return w.Request(d)
	case events.Decided:
		if d.Approved {
			return w.F("the request %s is approved", "申請 %s を承認しました", d.ID)
		}
		return w.F("the request %s is rejected", "申請 %s を却下しました", d.ID)
	}
	return ""
}

// Request describes a change to the schedule, without its prompt.
func (w Words) Request(r events.Request) string {
	return text.Line(strings.Join(append([]string{r.Verb, r.Item}, r.Values...), " "))
}
