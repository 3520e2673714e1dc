package console

import (
	"context"
	"strings"

	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/view/term"
	"nightledger.example/ledger/notifier/wording"
)

// demoScreen is an [app.DemoScreen] that fits the terminal's width.
type demoScreen struct {
	say wording.Words
	out *term.Out
}

// PlayDemo shows a demo as it runs, and then says what to try next.
func PlayDemo(ctx context.Context, out *term.Out, demo app.Demo) error {
	s := demoScreen{wording.In(demo.Lang), out}
	if err := demo.Play(ctx, s); err != nil {
		return err
	}
	s.Scene(s.say.F("Your turn", "次はあなたの番です"))
	out.Print(term.Table([][]string{
		{text.Command() + " demo --keep", s.say.F("leaves a demo in which you type the commands", "自分で操作できるデモを残します")},
		{text.Command() + " init", s.say.F("sets up your own repository; run it there", "自分のリポジトリの中で実行し、準備します")},
	})...)
	return nil
}

func (s demoScreen) Scene(title string) {
	s.out.Print("", s.out.Paint(term.Bold, "── "+title+" ──"))
}

func (s demoScreen) Remark(paragraph string) { s.out.Print(wrap(s.out, term.Plain, "", paragraph)...) }

func (s demoScreen) Typed(command ...string) {
	s.out.Print(wrap(s.out, term.Cyan, "$ ", commandLine(command...))...)
}

// Printed indents the rest of a long line under its first word.
func (s demoScreen) Printed(line string) {
	line = text.Plain(line)
	indent := line[:len(line)-len(strings.TrimLeft(line, " "))]
	if text.Width(line) < s.out.Columns() {
		s.out.Print(line)
		return
	}
	lines := wrap(s.out, term.Plain, indent+"  ", line)
	lines[0] = lines[0][len("  "):]
	s.out.Print(lines...)
}

func (s demoScreen) Review(list app.ReviewList) { s.out.Print(Review(s.say, s.out, list)...) }

// commandLine quotes the words that a shell would split, in the way that all shells share.
func commandLine(words ...string) string {
	var line []string
	for _, word := range words {
		if strings.ContainsAny(word, " &()'") {
			word = `"` + word + `"`
		}
		line = append(line, word)
	}
	return strings.Join(line, " ")
}

// KeptDemo renders where a kept demo is, and what to try in it.
func KeptDemo(out *term.Out, demo app.Demo) (lines []string) {
	l, dir := demo.Lang, string(demo.Home)
	paragraph := func(content string) { lines = append(append(lines, wrap(out, term.Plain, "", content)...), "") }
	commands := func(all ...string) {
		for _, command := range all {
			lines = append(lines, "  "+text.Command()+" "+command+" --home "+commandLine(dir))
		}
		lines = append(lines, "")
	}
	paragraph(l.F("This home has two weeks of made-up nights:", "2週間分の架空の夜を入れたホームを作りました。"))
	lines = append(lines, "  "+dir, "")
	paragraph(l.F("No model was called, nothing was spent and nothing is installed. The log and the verdicts are the real ones, drawn from that story. Explore it with:",
		"モデルは呼び出しておらず、費用もスケジューラへの登録もありません。ログと判定は、その筋書きを本物の仕組みに通したものです。次のコマンドで見られます。"))
	commands("status", "replay", "report", "web", "stats", "schedule list")
	if demo.NoGit == nil {
		paragraph(l.F("One night really ran, with a scripted agent, in the git repository shop in that folder. Its work and a question wait for you:",
			"そのうち1晩は、フォルダ内の git リポジトリ shop で、台本どおりに動くエージェントが実際に作業しました。その成果と質問がレビューを待っています。"))
		commands("review", "diff "+l.F("Simplify", "税"), "accept --all", "web --decide")
	} else {
		paragraph(l.F("It has no work to review, as that needs git 2.31 or later, and none was found.", "git 2.31 以降が見つからないため、レビューできる作業はありません。"))
	}
	return append(lines, l.F("Delete the folder when you are done.", "見終わったらフォルダごと削除してください。"))
}
