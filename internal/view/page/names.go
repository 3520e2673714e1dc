package page

import (
	"strings"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/notifier/wording"
	"nightledger.example/ledger/projectors/stats"
)

// nameOf returns the Japanese for one of the log's own words, on a Japanese page that has it in a table.
func nameOf[W ~string](say wording.Words, japanese map[W]string, word W) string {
	if name, known := japanese[word]; known && say.Lang == text.Japanese {
		return name
	}
	return text.Line(string(word))
}

var codeNames = map[events.Code]string{
	events.CodeLogDamaged: "記録の欠落", events.CodeKillswitch: "キルスイッチ", events.CodeNotDue: "対象外", events.CodeTaskMissing: "タスク消失",
	events.CodeTaskDisabled: "タスク無効", events.CodeTaskDrifted: "設定ずれ", events.CodeNotFired: "未発火", events.CodeLockHeld: "ロック中",
	events.CodeLauncherFailed: "起動失敗", events.CodeUnknown: "原因不明", events.CodeManifestMissing: "計画なし", events.CodeLateStart: "締切後の発火",
	events.CodeStillRunning: "実行中", events.CodeInterrupted: "中断", events.CodeLoginFailed: "ログイン失敗", events.CodeNoResults: "成果なし",
	events.CodeDeadlineCut: "打ち切り", events.CodeStopped: "停止", events.CodeDeferred: "延期あり", events.CodeAttention: "要確認",
	events.CodeIdle: "項目なし", events.CodeComplete: "完走",
}

var flagNames = map[events.Flag]string{
	events.FlagTestsWeakened: "テストの弱体化", events.FlagCheckEdited: "チェックの変更", events.FlagProtected: "保護されたパス", events.FlagConflictMarkers: "コンフリクトマーカー",
	events.FlagSecret: "秘密情報", events.FlagBulk: "巨大な追加", events.FlagOutside: "作業場所の外の変更", events.FlagReviewer: "レビュアーの指摘",
}

var fateNames = map[app.Fate]string{
	app.FateWaiting: "レビュー待ち", app.FateAccepted: "承認済み", app.FateRejected: "却下済み", app.FateReplaced: "置き換え済み", app.FateUndecided: "判断の記録なし",
}

var kindNames = map[events.Kind]string{
	events.KindImplement: "実装", events.KindVerify: "検証", events.KindInvestigate: "調査", events.KindClassify: "分類", events.KindSummarize: "要約", "unknown": "不明",
}

func nameKinds(say wording.Words, groups []stats.Group) (named []stats.Group) {
	for _, group := range groups {
		group.Name = nameOf(say, kindNames, events.Kind(group.Name))
		named = append(named, group)
	}
	return named
}

var entryNames = map[string]string{"night": "夜間バッチ", "verify": "検証", "dispatch": "ディスパッチ", "doctor": "事前点検"}

var typeNames = map[events.Type]string{
	events.TypeBoot: "起動", events.TypeManifest: "計画", events.TypeManifestPart: "計画の一部", events.TypeSpawn: "開始", events.TypeExit: "終了",
	events.TypeDeferred: "延期", events.TypeWait: "待機", events.TypeCleared: "休止の解除", events.TypeClaim: "枠の申請", events.TypeTrigger: "ジョブ",
	events.TypeMissed: "未実行", events.TypeSeen: "規則", events.TypeSchedule: "予定", events.TypeKey: "キー", events.TypeRequest: "申請",
	events.TypeDecided: "申請の判断", events.TypeSnag: "障害", events.TypeSleep: "スリープ", events.TypeDeadlineCut: "打ち切り", events.TypeBatchEnd: "バッチ終了",
	events.TypeProgress: "進捗", events.TypeProbe: "状況確認", events.TypeRepair: "修復", events.TypeLoss: "欠落", events.TypeVerdict: "判定",
	events.TypeNotified: "通知", events.TypeTimes: "時刻", events.TypeRetired: "廃止", events.TypeCutOff: "切断", events.TypeHeartbeat: "死活監視",
	events.TypeChecked: "チェック", events.TypeFlagged: "フラグ", events.TypeWithheld: "見送り", events.TypeDestroyed: "作業の消失", events.TypeAnswer: "回答",
	events.TypeBased: "ベース", events.TypeGitWarning: "git の警告", events.TypeReviewed: "レビュー", events.TypeAdded: "追加", events.TypeApproved: "提案の承認",
	events.TypeRemoved: "取り下げ", events.TypePosted: "投稿", events.TypeSourceFault: "取得の失敗", events.TypeIssueClaim: "担当の宣言",
}

// streamParts are the pieces of a stream's name, as in "check.stdout".
var streamParts = map[string]string{
	"stdout": "標準出力", "stderr": "エラー出力", "answer": "回答", "setup": "セットアップ", "prepare": "準備", "baseline": "開始前のチェック",
	"own-check-before": "開始前の項目のチェック", "own-check": "項目のチェック", "restored": "変更を除いたチェック",
	"landing-own-check": "着地時の項目のチェック", "landing-check": "着地時のチェック",
}

func streamName(say wording.Words, name string) string {
	parts := strings.Split(name, ".")
	for i, part := range parts {
		// The prepare steps are numbered.
		word := strings.TrimRight(part, "0123456789")
		parts[i] = nameOf(say, streamParts, word) + part[len(word):]
	}
	return strings.Join(parts, say.F(".", "・"))
}

func flagList(say wording.Words, flags events.Flags) string {
	var names []string
	for _, flag := range flags.List() {
		names = append(names, nameOf(say, flagNames, flag))
	}
	return strings.Join(names, say.F(", ", "、"))
}

// fileChange says what happened to a file, besides its lines.
func fileChange(say wording.Words, f *app.ChangedFile) string {
	var parts []string
	switch f.Kind {
	case app.FileAdded:
		parts = append(parts, say.F("new", "新規"))
	case app.FileDeleted:
		parts = append(parts, say.F("deleted", "削除"))
	case app.FileRenamed:
		parts = append(parts, say.F("renamed", "名前の変更"))
	case app.FileModified, app.FileRetyped:
	}
	if f.Link {
		parts = append(parts, say.F("symbolic link", "シンボリックリンク"))
	} else if f.Binary {
		parts = append(parts, say.F("binary", "バイナリ"))
	} else if !f.HasLines() && (f.Kind == app.FileAdded || f.Kind == app.FileDeleted) {
		parts = append(parts, say.F("empty", "空"))
	}
	if f.OldMode != "" {
		parts = append(parts, say.F("mode %s → %s", "モード %s → %s", f.OldMode, f.NewMode))
	}
	return strings.Join(parts, say.F(", ", "、"))
}
