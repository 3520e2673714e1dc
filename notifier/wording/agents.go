package wording

import (
	"fmt"
	"strings"

	"nightledger.example/ledger/events"
)

// agentNote describes a note about logins, limits or the budget, and returns "" for any other.
func (w Words) agentNote(n events.Note) string {
	switch n.Topic {
	case events.TopicLogin:
		return w.Login(n.Subject)
	case events.TopicUnusable:
		return w.F("%s could not be used: %s", "%s を使えませんでした: %s", n.Subject, n.Detail)
	case events.TopicRefused:
		return w.F(`The agent of "%s" was refused %s.`, "「%s」のエージェントは %s を拒否されました。", n.Subject, n.Detail)
	case events.TopicBudget:
		return w.F("The night reached budget.night_usd (%s).", "budget.night_usd（%s）に達しました。", n.Detail)
	case events.TopicLimit:
		return w.F("%s reached a usage limit that lasts until %s.", "%s が利用上限に達しました（%s まで）。", n.Subject, dayAndTime(n.At))
	case events.TopicWaited:
		return w.F("The run paused for the usage limit of %s, due to end at %s.", "%s の利用上限のため、解除予定の %s まで待機に入りました。", n.Subject, dayAndTime(n.At))
	}
	return ""
}

// Login says that an agent's login failed, and how to fix it.
func (w Words) Login(agent string) string {
	switch agent {
	case "claude":
		return w.F("claude is not logged in. Run `claude` and then /login, or check its API key.", "claude にログインできていません。`claude` を起動して /login を実行するか、API キーを確認してください。")
	case "codex":
		return w.F("codex is not logged in. Run `codex login`, or check its API key.", "codex にログインできていません。`codex login` を実行するか、API キーを確認してください。")
	case "gemini-cli":
		return w.F("gemini-cli is not logged in. Run `gemini` and then /auth, or put GEMINI_API_KEY in secrets.env.", "gemini-cli にログインできていません。`gemini` を起動して /auth を実行するか、secrets.env に GEMINI_API_KEY を書いてください。")
	case "gemini", "deepseek", "groq":
		return w.F("%s rejected the API key. Check agents.%[1]s.key, or %s_API_KEY in secrets.env.", "%s にキーを拒否されました。agents.%[1]s.key か、secrets.env の %s_API_KEY を確認してください。", agent, strings.ToUpper(agent))
	}
	return w.F("%s is not logged in. Start it by hand and log in, or check its key.", "%s にログインできていません。手動で起動してログインするか、キーを確認してください。", agent)
}

func (w Words) spent(s events.Spent) []string {
	lines := w.cost(s)
	if s.EstimatedUSD > 0 {
		lines = append(lines, w.F("budget.night_usd also counts an estimate of %s, for attempts that did not report their cost.",
			"費用を報告しなかった試行の分として、推定 %s を budget.night_usd に算入しています。", Dollars(s.EstimatedUSD)))
	}
	return lines
}

func (w Words) cost(s events.Spent) []string {
	elapsed := w.Duration(milliseconds(s.ElapsedMS))
	cost := Dollars(s.CostUSD)
	if s.CostUSD == 0 {
		cost = w.F("not reported", "報告なし")
	} else if s.Unpriced > 0 {
		cost = w.F("at least %s (%s reported no cost)", "%s 以上、金額不明 %s", cost, w.Count(s.Unpriced, "attempt"))
	}
	switch {
	case s.CostUSD > 0 || s.InputTokens+s.OutputTokens > 0:
		return []string{w.F("Cost: %s, %d tokens in, %d out, %s of agent time", "費用: %s（入力 %d / 出力 %d トークン、稼働 %s）",
			cost, s.InputTokens, s.OutputTokens, elapsed)}
	case s.ElapsedMS >= 1000:
		return []string{w.F("Cost: not reported, %s of agent time", "費用: 報告なし（稼働 %s）", elapsed)}
	}
	return nil
}

// Dollars shows cents, and more digits for less than one.
func Dollars(usd float64) string {
	if usd > 0 && usd < 0.01 {
		return fmt.Sprintf("$%.4f", usd)
	}
	return fmt.Sprintf("$%.2f", usd)
}
