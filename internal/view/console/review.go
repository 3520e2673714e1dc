package console

import (
	"fmt"
	"slices"
	"strings"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/view/term"
	"nightledger.example/ledger/notifier/wording"
)

// Review renders what waits, for a reader who is not at a terminal.
func Review(say wording.Words, out *term.Out, list app.ReviewList) (lines []string) {
	total := len(list.Items) + len(list.Questions) + len(list.Proposals)
	if total == 0 {
		return []string{say.F("Nothing waits for review.", "レビュー待ちの作業はありません。")}
	}
	for i, item := range list.Items {
		lines = slices.Concat(lines, waitingItem(say, out, item, i+1, total), []string{""})
	}
	for i, q := range list.Questions {
		lines = slices.Concat(lines, question(say, out, q, len(list.Items)+i+1, total), []string{""})
	}
	for i, p := range list.Proposals {
		lines = slices.Concat(lines, proposal(say, out, p, total-len(list.Proposals)+i+1, total), []string{""})
	}
	return append(lines, say.F("Next: `ledger diff ID`, `ledger accept ID`, `ledger accept --all`,\n`ledger reject ID --why TEXT` or `ledger answer ID TEXT`",
		"次の操作: `ledger diff ID`、`ledger accept ID`、`ledger accept --all`、\n`ledger reject ID --why TEXT`、`ledger answer ID TEXT`"))
}

// wrap fits a text to the terminal, and indents the lines after the first as far as the lead.
func wrap(out *term.Out, style term.Style, lead, content string) (lines []string) {
	width := max(10, out.Columns()-1-text.Width(lead))
	for paragraph := range strings.SplitSeq(text.Plain(content), "\n") {
		for _, line := range text.Wrap(strings.Join(strings.Fields(paragraph), " "), width) {
			lines = append(lines, strings.TrimRight(lead+out.Paint(style, line), " "))
			lead = strings.Repeat(" ", text.Width(lead))
		}
	}
	return lines
}

func heading(out *term.Out, title string, number, total int) []string {
	return wrap(out, term.Bold, fmt.Sprintf("[%d/%d] ", number, total), text.Line(title))
}

// field is a labelled part of an item's description.
func field(out *term.Out, style term.Style, label, content string) []string {
	const labelWidth = 10
	return wrap(out, style, "  "+text.Pad(label, labelWidth), content)
}

func waitingItem(say wording.Words, out *term.Out, item app.WaitingItem, number, total int) []string {
	lines := heading(out, item.Title, number, total)
	add := func(style term.Style, label, content string) {
		lines = append(lines, field(out, style, label, content)...)
	}
	if item.Summary != "" {
		add(term.Plain, say.F("Summary", "概要"), strings.ReplaceAll(item.Summary, "\n\n", "\n"))
	}
	proofStyle := term.Yellow
	if item.Proof == events.ProofProven || item.Proof == events.ProofChecked {
		proofStyle = term.Green
	}
	add(proofStyle, say.F("Proof", "根拠"), say.ProofInFull(item.Proof, item.Rounds))
	for _, flag := range item.Flags.List() {
		var causes []string
		for _, finding := range item.Findings {
			if finding.Flag == flag {
				causes = append(causes, text.Line(say.Finding(finding)))
			}
		}
		add(term.Red, say.F("Flag", "フラグ"), strings.TrimSuffix(string(flag)+": "+strings.Join(causes, say.F("; ", "、")), ": "))
	}
	const mostPaths = 8
	files := []string{say.F("+%d −%d in %s", "+%d −%d 行（ファイル%s）", item.Added, item.Removed, say.Count(item.Files, "file"))}
	for _, path := range item.Paths[:min(len(item.Paths), mostPaths)] {
		files = append(files, text.Line(path))
	}
	if item.Files > mostPaths {
		files = append(files, say.F("… and %d more", "…ほか%d件", item.Files-mostPaths))
	}
	add(term.Plain, say.F("Files", "ファイル"), strings.Join(files, "\n"))
	add(term.Dim, say.F("Branch", "ブランチ"), text.Line(item.Branch))
	if item.PullRequest != "" {
		add(term.Dim, "PR", text.Line(item.PullRequest))
	}
	add(term.Dim, "ID", text.Line(say.F("%s, by %s in %s", "%s（%s、%s）", wording.ShortID(item.ID), item.Agent, item.Repo)))
	return lines
}

func question(say wording.Words, out *term.Out, q app.Question, number, total int) []string {
	return slices.Concat(heading(out, q.Title, number, total), field(out, term.Yellow, say.F("Question", "質問"), q.Question), field(out, term.Dim, "ID", wording.ShortID(q.ID)))
}

func proposal(say wording.Words, out *term.Out, p app.ProposedItem, number, total int) []string {
	lines := slices.Concat(heading(out, p.Title, number, total),
		field(out, term.Yellow, say.F("Proposal", "提案"), say.F("An agent proposes this. If you accept it, it runs in the next night.", "エージェントからの提案です。承認すると次の夜に実行します。")))
	for _, part := range [][2]string{{say.F("Body", "本文"), p.Body}, {"check", p.Check}, {say.F("Folder", "フォルダ"), p.Workdir}, {"ID", wording.ShortID(p.ID)}} {
		if part[1] != "" {
			lines = append(lines, field(out, term.Plain, part[0], part[1])...)
		}
	}
	return lines
}

// Added renders the result of `ledger add`.
func Added(say wording.Words, item app.AddedItem) string {
	switch {
	case item.Proposed:
		return text.Line(say.F(`Proposed "%s". It runs once a person accepts it.`, "「%s」を提案しました。人が承認すると実行されます。", item.Title))
	case item.LeftOut != "":
		return text.Line(say.F("\"%s\" is there already, as %s, and would not run (%s); see `ledger review`.", "「%s」は %s として追加済みですが、実行されません（%s）。`ledger review` で確認してください。",
			item.Title, wording.ShortID(item.ID), say.Reason(item.LeftOut)))
	case item.Existed:
		return text.Line(say.F(`"%s" is queued already, as %s.`, "「%s」は %s として追加済みです。", item.Title, wording.ShortID(item.ID)))
	}
	return text.Line(say.F(`Added "%s" as %s. It will run in %s.`, "「%s」を %s として追加しました。作業フォルダは %s です。", item.Title, wording.ShortID(item.ID), item.Workdir))
}

// Decided renders the result of an accept or a reject.
func Decided(say wording.Words, result app.Decided) (lines []string) {
	for _, decision := range result.Decisions {
		lines = append(lines, text.Line("• "+say.Reviewed(decision)))
	}
	for _, note := range result.Notes {
		lines = append(lines, text.Line(note))
	}
	return lines
}
