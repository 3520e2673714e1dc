package wording

import (
	"cmp"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/text"
)

// Note describes a piece of evidence.
func (w Words) Note(n events.Note) string {
	switch n.Topic {
	case events.TopicLoss:
		return w.Loss(events.Loss{Events: n.Number, Detail: n.Detail})
	case events.TopicUnwritten:
		return w.Loss(events.Loss{Detail: n.Detail, Unwritten: true})
	case events.TopicKillswitch:
		return w.Killswitch(n.Subject)
	case events.TopicNotFired:
		if n.At == nil {
			return w.F("There is no sign of a run.", "実行された形跡がありません。")
		}
		return w.F("The night was due at %s, and boot.log shows no start. Check that the machine was on, and run `ledger doctor`.", "%s に開始予定でしたが、boot.log に起動の記録がありません。マシンの電源を確認し、`ledger doctor` を実行してください。", dayAndTime(n.At))
	case events.TopicLockHeld:
		return w.F("The run with pid %d has held run.lock since %s. End it if it is stuck.", "pid %d の実行が %s から run.lock を保持しています。固まっている場合は終了してください。", n.Number, w.since(n))
	case events.TopicAbort:
		return w.Trouble(n.Reason, n.Subject, n.Detail)
	case events.TopicLaterAbort:
		return w.F("A later run did not start. %s", "後の実行は開始できませんでした。%s", w.Trouble(n.Reason, n.Subject, n.Detail))
	case events.TopicWarning:
		return w.F("Warning: %s", "警告: %s", w.Trouble(n.Reason, n.Subject, n.Detail))
	case events.TopicTrace:
		return "boot.log: " + n.Detail
	case events.TopicNoManifest:
		return w.F("The plan was not recorded, so only the started items are known: %s.", "マニフェストがないため、起動した%sしか分かりません。", w.Count(n.Number, "item"))
	case events.TopicLate:
		return w.F("The run fired at %s. The machine was probably off or asleep until then.", "発火は %s でした。それまでマシンが停止またはスリープしていた可能性があります。", dayAndTime(n.At))
	case events.TopicAlive:
		return w.F("The run with pid %d has been running since %s.", "pid %d の実行が %s から続いています。", n.Number, w.since(n))
	case events.TopicDied:
		return w.F("%s Its last event was at %s.", "%s最後の記録は %s です。", w.Trouble(n.Reason, "", n.Detail), dayAndTime(n.At))
	case events.TopicAbandoned:
		return w.F("An earlier run planned %s that no later run started.", "先の実行で予定した%sは、その後の実行でも処理されていません。", w.Count(n.Number, "item"))
	case events.TopicDisabled:
		return w.Disabled()
	case events.TopicUnhealed:
		return w.F("One copy of the log cannot be used, and `ledger audit` tries to repair it: %s", "ログの写しの片方を使えません（`ledger audit` で再試行できます）: %s", n.Detail)
	case events.TopicSlept:
		return w.F("The machine slept for %s during the run.", "実行中にマシンが%sスリープしました。", w.Duration(time.Duration(n.Number)*time.Second))
	case events.TopicJobFailed:
		who := w.F("The job %s", "ジョブ %s", n.Subject)
		if n.At != nil {
			who = w.F("The task %s", "タスク %s", n.Subject)
		}
		if n.Number > 1 {
			return w.F("%s failed %d times; the last failure (%s): %s", "%s が%d回失敗しました（最後は%s）: %s", who, n.Number, w.Reason(n.Reason), cmp.Or(n.Detail, "`"+text.Command()+" logs "+n.Subject+"`"))
		}
		return w.F("%s failed (%s): %s", "%s が失敗しました（%s）: %s", who, w.Reason(n.Reason), cmp.Or(shortDetail(n.Reason, n.Detail, 400), "`"+text.Command()+" logs "+n.Subject+"`"))
	case events.TopicOverdue:
		return w.F("The job %s is due every %s, and last fired at %s. If it is retired, run `ledger exec --id %[1]s --forget`.", "ジョブ %s は%sごとの予定ですが、最後の起動は %s です。廃止した場合は `ledger exec --id %[1]s --forget` を実行してください。", n.Subject, w.Duration(time.Duration(n.Number)*time.Second), dayAndTime(n.At))
	case events.TopicSettings:
		return w.Trouble(events.ReasonSettings, "", n.Detail)
	case events.TopicJournal:
		return w.F("The journal cannot be written, so the log has one copy only: %s", "ジャーナルに書き込めないため、ログの写しが1つしかありません: %s", n.Detail)
	case events.TopicHeartbeat:
		return w.F("The last heartbeat ping failed (%s). The monitor may not be watching this machine; `ledger doctor --notify` pings it again.", "前回の heartbeat の送信に失敗しました（%s）。このマシンは監視されていない可能性があります。`ledger doctor --notify` で再送できます。", n.Detail)
	case events.TopicOtherLoss:
		return w.F("Events of the night %s were found to be lost; see `ledger audit`.", "%s の夜のイベントが失われていました。`ledger audit` で確認してください。", n.Subject)
	}
	return cmp.Or(w.proofNote(n), w.landingNote(n), w.sourceNote(n), w.planNote(n), w.agentNote(n), w.fleetNote(n), w.entryNote(n))
}

