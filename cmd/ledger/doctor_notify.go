package main

import (
	"context"
	"slices"
	"strings"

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
	if e.Config.Heartbeat == "" {
		e.add("heartbeat", checkNote, say.F("Without a heartbeat, a machine that stays off is told of only once it is back.", "heartbeat が未設定のため、マシンが止まったままの場合は復帰するまで通知されません。"))
	}
}

// shellOnly names the variables that agents go by, which this shell has and the night will not.
func (e *doctor) shellOnly(getenv func(string) string) {
	var lost []string
	night := e.description.Environ()
	for _, name := range []string{
		"HTTPS_PROXY", "https_proxy", "NODE_EXTRA_CA_CERTS", "ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY", "CLAUDE_CODE_OAUTH_TOKEN",
		"CODEX_API_KEY", "OPENAI_API_KEY", "GEMINI_API_KEY", "DEEPSEEK_API_KEY", "GROQ_API_KEY", "SSH_AUTH_SOCK",
	} {
		kept := slices.ContainsFunc(night, func(pair string) bool { return strings.HasPrefix(strings.ToUpper(pair), strings.ToUpper(name)+"=") })
		if getenv(name) != "" && !kept && e.Config.Values[name] == "" {
			lost = append(lost, name)
		}
	}
	if lost != nil {
		e.add("environment", checkNote, e.say.F("The night will not have this shell's %s. Keys go in secrets.env, and the rest in agents.NAME.env.", "夜間にはこのシェルの %s がありません。キーは secrets.env に、その他は agents.NAME.env に書いてください。", strings.Join(lost, ", ")))
	}
}
