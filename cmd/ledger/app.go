package main

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/clock"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/view/term"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/notifier/wording"
)

// app is what the commands share.
type cli struct {
	out, errOut *term.Out
	// parsed is set once the command line has been accepted, and with it these two.
	parsed bool
	home   home.Dir
	clock  clock.Clock

	workspace *workspace.Workspace
}

func (c *cli) root() *cobra.Command {
	var homeFlag string
	root := &cobra.Command{
		Use:   "ledger",
		Short: "Run coding agents overnight, record each step, and hear how it went",
		Long:  "Nightledger runs coding agents overnight, records each step, and tells you how it went.",
		Example: "  ledger demo          # watch three nights; no agent needed\n" +
			"  ledger init          # write the settings and a TODO file\n" +
			"  ledger run --max 1   # try one item now",
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(*cobra.Command, []string) (err error) {
			if c.home, err = home.Find(homeFlag, os.Getenv); err != nil {
				return err
			}
			c.clock, err = clock.FromEnv(os.Getenv)
			c.parsed = err == nil
			return err
		},
	}
	root.PersistentFlags().StringVar(&homeFlag, "home", "", "the home `folder` (default $LEDGER_HOME, else ~/.nightledger)")
	cobra.EnableCommandSorting = false
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title})
		for _, cmd := range commands {
			cmd.GroupID = title
			root.AddCommand(cmd)
		}
	}
	group("Get started:", c.demoCommand(), c.initCommand())
	group("Run a night:", c.planCommand(), c.runCommand(), c.stopCommand(), c.resumeCommand(), c.emitCommand())
	group("Make it nightly:", c.deployCommand(), c.doctorCommand(), c.rehearseCommand())
	group("Run recurring tasks:", c.scheduleCommand(), c.dispatchCommand())
	group("Hand work over:", c.delegateCommand(), c.budgetCommand(), c.execCommand())
	group("See how it went:", c.verifyCommand(), c.statusCommand(), c.statsCommand(), c.logsCommand(), c.tailCommand(), c.replayCommand(), c.reportCommand(), c.webCommand(), c.hostsCommand())
	group("Look after the log:", c.exportCommand(), c.importCommand(), c.auditCommand(), c.projectCommand())
	group("About this program:", c.versionCommand(), c.completionCommand(), c.manCommand())
	root.AddCommand(c.batchCommand(), c.renewCommand(), standInCommand())
	return root
}

// openQuietly opens the home, whatever state its settings are in.
func (c *cli) openQuietly() *workspace.Workspace {
	if c.workspace == nil {
		c.workspace = workspace.Open(c.home, c.clock)
	}
	return c.workspace
}

// open is for the commands that must work on the morning after the settings broke.
func (c *cli) open() *workspace.Workspace {
	w := c.openQuietly()
	if w.Broken != nil {
		c.warn(w.Broken.Error())
	}
	return w
}

// usable opens the home for a command that starts agents. It may lack the channels' variables,
// as a child of ledger does.
func (c *cli) usable() (*workspace.Workspace, error) {
	w := c.openQuietly()
	if broken, ok := errors.AsType[*config.Error](w.Broken); ok && !broken.OnlyChannels {
		return w, broken
	}
	return w, nil
}

// aside returns the observer of a command that has no verdict to tell of the log's trouble.
func (c *cli) aside(w *workspace.Workspace, show func(events.Event)) func(events.Event, error) {
	unrecorded := false
	return func(e events.Event, err error) {
		if err != nil && !unrecorded {
			unrecorded = true
			c.warn(words(w).Loss(events.Loss{Detail: err.Error(), Unwritten: true}))
		}
		if show(e); e.Data.Type() == events.TypeBoot || e.Data.Type() == events.TypeCutOff {
			c.warn(words(w).Event(e))
		}
	}
}

// hurry is for a command that reads a night or two and exits. Most of its short life
// goes to loading the store's index, and collecting garbage meanwhile is wasted work.
func hurry() {
	debug.SetMemoryLimit(256 << 20)
	debug.SetGCPercent(-1)
}

func words(w *workspace.Workspace) wording.Words { return wording.In(w.Config.Lang) }

// nightArg checks a night that the user typed.
func nightArg(w *workspace.Workspace, typed string) (string, error) {
	if typed == "" {
		return "", nil
	}
	night, err := w.Config.Nights().Named(typed)
	if err != nil {
		return "", usageError{err}
	}
	return night.Name, nil
}

func writeJSON(out io.Writer, value any) error {
	enc := json.NewEncoder(out)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "  ")
	return enc.Encode(value)
}
