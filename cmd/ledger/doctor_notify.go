package main

import (
	"context"
	"slices"
	"strings"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/notifier"
)

func (e *doctor) channels(ctx context.Context) {
	say := e.say
	if names := notifier.Channels(e.Workspace); len(names) == 0 {
		e.add("notify", checkProblem, say.F("Nobody would be told. Add a [[notify]] table to %s.", "通知先がありません。%s に [[notify]] を追加してください。", e.Home.Settings()))
	} else {
		e.add("notify", checkOK, say.F("Verdicts go to %s; `ledger doctor --notify` tries that.", "通知先は %s です（`ledger doctor --notify` で試せます）。", strings.Join(names, ", ")))
	}
	if owed := notifier.Owed(ctx, e.Workspace); len(owed) > 0 {
		e.add("notify", checkProblem, say.F("%s did not arrive; `ledger status` says why.", "未送信の判定が%sあります。理由は `ledger status` で確認できます。", say.Count(len(owed), "verdict")))
	}
}

// heartbeat reports the last ping if it failed. With ping set, it makes a new one.
func (e *doctor) heartbeat(ctx context.Context, ping bool) {
	say := e.say
	switch {
	case e.Config.Heartbeat == "":
		e.add("heartbeat", checkNote, say.F("Without a heartbeat, a machine that stays off is told of only once it is back.", "heartbeat が未設定のため、マシンが止まったままの場合は復帰するまで通知されません。"))
	case ping:
		// A good ping would end the monitor's alarm about a verdict that is still owed.
		settled := len(e.Config.Notify) == 0 || len(notifier.Owed(ctx, e.Workspace)) == 0
		if err := notifier.Beat(ctx, e.Workspace, settled); err != nil {
			e.add("heartbeat", checkProblem, say.F("The heartbeat ping failed (%v).", "heartbeat の送信に失敗しました（%v）。", err))
		} else {
			e.add("heartbeat", checkOK, say.F("A ping went to the heartbeat.", "heartbeat を送信しました。"))
		}
	default:
		if failure := notifier.HeartbeatError(ctx, e.Workspace); failure != "" {
			e.add("heartbeat", checkProblem, say.Note(events.Note{Topic: events.TopicHeartbeat, Detail: failure}))
		}
	}
}

// shellOnly names the variables that agents go by, which this shell has and the night will not.
func (e *doctor) shellOnly(getenv func(string) string) {
	var lost []string
	night := e.description.Environ()
	for _, name := range []string{
		"HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy", "NO_PROXY", "no_proxy",
		"NODE_EXTRA_CA_CERTS", "ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY", "CLAUDE_CODE_OAUTH_TOKEN",
		"CODEX_API_KEY", "OPENAI_API_KEY", "GEMINI_API_KEY", "DEEPSEEK_API_KEY", "GROQ_API_KEY", "SSH_AUTH_SOCK",
	} {
		kept := slices.ContainsFunc(night, func(pair string) bool { return strings.HasPrefix(strings.ToUpper(pair), strings.ToUpper(name)+"=") })
		saved := e.Config.Values[name] != ""
		if upper := strings.ToUpper(name); strings.HasSuffix(upper, "_PROXY") {
			saved = e.Config.Values[upper] != "" || e.Config.Values[strings.ToLower(name)] != ""
		}
		if getenv(name) != "" && !kept && !saved {
			lost = append(lost, name)
		}
	}
	if lost != nil {
		e.add("environment", checkNote, e.say.F("The night will not have this shell's %s. Keys and proxy variables go in secrets.env, and the rest in agents.NAME.env.", "夜間にはこのシェルの %s がありません。キーとプロキシ変数は secrets.env に、その他は agents.NAME.env に書いてください。", strings.Join(lost, ", ")))
	}
}
