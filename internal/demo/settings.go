package demo

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"
)

const (
	claude  = "claude"
	codex   = "codex"
	channel = "phone"
)

// settings returns ledger.toml. Every built-in agent is replaced, so that no command run
// in this home can reach a model.
func (s *simulator) settings() string {
	var toml strings.Builder
	toml.WriteString(s.lang.F(
		"# Made by `ledger demo --keep`. The nights in this home are made up: no agent ran,\n# nothing was spent and nobody was told. Every agent, task and channel is a stand-in\n# that does nothing, and no scheduler entry is installed. Delete the folder when you are done.\n",
		"# `ledger demo --keep` が作ったホームです。ここにある夜はすべて架空で、エージェントの実行も、\n# 費用も、通知も実際にはありません。エージェント、タスク、通知先はどれも何もしない代役で、\n# スケジューラには何も登録していません。見終わったらフォルダごと削除してください。\n"))
	fmt.Fprintf(&toml, "language = %q\nhost = \"demo\"\n", s.lang)
	if zone, needed := daytimeZone(s.present); needed {
		toml.WriteString(s.lang.F("# It was night where this home was made, so it keeps the time of a place where it was noon.\n",
			"# 作成した時刻が夜間だったため、その時点で正午だったタイムゾーンを使います。\n"))
		fmt.Fprintf(&toml, "timezone = %q\n", zone)
	} else if s.present.Location() != time.Local {
		fmt.Fprintf(&toml, "timezone = %q\n", s.present.Location())
	}
	fmt.Fprintf(&toml, "\n[night]\nagents = [%[1]q, %[2]q]\n\n[delegate]\nagents = [%[2]q, %[1]q]\ncheap = []\n", claude, codex)
	for _, agent := range []string{claude, codex, "gemini-cli", "gemini", "deepseek", "groq"} {
		fmt.Fprintf(&toml, "\n[agents.%s]\nkind = \"command\"\ncommand = %s\n", agent, s.standInList())
	}
	fmt.Fprintf(&toml, "\n[[notify]]\nname = %q\nkind = \"command\"\ncommand = %s\n", channel, s.standInList())
	return toml.String()
}

// standInList returns the stand-in command as a list that is valid in both JSON and TOML.
func (s *simulator) standInList() []byte {
	list, _ := json.Marshal(s.standIn)
	return list
}

// daytimeZone returns a zone in which it is about noon, if now is between a night's start and
// its verification. In the local zone, `status` would report a night that has not fired.
func daytimeZone(now time.Time) (name string, needed bool) {
	// The sign of these names is the opposite of their offset's.
	name = fmt.Sprintf("Etc/GMT%+d", now.UTC().Hour()-12)
	minute := now.Hour()*60 + now.Minute()
	return name, minute >= 30 && minute < 7*60+45
}

// todo returns todo.md, with the work that is next.
func (s *simulator) todo() string {
	lines := []string{s.lang.F("## TODO", "## 残TODO")}
	for i, c := range s.backlog[:min(5, len(s.backlog))] {
		lines = append(lines, fmt.Sprintf("%d. %s", i+1, c.title))
	}
	return strings.Join(lines, "\n") + "\n"
}
