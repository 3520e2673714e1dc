package main

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/fleet"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/view/term"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/notifier/wording"
	"nightledger.example/ledger/producers/delegate"
	"nightledger.example/ledger/projectors/stats"
)

// figures is what `stats --json` prints.
type figures struct {
	Days int `json:"days"`
	// Since is the first night that is counted.
	Since string `json:"since"`
	stats.Figures
	// These two look at all of history, and are null if there has never been a result.
	LastResult        *time.Time    `json:"last_result"`
	NightsSinceResult *int          `json:"nights_since_result"`
	ByAgent           []stats.Group `json:"by_agent"`
	ByKind            []stats.Group `json:"by_kind"`
}

func (c *cli) statsCommand() *cobra.Command {
	var asJSON bool
	var days int
	var host string
	cmd := &cobra.Command{
		Use:     "stats",
		Short:   "Show the last nights in figures, by agent and by kind of work",
		Long:    "Show the last nights in figures, by agent and by kind of work. It counts the work of\nagents; `ledger schedule list` has the tasks that run a command.",
		Example: "  ledger stats --days 7",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if days < 1 || days > 36500 {
				return usagef("--days: write a number from 1 to 36500")
			}
			w := c.open()
			f, err := readFigures(cmd.Context(), w, host, days)
			if err != nil {
				return err
			}
			if asJSON {
				return writeJSON(c.out, f)
			}
			c.out.Print(f.lines(words(w))...)
			return nil
		},
	}
	cmd.Flags().IntVar(&days, "days", 30, "count the last `N` nights, and all since")
	cmd.Flags().StringVar(&host, "host", "", "count the work of another `host`")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func readFigures(ctx context.Context, w *workspace.Workspace, host string, days int) (figures, error) {
	nights, own := w.Config.Nights(), host == "" || host == w.Config.Host
	if !own {
		member, err := fleet.Find(ctx, w, host)
		if err != nil {
			return figures{}, fleetError(w, err)
		}
		nights = member.Nights
		w = asHost(w, host)
	}
	date := func(night string) time.Time { t, _ := time.Parse(time.DateOnly, night); return t }
	// In the morning, the last night is the one that has just ended.
	last := date(nights.Started(w.Now()).Name)
	f := figures{Days: days, Since: last.AddDate(0, 0, 1-days).Format(time.DateOnly)}
	var fold stats.Stats
	if own {
		delegate.Survey(ctx, w, &fold, w.NightsSince(ctx, f.Since, ""), stats.Types()...)
	} else {
		// Only its own host can tell a killed delegation from one that still runs.
		w.Survey(ctx, &fold, w.NightsSince(ctx, f.Since, ""), stats.Types()...)
	}
	f.Figures, f.ByAgent, f.ByKind = fold.Total(), fold.ByAgent(), fold.ByKind()
	if e := w.LastResult(ctx, stats.Result); e != nil {
		f.LastResult, f.NightsSinceResult = new(e.Time.In(w.Config.Zone)), new(max(0, int(last.Sub(date(e.Night)).Hours()/24)))
	}
	// The journal has nothing of another host, so figures without the cluster would be false.
	if _, down := w.Log.Health(); down != nil && !own && w.Log.Shared() {
		return figures{}, fleetError(w, down)
	}
	return f, nil
}

// asHost returns a copy of w that reads another host's events.
func asHost(w *workspace.Workspace, host string) *workspace.Workspace {
	other, settings := *w, *w.Config
	settings.Host = host
	other.Config = &settings
	return &other
}

func (f figures) lines(say wording.Words) []string {
	result := say.F("none yet", "まだありません")
	if f.LastResult != nil {
		result = say.F("%s (nights since: %d)", "%s（以後 %d 晩）", f.LastResult.Format("2006-01-02 15:04"), *f.NightsSinceResult)
	}
	last := []string{say.F("Last real result", "最後の成果"), result}
	if f.Attempts+f.Deferred == 0 {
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
	lines := term.Table([][]string{
		{say.F("Since", "期間"), say.F("the night of %s", "%s の夜から", f.Since)},
		{say.F("Attempts", "試行"), say.F("%d, and %d deferred", "%d件（ほかに延期 %d件）", f.Attempts, f.Deferred)},
		{say.F("Failure rate", "失敗率"), fmt.Sprintf("%.0f%%", 100*f.FailureRate)},
		{say.F("Zero output", "出力なし"), strconv.Itoa(f.ZeroOutput)},
		{say.F("Output tokens", "出力トークン"), median},
		{say.F("Cost", "費用"), spent},
		last,
	})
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

// cost marks a sum that lacks the attempts which told none.
func cost(f stats.Figures) string {
	switch {
	case f.CostUSD == 0:
		return "-"
	case f.Unpriced > 0:
		return wording.Dollars(f.CostUSD) + "+"
	}
	return wording.Dollars(f.CostUSD)
}
