package main

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/deploy"
	"nightledger.example/ledger/deploy/verifier"
	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/timetable"
	"nightledger.example/ledger/internal/traces"
	"nightledger.example/ledger/internal/view/term"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/notifier"
	"nightledger.example/ledger/notifier/wording"
	"nightledger.example/ledger/projectors/cooldown"
)

// status is what `status --json` prints.
type status struct {
	Home       string       `json:"home"`
	Host       string       `json:"host"`
	Killswitch bool         `json:"killswitch"`
	Running    *events.Lock `json:"running"`
	// NextStart is null when night.enabled is false.
	NextStart *time.Time `json:"next_start"`
	// NextTask is left out where no recurring task is enabled.
	NextTask *nextTask `json:"next_task,omitempty"`
	// Verdict is null in a home that has never run or judged a night, and while a run prepares.
	Verdict *wording.Report `json:"verdict"`
	// Channels are those that would be told now.
	Channels  []string            `json:"channels"`
	Owed      []owedVerdict       `json:"owed"`
	Cooldowns []cooldown.Cooldown `json:"cooldowns"`
	// HeartbeatError is why the last ping failed, and is left out if it did not.
	HeartbeatError string `json:"heartbeat_error,omitempty"`
	// Cluster is left out for the embedded log.
	Cluster *clusterStatus `json:"cluster,omitempty"`
}

type nextTask struct {
	ID string    `json:"id"`
	At time.Time `json:"at"`
}

type clusterStatus struct {
	Servers string `json:"servers"`
	// Trouble is empty if all is well.
	Trouble string `json:"trouble"`
}

type owedVerdict struct {
	Night   string      `json:"night"`
	Code    events.Code `json:"code"`
	Channel string      `json:"channel"`
	Error   string      `json:"error"`
}

func (c *cli) statusCommand() *cobra.Command {
	var asJSON bool
	var host string
	cmd := &cobra.Command{
		Use:     "status",
		Short:   "Show what is going on now, and how the last night went",
		Example: "  ledger status --json\n  ledger status --host laptop",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			hurry()
			w := c.open()
			if host != "" && host != w.Config.Host {
				return c.hostStatus(cmd.Context(), w, host, asJSON)
			}
			w.Log.Glance(w.Config.Host)
			s := readStatus(cmd.Context(), w)
			if asJSON {
				return writeJSON(c.out, s)
			}
			c.out.Print(s.lines(w)...)
			return nil
		},
	}
	cmd.Flags().StringVar(&host, "host", "", "show another `host`")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func readStatus(ctx context.Context, w *workspace.Workspace) status {
	s := status{Home: string(w.Home), Host: w.Config.Host, Killswitch: traces.Stopped(w.Home), Owed: []owedVerdict{}}
	if w.Config.Log != nil {
		s.Cluster = &clusterStatus{w.Config.Log.Servers(), clusterTrouble(ctx, w)}
	}
	var beside sync.WaitGroup
	beside.Go(func() { s.Cooldowns = w.Cooling(ctx) })
	if w.Config.Night.Enabled {
		s.NextStart = new(w.Config.Night.Start.After(w.Now(), w.Config.Zone))
	}
	if timetable.Used(w.Home) {
		say := words(w)
		for _, task := range timetable.Look(ctx, w).List(say.Lang, say.Status) {
			if task.NextRun != nil && (s.NextTask == nil || task.NextRun.Before(s.NextTask.At)) {
				s.NextTask = &nextTask{task.ID, *task.NextRun}
			}
		}
	}
	night := verifier.Due(ctx, w, false)
	if lock := traces.ReadRunLock(w.Home); lock != nil && lock.Held {
		if s.Running = lock; events.ValidNight(lock.Night) {
			night = lock.Night
		}
	}
	verdict := verifier.Preview(ctx, w, night)
	preparing := s.Running != nil && verdict.Deadline == nil && verdict.Code != events.CodeLogDamaged
	entries, _ := deploy.Load(w.Home)
	unused := verdict.Code == events.CodeNotFired && len(traces.Read(w.Home)) == 0 && entries == nil && w.LastVerdict(ctx) == nil
	if !preparing && !unused {
		s.Verdict = new(words(w).Report(w.Config.Host, night, verdict))
	}
	s.Channels = notifier.Channels(w)
	s.HeartbeatError = notifier.HeartbeatError(ctx, w)
	for _, debt := range notifier.Owed(ctx, w) {
		s.Owed = append(s.Owed, owedVerdict{debt.Night, debt.Verdict.Code, debt.Channel, debt.Error})
	}
	beside.Wait()
	return s
}

