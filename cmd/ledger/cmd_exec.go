package main

import (
	"context"
	"os"
	"time"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/view/term"
	"nightledger.example/ledger/producers/job"
)

// codeTimeout is the code of timeout(1).
const codeTimeout = 124

func (c *cli) execCommand() *cobra.Command {
	j := job.Job{Timeout: 12 * time.Hour, Backoff: 30 * time.Second, Stdout: os.Stdout, Stderr: os.Stderr}
	var forget bool
	cmd := &cobra.Command{
		Use: "exec --id ID [flags] -- COMMAND…",
		RunE: func(cmd *cobra.Command, args []string) error {
			j.Argv = args
			switch {
			case !events.ValidName(j.ID):
				return app.Usage(text.F(`--id: %q is not a plain name; give the job one of up to 64 letters, digits, "-" and "_"`,
					`--id: %q は名前に使えません。英数字、"-"、"_" の64文字以内でジョブの名前を付けてください`, text.Head(j.ID, 40)))
			case forget && len(args) == 0:
				return c.forget(cmd.Context(), j.ID)
			case forget || len(args) == 0:
				return app.Usage(text.F("give a command after --, or else --forget", "-- の後にコマンドを書くか、--forget だけを指定してください"))
			case j.Retries < 0 || j.Retries > 100:
				return app.Usage(text.F("--retries: write a number from 0 to 100", "--retries: 0 から 100 の数を書いてください"))
			}
			return c.exec(cmd.Context(), j)
		},
	}
	set := cmd.Flags()
	duration := func(name string, into *time.Duration) {
		set.Func(name, "", func(typed string) (err error) {
			*into, err = config.ParseDuration(typed)
			if name == "backoff" && (typed == "0" || typed == "0s") {
				return nil
			}
			return err
		})
	}
	set.StringVar(&j.ID, "id", "", "")
	duration("timeout", &j.Timeout)
	set.IntVar(&j.Retries, "retries", 0, "")
	duration("backoff", &j.Backoff)
	set.BoolVar(&j.OncePerDay, "once-per-day", false, "")
	set.StringVar(&j.DoneFile, "done-file", "", "")
	duration("every", &j.Every)
	set.BoolVar(&forget, "forget", false, "")
	set.SetInterspersed(false)
	set.SortFlags = false
	return cmd
}

func (c *cli) exec(ctx context.Context, j job.Job) (err error) {
	ctx, stop := untilStopped(ctx)
	defer stop()
	// Broken settings cause only a warning, so the job still runs.
	w := c.open()
	j.Dir, err = currentFolder()
	if err != nil {
		return err
	}
	if !term.Interactive(os.Stdin) {
		j.Stdin = os.Stdin
	}
	say := words(w)
	observe := c.observer(w, func(e events.Event) {
		switch data := e.Data.(type) {
		case events.Trigger:
			if data.Skipped != "" {
				c.warn(say.Event(e))
			}
		case events.Exit:
			// The job has printed its own errors already.
			if data.Status != events.StatusSuccess && data.Status != events.StatusIncomplete && data.Reason != events.ReasonError {
				c.warn(j.ID + ": " + say.Event(e))
			}
		}
	})
	exit := app.Exec(ctx, w, j, observe)
	switch {
	case exit == nil, exit.Status == events.StatusSuccess, exit.Status == events.StatusIncomplete:
		return nil
	case exit.Status == events.StatusTimeout:
		return exitCode(codeTimeout)
	default:
		return exitCode(max(1, exit.Code))
	}
}

func currentFolder() (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", app.Usage(text.F("the current folder cannot be used (%v); change to one that exists",
			"現在のフォルダを使えません（%v）。存在するフォルダに移動してください", err))
	}
	return dir, nil
}

func (c *cli) forget(ctx context.Context, id string) error {
	message, err := app.ForgetJob(ctx, c.open(), id)
	if err != nil {
		return err
	}
	c.warn(message)
	return nil
}
