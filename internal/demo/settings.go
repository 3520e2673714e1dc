package demo

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/demo/shop"
)

const (
	claude  = "claude"
	codex   = "codex"
	channel = "phone"
	standIn = "stand-in"
)

// Configure writes a stage's settings, with one agent and one channel, and returns them.
func (s Stage) Configure(now time.Time) (*config.Config, error) {
	if err := writeFile(s.Home.Settings(), s.settings(now, []string{standIn}, []string{standIn}, standIn)); err != nil {
		return nil, err
	}
	return config.Load(s.Home)
}

// settings returns the ledger.toml of the two weeks. Every built-in agent is replaced, so that no
// command run in this home can reach a model.
func (s *simulator) settings() string {
	return s.lang.F(
		"# Made by `ledger demo --keep`. The nights in this home are made up: no model was called,\n# nothing was spent and nobody was told. Every agent, task and channel is a scripted\n# stand-in, and no scheduler entry is installed. Delete the folder when you are done.\n",
		"# `ledger demo --keep` が作ったホームです。ここにある夜は架空で、モデルの呼び出しも、\n# 費用も、通知も実際にはありません。エージェント、タスク、通知先はどれも台本どおりに動く代役で、\n# スケジューラには何も登録していません。見終わったらフォルダごと削除してください。\n") +
		s.stage.settings(s.present, []string{claude, codex}, []string{claude, codex, "gemini-cli", "gemini", "deepseek", "groq"}, channel) +
		fmt.Sprintf("\n[delegate]\nagents = [%q, %q]\ncheap = []\n", codex, claude)
}

// settings returns the text in which a channel and some agents are the stand-in.
func (s Stage) settings(now time.Time, atNight, agents []string, channel string) string {
	var toml strings.Builder
	fmt.Fprintf(&toml, "language = %q\nhost = \"demo\"\n", s.Lang)
	if zone, needed := daytimeZone(now); needed {
		toml.WriteString(s.Lang.F("# It was night where this home was made, so it keeps the time of a place where it was noon.\n",
			"# 作成した時刻が夜間だったため、その時点で正午だったタイムゾーンを使います。\n"))
		fmt.Fprintf(&toml, "timezone = %q\n", zone)
	} else if now.Location() != time.Local {
		fmt.Fprintf(&toml, "timezone = %q\n", now.Location())
	}
	fmt.Fprintf(&toml, "\n[night]\nagents = %s\n", literal(atNight))
	if s.Shop != "" {
		fmt.Fprintf(&toml, "workdir = %s\n", literal(s.Shop))
	}
	if s.hasRepository() {
		fmt.Fprintf(&toml, "land = true\nbase = \"main\"\ncheck = %q\n", shop.Check)
	}
	for _, agent := range agents {
		fmt.Fprintf(&toml, "\n[agents.%s]\nkind = \"command\"\ncommand = %s\n", agent, literal(s.StandIn))
	}
	fmt.Fprintf(&toml, "\n[[notify]]\nname = %q\nkind = \"command\"\ncommand = %s\n", channel, literal(s.StandIn))
	return toml.String()
}

func (s Stage) hasRepository() bool { return s.Shop != "" && s.NoGit == nil }

// literal spells a value so that it is valid in both JSON and TOML.
func literal[T string | []string](value T) []byte {
	spelled, _ := json.Marshal(value)
	return spelled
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
