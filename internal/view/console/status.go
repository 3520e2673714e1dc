package console

import (
	"cmp"
	"slices"
	"strings"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/view/term"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/notifier/wording"
)

// Status renders this host's status, and then its last verdict.
func Status(w *workspace.Workspace, s app.StatusReport) []string {
	say := wording.In(w.Config.Lang)
	last := say.F("No night has run yet. `ledger plan` shows what one would do.", "まだ一度も実行していません。`ledger plan` で予定を確認できます。")
	if s.Verdict != nil {
		last = s.Verdict.Text()
	} else if s.Running != nil {
		last = say.F("The run is preparing, and has no plan yet.", "準備中です。計画はまだ記録されていません。")
	}
	return slices.Concat(term.Table(StatusRows(w, s)), []string{"", last}, failedSince(say, s))
}

// failedSince returns the lines that follow the verdict, if a job or a task has failed since.
func failedSince(say wording.Words, s app.StatusReport) []string {
	if len(s.FailedSince) == 0 {
		return nil
	}
	return append([]string{"", wording.Icon(events.LevelWarn) + " " + say.FailedSince()}, s.FailedSince...)
}

// StatusRows returns the facts above the verdict, each as a label and a text.
func StatusRows(w *workspace.Workspace, s app.StatusReport) [][]string {
	say := wording.In(w.Config.Lang)
	now := say.F("nothing is running", "実行していません")
	if s.Running != nil {
		now = say.F("running for %s (pid %d)", "実行中（経過 %s、pid %d）", say.Duration(w.Now().Sub(s.Running.StartedAt.Time)), s.Running.PID)
	}
	next := say.Disabled()
	if s.Killswitch {
		next = say.Killswitch(w.Home.Killswitch())
	} else if s.NextStart != nil {
		next = s.NextStart.Format("2006-01-02 15:04")
		if !s.Installed {
			next = say.F("%s, once `ledger deploy install` has been run", "%s（`ledger deploy install` で登録すると実行されます）", next)
		}
	}
	rows := [][]string{{say.F("Home", "ホーム"), text.Line(s.Home)}, {say.F("Now", "現在"), now}, {say.F("Next", "次回"), next}}
	if s.NextTask != nil {
		rows = append(rows, []string{say.F("Next task", "次のタスク"), s.NextTask.At.Format("2006-01-02 15:04  ") + s.NextTask.ID})
	}
	if len(s.Waiting) > 0 {
		oldest := slices.MinFunc(s.Waiting, func(a, b app.WaitingItem) int { return strings.Compare(a.Night, b.Night) })
		rows = append(rows, []string{say.F("Review", "レビュー"), say.F("%s waiting, since the night of %s; see `ledger review`", "%sが待っています（%s の夜から）。`ledger review` で確認できます", say.Count(len(s.Waiting), "item"), oldest.Night)})
	}
	if s.Cluster != nil {
		rows = append(rows, []string{say.F("Cluster", "クラスタ"), text.Line(cmp.Or(s.Cluster.Problem, s.Cluster.Servers))})
	}
	rows = append(rows, notifyRows(w, s)...)
	if s.HeartbeatError != "" {
		rows = append(rows, []string{say.F("Heartbeat", "死活監視"), text.Line(say.F("the last ping failed: %s", "前回の送信に失敗しました: %s", s.HeartbeatError))})
	}
	rows = append(rows, cooldownRows(w, s.Cooldowns)...)
	for _, owed := range s.Owed {
		rows = append(rows, []string{say.F("Not sent", "未送信"), text.Line(owed.Night + " " + string(owed.Code) + " → " + owed.Channel + " " + owed.Error)})
	}
	return rows
}

// notifyRows says who is notified, unless that is just the channels of the settings.
func notifyRows(w *workspace.Workspace, s app.StatusReport) (rows [][]string) {
	say := wording.In(w.Config.Lang)
	add := func(line string) { rows = append(rows, []string{say.F("Notify", "通知"), text.Line(line)}) }
	if s.Unreachable {
		add(say.F("nobody is being told: no channel is set, and no desktop can be reached; add a [[notify]] table",
			"誰にも通知されません。通知先がなく、デスクトップ通知も使えません。[[notify]] を追加してください"))
	} else if s.DesktopOnly {
		add(say.F("this desktop only, as no channel is set", "通知先がないため、このデスクトップにだけ通知します"))
	}
	for _, warning := range w.Config.Warnings {
		if strings.HasPrefix(warning, "notify[") {
			add(warning)
		}
	}
	return rows
}
