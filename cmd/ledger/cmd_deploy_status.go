package main

import (
	"context"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/deploy"
	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/view/term"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/notifier/wording"
	"nightledger.example/ledger/projectors/verdict"
)

// deployment is what `deploy status --json` prints.
type deployment struct {
	Installed bool           `json:"installed"`
	Scheduler string         `json:"scheduler"`
	Entries   []events.Entry `json:"entries"`
	Problems  []string       `json:"problems"`
	SelfTest  []step         `json:"self_test,omitempty"`
}

// step is a step of the self-test.
type step struct {
	Step  string `json:"step"`
	Error string `json:"error"`
}

func (c *cli) deployStatusCommand(options *deploy.Options) *cobra.Command {
	var selfTest, asJSON bool
	cmd := &cobra.Command{
		Use:     "status",
		Short:   "Compare the entries with what was installed",
		Long:    "Compare the entries with what was installed. Exits 1 if one needs a look, or the self-test fails.",
		Example: "  ledger deploy status --self-test",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return c.deployStatus(cmd.Context(), *options, selfTest, asJSON)
		},
	}
	cmd.Flags().BoolVar(&selfTest, "self-test", false, "also register, fire, read and remove a scratch entry; cron takes a minute")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func (c *cli) deployStatus(ctx context.Context, options deploy.Options, selfTest, asJSON bool) error {
	w := c.open()
	say, out := words(w), c.out
	d, is, err := installed(ctx, w, options)
	if err != nil {
		return err
	}
	if asJSON {
		out = c.errOut
	}
	s := deployment{Scheduler: d.Scheduler, Entries: []events.Entry{}, Problems: []string{}}
	if _, err := deploy.Load(w.Home); err != nil {
		s.Problems = append(s.Problems, err.Error())
	} else if is {
		s = readDeployment(ctx, w, d)
	}
	if !asJSON {
		out.Print(s.lines(w, d)...)
	}
	failed := len(s.Problems) > 0
	if selfTest {
		ctx, stop := untilStopped(ctx)
		defer stop()
		out.Print("", say.F("Self-test of %s, with a scratch entry:", "%s のセルフテスト（一時的なタスクを使います）:", d.Scheduler))
		steps := map[string]string{
			deploy.StepRegister: say.F("register it", "登録"), deploy.StepCompare: say.F("read it back unchanged", "登録内容の照合"),
			deploy.StepFire: say.F("fire it through its wrapper", "ラッパー経由の起動"), deploy.StepRead: say.F("read its run", "実行記録の読み取り"),
			deploy.StepRemove: say.F("remove it", "削除"),
		}
		d.SelfTest(ctx, w, func(name string, err error) {
			done, result := step{Step: name}, check{Level: checkOK, Detail: steps[name]}
			if err != nil {
				done.Error, result = err.Error(), check{Level: checkProblem, Detail: steps[name] + ": " + err.Error()}
			}
			s.SelfTest = append(s.SelfTest, done)
			out.Print(result.line(out))
		})
		if slices.ContainsFunc(s.SelfTest, func(done step) bool { return done.Error != "" }) {
			failed = true
			out.Print("", say.F("A night may fail in the same way. Mend that, and test again. Linux has a second scheduler: see --scheduler.", "夜間も同じ理由で失敗するおそれがあります。原因を取り除いてから、もう一度お試しください。Linux では --scheduler で別のものも選べます。"))
		}
	}
	if asJSON {
		err = writeJSON(c.out, s)
	}
	if failed {
		return exitCode(1)
	}
	return err
}

func readDeployment(ctx context.Context, w *workspace.Workspace, d *deploy.Description) deployment {
	found := d.Inspect(ctx, w, w.Config.Nights().Started(w.Now()))
	s := deployment{Installed: true, Scheduler: d.Scheduler, Entries: found.Entries, Problems: []string{}}
	for _, note := range verdict.Upkeep(found) {
		s.Problems = append(s.Problems, text.Line(words(w).Note(note)))
	}
	return s
}

func (s deployment) lines(w *workspace.Workspace, d *deploy.Description) (lines []string) {
	say := words(w)
	if !s.Installed && len(s.Problems) == 0 {
		return []string{say.F("Nothing is installed. `ledger deploy install` would use %s.", "未登録です。`ledger deploy install` で %s に登録できます。", s.Scheduler)}
	}
	var rows [][]string
	for _, e := range s.Entries {
		last := say.F("not fired yet", "未発火")
		if e.LastRun != nil {
			last = say.F("last fired %s", "最終発火 %s", e.LastRun.Format(time.DateTime[:16]))
		}
		if e.LastResult != nil && *e.LastResult != 0 {
			last += ": " + say.Result(s.Scheduler, *e.LastResult)
		}
		rows = append(rows, []string{"  " + e.Name, d.When(e.Job), say.Standing(e.Standing), last})
	}
	if s.Installed {
		lines = append([]string{say.F("Entries in %s, for %s:", "%s のタスク（%s）:", s.Scheduler, text.Line(d.Binary))}, term.Table(rows)...)
	}
	for _, problem := range s.Problems {
		lines = append(lines, "! "+problem)
	}
	if s.Installed && d.Outdated() {
		lines = append(lines, outdatedNote(say))
	}
	return lines
}

func outdatedNote(say wording.Words) string {
	return say.F("An older version of ledger registered the entries. They work, and `ledger deploy install` updates them.",
		"タスクは古いバージョンの ledger が登録したものです。このままでも動きます。`ledger deploy install` で更新できます。")
}
