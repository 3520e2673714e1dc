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
	case events.TopicTodoEmpty:
		return w.F(`The TODO file %s is empty. Write the tasks under "## TODO", or correct night.todo. That heading alone means that there is nothing to do.`, "TODO ファイル %s が空です。「## 残TODO」の下にタスクを書くか、night.todo を直してください。作業がない場合は、この見出しだけを書いてください。", n.Subject)
	case events.TopicUnreadList:
		return w.unreadNote(n)
	case events.TopicMoreUnread:
		return w.F("Not shown here: %s that gave no item. `ledger plan` shows them all.", "ほかに%sのリストも項目になっていません。`ledger plan` ですべて確認できます。", w.Count(n.Number, "list"))
	}
	return ""
}

// unreadNote words a list that gave no item, with what would make it run.
func (w Words) unreadNote(n events.Note) string {
	switch n.Reason {
	case events.ReasonUnderTicked:
		return w.F(`The open boxes at line %d of %s are inside a ticked item. To run them, untick that item, or move them under "## TODO".`, "%[2]s の%[1]d行目にある未完了のチェックボックスは、完了済みの項目の中にあります。実行するには、その項目の完了の印を外すか、「## 残TODO」の下へ移してください。", n.Number, n.Subject)
	case events.ReasonUnderClosed:
		return w.F(`The list under "%s" (line %d of %s) is in a section of finished work, notes or background. To run it, move it under a "## TODO" outside that section.`, "「%s」の下のリスト（%[3]s の%[2]d行目）は、完了済み、メモ、または前提の節の中にあります。実行するには、その節の外の「## 残TODO」の下へ移してください。", n.Detail, n.Number, n.Subject)
	case events.ReasonLegend:
		return w.F(`The list under "%s" (line %d of %s) was read as a legend. To run it, put it under "## TODO", or add "%[1]s" to night.headings.`, "「%s」の下のリスト（%[3]s の%[2]d行目）は凡例として読みました。実行するには、「## 残TODO」の下に移すか、night.headings に「%[1]s」を追加してください。", n.Detail, n.Number, n.Subject)
	default:
		return w.F(`The list under "%s" (line %d of %s) gave no item. To run it, put it under "## TODO", start its lines with "- [ ]", or add "%[1]s" to night.headings.`, "「%s」の下のリスト（%[3]s の%[2]d行目）は項目になっていません。実行するには、「## 残TODO」の下に移すか、各行を「- [ ]」で始めるか、night.headings に「%[1]s」を追加してください。", n.Detail, n.Number, n.Subject)
	}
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
	case events.ReasonTodoLines:
		return w.F("The TODO file %s is over the limit of %s lines. Move its old blocks to another file.", "TODO ファイル %s が上限の %s 行を超えています。古いブロックを別のファイルへ移してください。", subject, detail)
	case events.ReasonTodoEntries:
		return w.F("The TODO file %s is over the limit of %s items, headings or item settings. Move its old blocks to another file.", "TODO ファイル %s の項目、見出し、または項目の設定が上限の %s 件を超えています。古いブロックを別のファイルへ移してください。", subject, detail)
	case events.ReasonTodoTitles:
		return w.F("The titles and headings of the TODO file %s are over the limit of %s MiB in all. Move its old blocks to another file.", "TODO ファイル %s の題と見出しの合計が上限の %s MiB を超えています。古いブロックを別のファイルへ移してください。", subject, detail)
	case events.ReasonTodoOpenItems:
		return w.F("The TODO file %s is over the limit of %s open items. Move the later ones to another file.", "TODO ファイル %s の未完了の項目が上限の %s 件を超えています。後回しにする項目を別のファイルへ移してください。", subject, detail)
	case events.ReasonTodoSecrets:
		return w.F("The titles and headings of the TODO file %s that look as if they hold secrets are over the limit of %s KiB in all (a line counts once for each kind of secret). Remove pasted logs and keys, or put them in a code block.", "TODO ファイル %s で、秘密情報を含むように見える題と見出しの合計が上限の %s KiB を超えています（秘密情報の種類ごとに数えます）。貼り付けたログやキーを削除するか、コードブロックに入れてください。", subject, detail)
	case events.ReasonTodoSymbols:
		return w.F("The TODO file %s is over the limit of %s terminal escape codes and ligatures (such as ㍿). Move pasted output to another file.", "TODO ファイル %s の端末エスケープコードと合字（㍿ など）が上限の %s 個を超えています。貼り付けた出力を別のファイルへ移してください。", subject, detail)
	case events.ReasonTodoLongLine:
		return w.F("The TODO file %s has a title over the limit of 64 KiB at line %s. Move the text to the lines below it.", "TODO ファイル %s の%s行目の題が上限の 64 KiB を超えています。本文は次の行以降に移してください。", subject, detail)
	case events.ReasonTodoUnknown:
		if detail != "" {
			return w.F(`The TODO file %s has text, but no section of tasks. Put them under "## TODO", or add your heading, such as "%s", to night.headings.`, "TODO ファイル %s にタスクの見出しがありません。「## 残TODO」の下に書くか、見出し（「%s」など）を night.headings に追加してください。", subject, detail)
		}
		return w.F(`The TODO file %s has text, but no section of tasks. Put them under "## TODO", or add your heading to night.headings.`, "TODO ファイル %s にタスクの見出しがありません。「## 残TODO」の下に書くか、見出しを night.headings に追加してください。", subject)
	}
	return ""
}