func (s status) lines(w *workspace.Workspace) []string {
	say := words(w)
	now := say.F("nothing is running", "実行していません")
	if s.Running != nil {
		now = say.F("running for %s (pid %d)", "実行中（経過 %s、pid %d）", say.Duration(w.Now().Sub(s.Running.StartedAt.Time)), s.Running.PID)
	}
	next := say.Disabled()
	if s.Killswitch {
		next = say.Killswitch(w.Home.Killswitch())
	} else if s.NextStart != nil {
		next = s.NextStart.Format("2006-01-02 15:04")
		if d, _ := deploy.Load(w.Home); d == nil {
			next = say.F("%s, once `ledger deploy install` has been run", "%s（`ledger deploy install` で登録すると実行されます）", next)
		}
	}
	rows := [][]string{{say.F("Home", "ホーム"), text.Line(s.Home)}, {say.F("Now", "現在"), now}, {say.F("Next", "次回"), next}}
	if s.NextTask != nil {
		rows = append(rows, []string{say.F("Next task", "次のタスク"), s.NextTask.At.Format("2006-01-02 15:04  ") + s.NextTask.ID})
	}
	if s.Cluster != nil {
		rows = append(rows, []string{say.F("Cluster", "クラスタ"), text.Line(cmp.Or(s.Cluster.Trouble, s.Cluster.Servers))})
	}
	rows = append(rows, s.notifyRows(w)...)
	if s.HeartbeatError != "" {
		rows = append(rows, []string{"Heartbeat", text.Line(say.F("the last ping failed: %s", "前回の送信に失敗しました: %s", s.HeartbeatError))})
	}
	rows = append(rows, cooldownRows(w, s.Cooldowns)...)
	for _, owed := range s.Owed {
		rows = append(rows, []string{say.F("Not sent", "未送信"), text.Line(owed.Night + " " + string(owed.Code) + " → " + owed.Channel + " " + owed.Error)})
	}
	last := say.F("No night has run yet. `ledger plan` shows what one would do.", "まだ一度も実行していません。`ledger plan` で予定を確認できます。")
	if s.Verdict != nil {
		last = s.Verdict.Text()
	} else if s.Running != nil {
		last = say.F("The run is preparing, and has no plan yet.", "準備中です。計画はまだ記録されていません。")
	}
	return slices.Concat(term.Table(rows), []string{"", last})
}

// notifyRows says who is told, unless all is as the settings have it.
func (s status) notifyRows(w *workspace.Workspace) (rows [][]string) {
	say := words(w)
	add := func(line string) { rows = append(rows, []string{say.F("Notify", "通知"), text.Line(line)}) }
	failing := slices.ContainsFunc(s.Owed, func(o owedVerdict) bool { return o.Channel == notifier.DefaultDesktop && o.Error != "" })
	if len(s.Channels) == 0 || failing {
		add(say.F("nobody is being told: no channel is set, and no desktop can be reached; add a [[notify]] table",
			"誰にも通知されません。通知先がなく、デスクトップ通知も使えません。[[notify]] を追加してください"))
	} else if s.Channels[0] == notifier.DefaultDesktop {
		add(say.F("this desktop only, as no channel is set", "通知先がないため、このデスクトップにだけ通知します"))
	}
	for _, warning := range w.Config.Warnings {
		if strings.HasPrefix(warning, "notify[") {
			add(warning)
		}
	}
	return rows
}
