package wording

import (
	"strings"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/text"
)

// Finding says why a change has a flag.
func (w Words) Finding(f events.Finding) string {
	tests := ""
	if f.Detail != "" {
		tests = w.F(" (%s)", "（%s）", f.Detail)
	}
	switch f.Reason {
	case events.ReasonTestDeleted:
		return w.F("deletes tests in %s%s", "%s のテストを削除%s", f.Path, tests)
	case events.ReasonTestSkipped:
		return w.F("skips tests in %s%s", "%s のテストをスキップ%s", f.Path, tests)
	case events.ReasonFewerAssertions:
		return w.F("leaves fewer assertions in %s%s", "%s のアサーションが減少%s", f.Path, tests)
	case events.ReasonCheckScript:
		return w.F("edits %s, which the check `%s` runs", "check `%[2]s` が実行する %[1]s を変更", f.Path, text.Head(f.Detail, 70))
	case events.ReasonRunnerSettings:
		return w.F("edits the settings of the tests or of CI in %s", "%s のテストまたは CI の設定を変更", f.Path)
	case events.ReasonPattern:
		return w.F("touches %s, which matches %s in night.protect", "night.protect の %[2]s に一致する %[1]s を変更", f.Path, f.Detail)
	case events.ReasonMarkers:
		return w.F("adds conflict markers at %s:%s", "%s:%s にコンフリクトマーカーを追加", f.Path, f.Detail)
	case events.ReasonSecretValue:
		return w.F("adds a secret at %s:%s", "%s:%s に秘密情報を追加", f.Path, f.Detail)
	case events.ReasonSecretFile:
		return w.F("adds %s, a file for secrets", "秘密情報用のファイル %s を追加", f.Path)
	case events.ReasonLargeFile:
		return w.F("adds %s, of %s MiB", "%s（%s MiB）を追加", f.Path, f.Detail)
	case events.ReasonDependencies:
		return w.F("adds %s, a folder of dependencies", "依存パッケージのフォルダ %s を追加", f.Path)
	case events.ReasonCheckoutChanged:
		if f.Path == "" {
			return w.F("the commit or branch of your checkout %s changed while it ran", "実行中に、手元のチェックアウト %s のコミットまたはブランチが変化", f.Detail)
		}
		return w.F("%s in your checkout %s changed while it ran", "実行中に、手元のチェックアウト %[2]s の %[1]s が変化", f.Path, f.Detail)
	case events.ReasonStashChanged:
		if f.Detail == "" {
			return w.F("the stash changed while it ran; see `git stash list`", "実行中に stash が変化（`git stash list` で確認できます）")
		}
		return w.F("an entry left the stash while it ran; `git stash apply %s` brings it back", "実行中に stash の項目が消失（`git stash apply %s` で戻せます）", f.Detail)
	case events.ReasonObjection:
		return w.F("the reviewer still objects: %s", "レビュアーの指摘が未解決: %s", f.Detail)
	case events.ReasonNotReviewed:
		return w.F("not approved, as the reviewer could not run: %s", "レビュアーを実行できず未承認: %s", f.Detail)
	}
	return strings.TrimSpace(string(f.Reason) + " " + f.Path)
}

// flags returns a line for each flag of each item, from notes that are in that order.
func (w Words) flags(notes []events.Note) (lines []string) {
	for i, n := range notes {
		if i == 0 || notes[i-1].Item != n.Item || notes[i-1].Flag != n.Flag {
			lines = append(lines, w.Note(n))
		} else {
			lines[len(lines)-1] += w.F("; ", "、") + w.flagCause(n)
		}
	}
	for i, line := range lines {
		lines[i] = text.Line(line)
	}
	return lines
}

func (w Words) flagCause(n events.Note) string {
	cause := w.Finding(events.Finding{Reason: n.Reason, Path: n.Path, Detail: n.Detail})
	if n.Number > 0 {
		return cause + w.F("; and %d more", "、ほか%d件", n.Number)
	}
	return cause
}

// Flags lists the names of some flags, which are the same in both languages.
func Flags(flags events.Flags) string {
	var names []string
	for _, flag := range flags.List() {
		names = append(names, string(flag))
	}
	return text.Line(strings.Join(names, ", "))
}
