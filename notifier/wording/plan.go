package wording

import (
	"nightledger.example/ledger/events"
)

// planNote words a note about the TODO file, and returns "" for any other.
func (w Words) planNote(n events.Note) string {
	switch n.Topic {
	case events.TopicStuck:
		return w.F(`"%s" has gone %d nights without a success, and now runs last. Reword it, split it or mark it ⛔.`, "「%s」は%d晩続けて成功していないため、最後に回します。書き直すか分割するか、⛔ を付けてください。", n.Subject, n.Number)
	case events.TopicAllFinished:
		return w.F("All that is open (%s) succeeded on earlier nights. Tick it off, add work, or run with --redo.", "残っている%sはすべて以前の夜に成功済みです。完了の印を付けるか、項目を追加するか、--redo で再実行してください。", w.Count(n.Number, "item"))
	}
	return ""
}

// todoError words why the TODO file cannot be used, and returns "" for any other reason.
func (w Words) todoError(reason events.Reason, subject, detail string) string {
	switch reason {
	case events.ReasonTodoMissing:
		return w.F("The TODO file %s does not exist. Write it (`ledger init` makes a sample), or correct night.todo.", "TODO ファイル %s がありません。作成する（`ledger init` で見本を作れます）か、night.todo を直してください。", subject)
	case events.ReasonTodoUnreadable:
		return w.F("The TODO file %s cannot be read (%s). Check the path and its permissions.", "TODO ファイル %s を読めません（%s）。パスと権限を確認してください。", subject, detail)
	case events.ReasonTodoTooBig:
		return w.F("The TODO file %s is over the limit of 8 MiB. Move its old blocks to another file.", "TODO ファイル %s が上限の 8 MiB を超えています。古いブロックを別のファイルへ移してください。", subject)
	case events.ReasonTodoUnknown:
		return w.F(`The TODO file %s has text, but no section of tasks. Put them under "## TODO", or add your heading to night.headings.`, "TODO ファイル %s にタスクの見出しがありません。「## 残TODO」の下に書くか、見出しを night.headings に追加してください。", subject)
	}
	return ""
}
