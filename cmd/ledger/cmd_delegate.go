package main

import (
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/view/term"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/producers/delegate"
)

// codeDeferred is EX_TEMPFAIL: try again later.
const codeDeferred = 75

// maxInputIdle is how long a delegation with a PROMPT waits for the next piece of piped input.
const maxInputIdle = 3 * time.Second

type delegateFlags struct {
	delegate.Request
	files                                    []string
	dry, budget, instructions, json, noStdin bool
}

func (c *cli) delegateCommand() *cobra.Command {
	var flags delegateFlags
	cmd := &cobra.Command{
		Use: "delegate [PROMPT]",
		RunE: func(cmd *cobra.Command, args []string) error {
			if flags.budget {
				return c.budget(cmd.Context(), flags.json)
			}
			if flags.instructions {
				return c.printInstructions("delegation")
			}
			for _, name := range []string{"agent", "kind"} {
				if flag := cmd.Flags().Lookup(name); flag.Changed && flag.Value.String() == "" {
					return app.Usage(text.F("--%s is empty; give it a name, or leave it out", "--%s が空です。名前を指定するか、このオプションを取り除いてください", name))
				}
			}
			return c.delegate(cmd.Context(), flags, args)
		},
	}
	origin := events.OriginInteractive
	if os.Getenv("LEDGER_RUN") != "" {
		origin = events.OriginUnattended
	}
	set := cmd.Flags()
	set.StringVar((*string)(&flags.Kind), "kind", "", "")
	set.StringVar(&flags.Agent, "agent", "", "")
	set.StringArrayVar(&flags.files, "file", nil, "")
	set.BoolVar(&flags.noStdin, "no-stdin", false, "")
	set.StringVar((*string)(&flags.Origin), "origin", string(origin), "")
	set.IntVar(&flags.Retries, "retries", delegate.Retries, "")
	set.Func("timeout", "", func(typed string) (err error) {
		flags.Timeout, err = config.ParseDuration(typed)
		return err
	})
	set.BoolVar(&flags.dry, "dry-run", false, "")
	set.BoolVar(&flags.budget, "budget", false, "")
	set.BoolVar(&flags.instructions, "instructions", false, "")
	set.BoolVar(&flags.json, "json", false, "")
	set.SortFlags = false
	return cmd
}

func (c *cli) delegate(ctx context.Context, flags delegateFlags, args []string) error {
	w, err := c.openStrictly()
	if err != nil {
		return err
	}
	if err := c.readDelegation(w, &flags, args); err != nil {
		return app.Usage(err)
	}
	flags.Dir, err = currentFolder()
	if err != nil {
		return err
	}
	observe := c.delegationObserver(w)
	if flags.dry {
		return c.printChoice(w, app.ChooseAgent(ctx, w, flags.Request, observe), flags.json)
	}
	ctx, stop := untilStopped(ctx)
	defer stop()
	result := app.Delegate(ctx, w, flags.Request, observe)
	if flags.json {
		err = c.printJSON(result)
	} else if result.Summary != "" {
		c.out.Print(text.Plain(result.Summary))
	}
	switch result.Status {
	case events.StatusSuccess, events.StatusIncomplete:
		return err
	case events.StatusDeferred:
		return exitCode(codeDeferred)
	default:
		return exitCode(1)
	}
}

// readDelegation reads the prompt, the files and whatever is piped in beside them.
func (c *cli) readDelegation(w *workspace.Workspace, flags *delegateFlags, args []string) error {
	if len(args) == 0 && !term.Interactive(os.Stdin) && !flags.noStdin || len(args) == 1 && args[0] == "-" {
		return flags.Read(w.Config, os.Stdin, flags.files)
	}
	if err := flags.Read(w.Config, strings.NewReader(strings.Join(args, " ")), flags.files); err != nil {
		return err
	}
	if flags.noStdin || !term.HasInput(os.Stdin) || slices.Contains(flags.files, "-") || slices.Contains(flags.files, "/dev/stdin") {
		return nil
	}
	ended, err := flags.AttachInput(os.Stdin, maxInputIdle)
	if err == nil && !ended {
		c.warn(words(w).F("standard input was silent for %s, so the rest is not read; add --file - to wait for its end, or --no-stdin not to wait",
			"標準入力が%s途絶えたため、以降は読みません。最後まで待つには --file - を、待たないなら --no-stdin を付けてください", words(w).Duration(maxInputIdle)))
	}
	return err
}

// delegationObserver reports each step on standard error, which leaves standard output
// to the answer.
func (c *cli) delegationObserver(w *workspace.Workspace) app.Observer {
	say := words(w)
	return c.observer(w, func(e events.Event) {
		switch data := e.Data.(type) {
		case events.Spawn:
			c.warn(string(data.Kind) + " → " + data.Agent)
		case events.Exit:
			detail := data.Detail
			data.Summary, data.Detail = "", ""
			c.warn(strings.TrimSuffix(say.Event(events.Event{Data: data})+" — "+text.Line(detail), " — "))
			if data.Reason == events.ReasonAuth {
				c.warn(say.Login(data.Agent))
			} else if data.Resume != "" {
				c.warn(say.F("to resume: %s", "再開するには: %s", data.Resume))
			}
		case events.Deferred:
			c.warn(data.Agent + ": " + say.Event(e))
		case events.Progress:
			c.warn(say.Event(e))
		}
	})
}

func (c *cli) printChoice(w *workspace.Workspace, choice delegate.Choice, asJSON bool) error {
	if asJSON {
		return c.printJSON(choice)
	}
	say := words(w)
	to := choice.Agent
	if choice.Detail != "" {
		to = say.F("nobody: %s", "担当なし: %s", choice.Detail)
	} else if to == "" {
		to = say.Event(events.Event{Data: events.Deferred{Reason: choice.Reason, Until: choice.Until}})
	}
	c.out.Print(text.Line(string(choice.Kind) + " → " + to))
	return nil
}