func (w Words) since(n events.Note) string {
	if n.ElapsedMS == 0 {
		return dayAndTime(n.At)
	}
	return w.F("%s (%s)", "%s（経過 %s）", dayAndTime(n.At), w.Duration(milliseconds(n.ElapsedMS)))
}

// shortDetail shortens a failure's detail. A program's output has the error at its end, but
// ledger's own message about a failed start or check begins with the cause.
func shortDetail(reason events.Reason, detail string, characters int) string {
	if reason == events.ReasonLaunch || reason == events.ReasonCheck {
		return text.Head(detail, characters)
	}
	return text.Tail(detail, characters)
}

// Loss describes a gap in the log.
func (w Words) Loss(l events.Loss) string {
	if l.Unwritten {
		return w.F("Events could not be written anywhere: %s. Free some space, or make the home writable.", "イベントをどこにも書き込めませんでした: %s。空き容量とホームの書き込み権限を確認してください。", text.Line(l.Detail))
	}
	return w.F("Lost from both copies of the log: at least %s (%s). An earlier export may still have them.", "ログの両方の写しから、少なくとも%sのイベントが失われました（%s）。以前のエクスポートに残っている可能性があります。", w.Count(l.Events, "event"), text.Line(l.Detail))
}

// Disabled says that there is no night batch.
func (w Words) Disabled() string {
	return w.F("The night batch is off (night.enabled = false).", "夜間バッチは無効です（night.enabled = false）。")
}

// Killswitch says that the STOP file exists.
func (w Words) Killswitch(path string) string {
	return w.F("The killswitch %s is set. `ledger resume` clears it.", "キルスイッチ %s が置かれています。`ledger resume` で解除できます。", path)
}

// Trouble explains why the launcher warned or aborted, or why a run died, with the fix.
func (w Words) Trouble(reason events.Reason, subject, detail string) string {
	switch reason {
	case events.ReasonSettings:
		return w.F("Settings: %s", "設定の問題: %s", detail)
	case events.ReasonKillswitch:
		return w.Killswitch(subject)
	case events.ReasonLock:
		return w.F("Another run holds %s (%s). Wait for it, or end it if it is stuck.", "別の実行が %s を保持しています（%s）。終了を待つか、固まっている場合は止めてください。", subject, detail)
	case events.ReasonWorkdir:
		return w.F("The working folder %s cannot be used (%s). Correct night.workdir.", "作業フォルダ %s を使えません（%s）。night.workdir を直してください。", subject, detail)
	case events.ReasonLaunch:
		return w.F("An agent is skipped: %s", "使えないエージェントがあります: %s", detail)
	case events.ReasonPrepare:
		return w.F("The prepare step `%s` failed: %s", "準備手順 `%s` が失敗しました: %s", subject, detail)
	case events.ReasonTrace:
		return w.F("%s could not be written: %s", "%s に書き込めませんでした: %s", subject, detail)
	case events.ReasonSignal:
		return w.F("The run was told to stop, by a person or a shutdown.", "実行は停止の指示（手動またはシャットダウン）を受けました。")
	case events.ReasonLauncherDied:
		return w.F("The launcher died.", "ランチャーが異常終了しました。")
	case events.ReasonBatchDied:
		return w.F("The batch died (%s).", "バッチが異常終了しました（%s）。", detail)
	case "":
		return w.F("The run ended without recording why, as happens in a power cut or a restart.", "実行は何も記録せずに終了しました（停電や再起動など）。")
	default:
		return cmp.Or(w.todoError(reason, subject, detail), w.proofWarning(reason, subject, detail), string(reason)+": "+subject+" "+detail)
	}
}
