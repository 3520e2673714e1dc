package page

import (
	"slices"
	"strings"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/notifier/wording"
)

// tone is a night's colour and symbol.
type tone string

// The first three are the levels. toneMixed is the level ok, for a night in which not every item succeeded.
const (
	toneOK           = tone(events.LevelOK)
	toneWarn         = tone(events.LevelWarn)
	toneAlarm        = tone(events.LevelAlarm)
	toneMixed   tone = "mixed"
	toneRunning tone = "running"
	toneNone    tone = "none"
)

// Verdict is a night's verdict in words. For a night that has none, it has no Level and says why.
type Verdict struct {
	wording.Report
	Tone tone
	// Label is the tone in words, and Cause the code. Heading is the headline without its emoji.
	Label, Cause, Heading string
}

// Word turns a night's verdict into text.
func Word(say wording.Words, n app.JudgedNight) *Verdict {
	v := &Verdict{Report: wording.Report{Night: n.Night, Host: n.Host}, Tone: toneNone, Label: say.F("no verdict", "未判定")}
	switch n.State {
	case app.NightToCome:
		v.Heading = say.NotStarted(n.Night)
	case app.NightPreparing:
		v.Tone, v.Label = toneRunning, say.F("preparing", "準備中")
		v.Heading = say.F("Night %s: the run is preparing, and has no plan yet", "夜間バッチ %s は準備中です（計画はまだありません）", n.Night)
	case app.NightUnused:
		v.Heading = say.F("Night %s: no run is on record", "夜間バッチ %s の実行記録はありません", n.Night)
	case app.NightJudged:
		v.Report = say.Report(n.Host, n.Night, n.Verdict)
		v.Evidence = evidence(say, v.Report, n.Verdict)
		v.Heading = heading(say, v.Headline)
		v.Tone, v.Label = toneOf(say, n.Verdict)
		v.Cause = nameOf(say, codeNames, v.Code)
	}
	return v
}

// heading returns a message's headline without its emoji.
func heading(say wording.Words, headline string) string {
	_, heading, _ := strings.Cut(headline, " ")
	// A Japanese message keeps this one word in English, as the first release had it.
	return strings.Replace(heading, "/ timeout", "/ "+say.Status(events.StatusTimeout, ""), 1)
}

func toneOf(say wording.Words, v events.Verdict) (tone, string) {
	c := v.Counts
	switch failed := c.Failure + c.Timeout + c.Empty; {
	case v.Level == events.LevelWarn:
		return toneWarn, say.F("warning", "警告")
	case v.Level != events.LevelOK:
		return toneAlarm, say.F("alarm", "異常")
	case failed > 0:
		return toneMixed, say.F("%d of %d failed", "%[2]d件中%[1]d件が失敗", failed, c.Planned)
	case c.Success < c.Planned:
		return toneMixed, say.F("%d of %d succeeded", "%[2]d件中%[1]d件が成功", c.Success, c.Planned)
	}
	return toneOK, say.F("good", "正常")
}

// evidence returns a message's lines without those for each success and each branch, which a page shows with the item.
func evidence(say wording.Words, full wording.Report, v events.Verdict) (lines []string) {
	v.Items = slices.Clone(v.Items)
	for i := range v.Items {
		v.Items[i].Branch, v.Items[i].Proof = nil, ""
	}
	rest := say.Report(full.Host, full.Night, v).Evidence
	for i, line := range full.Evidence {
		if full.Ranks[i] == wording.RankAlways || slices.Contains(rest, line) {
			lines = append(lines, withoutEmoji(say, line))
		}
	}
	return lines
}

// withoutEmoji replaces the mark that a message's line begins with by text, which every font has.
func withoutEmoji(say wording.Words, line string) string {
	switch mark, rest, _ := strings.Cut(line, " "); mark {
	case "•", "🔧", "❓":
		return rest
	case "🚩":
		flag, cause, _ := strings.Cut(rest, ": ")
		return "⚑ " + nameOf(say, flagNames, events.Flag(flag)) + ": " + cause
	}
	return line
}
