package app

import (
	"context"
	"slices"
	"strings"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/notifier"
	"nightledger.example/ledger/notifier/wording"
)

func (d *doctor) channels(ctx context.Context) {
	say := d.say
	if names := notifier.Channels(d.Workspace); len(names) == 0 {
		d.add("notify", CheckProblem, say.F("Nobody would be told. Add a [[notify]] table to %s.", "通知先がありません。%s に [[notify]] を追加してください。", d.Home.Settings()))
	} else {
		d.add("notify", CheckOK, say.F("Verdicts go to %s; `ledger doctor --notify` tries that.", "通知先は %s です（`ledger doctor --notify` で試せます）。", strings.Join(names, ", ")))
	}
	if owed := notifier.Owed(ctx, d.Workspace); len(owed) > 0 {
		d.add("notify", CheckProblem, say.F("%s did not arrive; `ledger status` says why.", "未送信の判定が%sあります。理由は `ledger status` で確認できます。", say.Count(len(owed), "verdict")))
	}
}

// heartbeat reports the last ping if it failed. With ping set, it makes a new one.
func (d *doctor) heartbeat(ctx context.Context, ping bool) {
	say := d.say
	switch {
	case d.Config.Heartbeat == "":
		d.add("heartbeat", CheckNote, say.F("Without a heartbeat, a machine that stays off is reported only after it restarts.", "heartbeat が未設定のため、マシンが止まったままの場合は復帰するまで通知されません。"))
	case ping:
		// A good ping would end the monitor's alarm about a verdict that is still owed.
		settled := len(d.Config.Notify) == 0 || len(notifier.Owed(ctx, d.Workspace)) == 0
		if err := notifier.Beat(ctx, d.Workspace, settled); err != nil {
			d.add("heartbeat", CheckProblem, say.F("The heartbeat ping failed (%v).", "heartbeat の送信に失敗しました（%v）。", err))
		} else {
			d.add("heartbeat", CheckOK, say.F("A ping went to the heartbeat.", "heartbeat を送信しました。"))
		}
	default:
		if failure := notifier.HeartbeatError(ctx, d.Workspace); failure != "" {
			d.add("heartbeat", CheckProblem, say.Note(events.Note{Topic: events.TopicHeartbeat, Detail: failure}))
		}
	}
}

// shellOnly names the variables that agents read, which this shell has and the night will not.
func (d *doctor) shellOnly(getenv func(string) string) {
	var lost []string
	night := d.description.Environ()
	for _, name := range []string{
		"HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy", "NO_PROXY", "no_proxy",
		"NODE_EXTRA_CA_CERTS", "ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY", "CLAUDE_CODE_OAUTH_TOKEN",
		"CODEX_API_KEY", "OPENAI_API_KEY", "GEMINI_API_KEY", "DEEPSEEK_API_KEY", "GROQ_API_KEY", "SSH_AUTH_SOCK",
	} {
		kept := slices.ContainsFunc(night, func(pair string) bool { return strings.HasPrefix(strings.ToUpper(pair), strings.ToUpper(name)+"=") })
		saved := d.Config.Values[name] != ""
		if upper := strings.ToUpper(name); strings.HasSuffix(upper, "_PROXY") {
			saved = d.Config.Values[upper] != "" || d.Config.Values[strings.ToLower(name)] != ""
		}
		if getenv(name) != "" && !kept && !saved {
			lost = append(lost, name)
		}
	}
	if lost != nil {
		d.add("environment", CheckNote, d.say.F("The night will not have this shell's %s. Keys and proxy variables go in secrets.env, and the rest in agents.NAME.env.", "夜間にはこのシェルの %s がありません。キーとプロキシ変数は secrets.env に、その他は agents.NAME.env に書いてください。", strings.Join(lost, ", ")))
	}
}

// notifyProblems sends the problems to the channels of w, and keeps each failure as a warning.
func (d *doctor) notifyProblems(ctx context.Context, w *workspace.Workspace) {
	report := wording.Report{
		Night: d.night.Name, Host: w.Config.Host, Level: events.LevelWarn, Code: "doctor",
		Headline: d.say.F("⚠️ Night %s will not work as it should", "⚠️ 夜間バッチ %s はこのままでは正しく動きません", d.night.Name),
	}
	for _, problem := range d.problems() {
		report.Evidence = append(report.Evidence, w.Masker.Text(problem.Detail))
	}
	for _, delivery := range notifier.Announce(ctx, w, report) {
		if delivery.Err != nil {
			d.Warnings = append(d.Warnings, delivery.Channel+": "+delivery.Err.Error())
		}
	}
}

// sendTestMessage sends a message to every channel, and adds a finding for each.
func sendTestMessage(ctx context.Context, w *workspace.Workspace, c *CheckReport) {
	say := words(w)
	report := wording.Report{
		Night: w.Tonight(), Host: w.Config.Host, Level: events.LevelOK, Code: "test",
		Headline: say.F("✅ A test message from Nightledger on %s", "✅ Nightledger（%s）からのテストメッセージです", w.Config.Host),
	}
	deliveries := notifier.Announce(ctx, w, report)
	if len(deliveries) == 0 {
		c.add("message", CheckProblem, say.F("There is no channel for a test message. Add a [[notify]] table.", "テストメッセージの送り先がありません。[[notify]] を追加してください。"))
	}
	for _, delivery := range deliveries {
		if delivery.Err != nil {
			c.add("message", CheckProblem, say.F("%s did not take the test message (%v). Check its [[notify]] table.", "%s にテストメッセージを送れません（%v）。[[notify]] を確認してください。", delivery.Channel, delivery.Err))
		} else {
			c.add("message", CheckOK, say.F("A test message went to %s.", "%s にテストメッセージを送りました。", delivery.Channel))
		}
	}
}
