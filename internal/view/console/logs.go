package console

import (
	"cmp"
	"slices"
	"strings"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/excerpt"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/transcript"
	"nightledger.example/ledger/internal/view/term"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/notifier/wording"
)

// Streams prints streams as they are kept, each below its name.
func Streams(out *term.Out, streams []workspace.Stream) {
	for _, stream := range streams {
		out.Print(out.Paint(term.Dim, "── "+stream.Name+" ──"), stream.Text)
	}
}

// Raw prints every stream of some rounds.
func Raw(out *term.Out, say wording.Words, rounds []app.Round) {
	for _, round := range rounds {
		if len(rounds) > 1 {
			transcriptView{out, say, round}.title()
		}
		Streams(out, round.Streams)
	}
}

// Transcript prints the rounds of an item for a person: what was said, the tool calls, the errors and the checks.
func Transcript(out *term.Out, say wording.Words, rounds []app.Round) {
	for _, round := range rounds {
		v := transcriptView{out, say, round}
		v.title()
		v.plain("setup.stdout", "setup.stderr")
		v.checks(events.StageBaseline, events.StageOwnBefore)
		said := ""
		for _, entry := range round.Transcript() {
			v.entry(entry)
			if entry.Kind == transcript.Said {
				said = entry.Text
			}
		}
		v.plain("stderr")
		v.checks(events.StageOwn, events.StageNight, events.StageRestored)
		v.ending(said)
	}
}

type transcriptView struct {
	out *term.Out
	say wording.Words
	app.Round
}

func (v transcriptView) stream(name string) string {
	if at := slices.IndexFunc(v.Streams, func(s workspace.Stream) bool { return s.Name == name }); at >= 0 {
		return v.Streams[at].Text
	}
	return ""
}

func (v transcriptView) title() {
	v.out.Print(v.out.Paint(term.Bold, "══ "+text.Line(v.say.Attempt(v.Spawn.Agent, v.Spawn.Source, v.Spawn.Round))+" ══"))
}

func (v transcriptView) heading(style term.Style, title string) {
	v.out.Print(v.out.Paint(style, "── "+text.Line(title)+" ──"))
}

func (v transcriptView) plain(names ...string) {
	for _, name := range names {
		if content := v.stream(name); content != "" {
			v.heading(term.Dim, name)
			v.out.Print(content)
		}
	}
}

// A tool's result is shown by its first lines, and an error by its first and last.
const (
	resultLines = 3
	errorLines  = 12
)

func (v transcriptView) entry(e transcript.Entry) {
	indent := ""
	if e.Nested {
		indent = "    "
	}
	lines := strings.Split(text.Plain(e.Text), "\n")
	more := func(n int) string { return v.say.F("… %d more lines", "…ほか%d行", n) }
	style, first, rest := term.Plain, "", ""
	switch e.Kind {
	case transcript.Said:
	case transcript.Call:
		style, first = term.Green, "> "+text.Line(e.Tool)+"  "
		lines = []string{text.Head(text.Line(e.Text), 300)}
	case transcript.Result:
		style, first, rest = term.Dim, "    ", "    "
		if len(lines) > resultLines+1 {
			lines = append(lines[:resultLines], more(len(lines)-resultLines))
		}
	case transcript.Error:
		style, first, rest = term.Red, "  ! ", "    "
		if len(lines) > errorLines+1 {
			lines = slices.Replace(lines, errorLines/2, len(lines)-errorLines/2, more(len(lines)-errorLines))
		}
	}
	for _, line := range lines {
		if e.Kind == transcript.Result {
			line = text.Fit(line, max(20, v.out.Columns()-len(indent+first)-1))
		}
		v.out.Print(indent + v.out.Paint(style, strings.TrimRight(first+line, " ")))
		first = rest
	}
}

func (v transcriptView) checks(stages ...events.CheckStage) {
	for _, check := range v.Checks {
		if !slices.Contains(stages, check.Stage) {
			continue
		}
		title := v.say.Stage(check.Stage) + ": " + check.Command
		if check.Result == events.CheckPassed {
			v.heading(term.Green, v.say.F("%s (passed)", "%s（合格）", title))
			continue
		}
		v.heading(term.Red, v.say.F("%s (failed)", "%s（不合格）", title))
		name := workspace.CheckOutputs[check.Stage]
		output := excerpt.Output{v.stream(name + ".stdout"), v.stream(name + ".stderr")}
		shown := output.Passage(8000)
		if check.Stage == events.StageBaseline || check.Stage == events.StageOwnBefore {
			shown = output.Quote(400)
		}
		v.out.Print(text.Plain(cmp.Or(shown, check.Detail)))
	}
}

// ending prints the status, and what the transcript has not shown yet. said is the agent's last text.
func (v transcriptView) ending(said string) {
	exit := v.Exit
	if exit == nil {
		v.heading(term.Dim, v.say.F("it has not ended", "終了の記録はありません"))
		return
	}
	v.heading(statusStyle(exit.Status), v.say.Exit(*exit))
	if summary := cmp.Or(v.stream("answer"), exit.Summary); !strings.HasSuffix(said, summary) && !strings.HasSuffix(v.stream("stdout"), summary) {
		v.out.Print(text.Plain(summary))
	}
	if exit.Detail != "" && exit.Reason != events.ReasonCheck {
		v.out.Print(text.Plain(exit.Detail))
	}
	if exit.Question != "" {
		v.out.Print("❓ " + text.Plain(exit.Question))
	}
	if exit.Flags != "" {
		v.out.Print("🚩 " + wording.Flags(exit.Flags))
	}
}
