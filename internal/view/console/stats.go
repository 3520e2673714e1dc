package console

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/view/term"
	"nightledger.example/ledger/notifier/wording"
	"nightledger.example/ledger/projectors/stats"
)

// Stats renders the figures, and then a row for each agent and each kind of work.
func Stats(say wording.Words, f app.StatsReport) []string {
	result := say.F("none yet", "まだありません")
	if f.LastResult != nil {
		result = say.F("%s (nights since: %d)", "%s（以後 %d 晩）", f.LastResult.Format("2006-01-02 15:04"), *f.NightsSinceResult)
	}
	last := []string{say.F("Last real result", "最後の成果"), result}
	if f.Attempts+f.Deferred+f.Accepted+f.Rejected == 0 {
		return append([]string{say.F("No agent has worked since the night of %s.", "%s の夜以降、エージェントの実行はありません。", f.Since)}, term.Table([][]string{last})...)
	}
	spent := cost(f.Figures)
	if f.Unpriced > 0 {
		spent += say.F(" (%s told tokens but no cost)", "（金額不明 %s）", say.Count(f.Unpriced, "attempt"))
	}
	median := "-"
	if f.MedianOutputTokens > 0 {
		median = say.F("%.0f at the median", "中央値 %.0f", f.MedianOutputTokens)
	}
	figures := [][]string{
		{say.F("Since", "期間"), say.F("the night of %s", "%s の夜から", f.Since)},
		{say.F("Attempts", "試行"), say.F("%d, and %d deferred", "%d件（ほかに延期 %d件）", f.Attempts, f.Deferred)},
		{say.F("Failure rate", "失敗率"), fmt.Sprintf("%.0f%%", 100*f.FailureRate)},
		{say.F("Zero output", "出力なし"), strconv.Itoa(f.ZeroOutput)},
		{say.F("Output tokens", "出力トークン"), median},
		{say.F("Cost", "費用"), spent},
		last,
	}
	var each []string
	for _, agent := range f.ByAgent {
		if agent.CostPerAcceptedUSD > 0 {
			each = append(each, text.Line(agent.Name)+" "+wording.Dollars(agent.CostPerAcceptedUSD))
		}
	}
	if f.CostPerAcceptedUSD > 0 {
		figures = slices.Insert(figures, len(figures)-1, []string{say.F("For each accepted", "承認1件あたり"), say.F("%s (%s)", "%s（%s）", wording.Dollars(f.CostPerAcceptedUSD), strings.Join(each, " / "))})
	}
	lines := term.Table(slices.Insert(figures, 2, proofRows(say, f.Figures)...))
	head := []string{""}
	for _, status := range []events.Status{events.StatusSuccess, events.StatusIncomplete, events.StatusEmpty, events.StatusFailure, events.StatusTimeout, events.StatusInterrupted, events.StatusDeferred} {
		head = append(head, say.Status(status, ""))
	}
	rows := [][]string{append(head, say.F("cost", "費用"))}
	for _, group := range slices.Concat(f.ByAgent, []stats.Group{{}}, f.ByKind) {
		row := []string{text.Line(group.Name)}
		if group.Name != "" {
			for _, n := range []int{group.Success, group.Incomplete, group.Empty, group.Failure, group.Timeout, group.Interrupted, group.Deferred} {
				row = append(row, strconv.Itoa(n))
			}
			row = append(row, cost(group.Figures))
		}
		rows = append(rows, row)
	}
	return slices.Concat(lines, []string{""}, term.Table(rows))
}

// proofRows shows what the successes are worth. It leaves out a row that has only zeros.
func proofRows(say wording.Words, f stats.Figures) (rows [][]string) {
	type count struct {
		name string
		n    int
	}
	add := func(label string, counts ...count) {
		var parts []string
		for _, c := range counts {
			if c.n > 0 {
				parts = append(parts, fmt.Sprintf("%s %d", c.name, c.n))
			}
		}
		if len(parts) > 0 {
			rows = append(rows, []string{label, strings.Join(parts, " / ")})
		}
	}
	add(say.F("Proof", "成功の根拠"), count{say.Proof(events.ProofProven), f.Proof.Proven}, count{say.Proof(events.ProofChecked), f.Proof.Checked},
		count{say.Proof(events.ProofChanged), f.Proof.Changed}, count{say.Proof(events.ProofAnswered), f.Proof.Answered}, count{say.Proof(events.ProofClaimed), f.Proof.Claimed})
	add(say.F("Needed a look", "要確認"), count{say.F("flagged", "フラグ"), f.Flagged}, count{say.F("questions", "質問"), f.Questions})
	add(say.F("Review", "レビュー結果"), count{say.F("accepted", "承認"), f.Accepted}, count{say.F("rejected", "却下"), f.Rejected})
	add(say.F("Further runs", "追加の実行"), count{say.F("fix rounds", "修正"), f.FixRounds}, count{say.F("reviews", "レビュー"), f.Reviews})
	return rows
}

// cost formats a total. A + means that some attempts reported no cost.
func cost(f stats.Figures) string {
	switch {
	case f.CostUSD == 0:
		return "-"
	case f.Unpriced > 0:
		return wording.Dollars(f.CostUSD) + "+"
	}
	return wording.Dollars(f.CostUSD)
}
