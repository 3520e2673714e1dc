package main

import (
	"errors"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/clock"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/view/term"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/notifier/wording"
)

// cli is what the commands share.
type cli struct {
	out, errOut *term.Out
	// parsed is set once the command line has been accepted. home and clock are valid from then on.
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
			c.home, err = home.Find(homeFlag, os.Getenv)
			if err != nil {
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
	group("Run a night:", c.addItemCommand(), c.dropCommand(), c.planCommand(), c.runCommand(), c.skipCommand(), c.stopCommand(), c.resumeCommand(), c.emitCommand())
	group("Decide in the morning:", c.reviewCommand(), c.diffCommand(), c.acceptCommand(), c.rejectCommand(), c.answerCommand())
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

// open opens the home and warns of broken settings. It is for commands that must work despite them.
func (c *cli) open() *workspace.Workspace {
	w := c.openQuietly()
	if w.Broken != nil {
		c.warn(w.Broken.Error())
	}
	return w
}

// openStrictly opens the home, and refuses broken settings. It accepts missing variables of the
// channels, because a child of ledger does not get them.
func (c *cli) openStrictly() (*workspace.Workspace, error) {
	w := c.openQuietly()
	if broken, ok := errors.AsType[*config.Error](w.Broken); ok && !broken.OnlyChannels {
		return w, broken
	}
	return w, nil
}

// observer returns the observer for a command that has no verdict to report the log's errors in.
// It warns of the first such error, and passes each event to show.
func (c *cli) observer(w *workspace.Workspace, show func(events.Event)) app.Observer {
	unrecorded := false
	return func(e events.Event, err error) {
		if err != nil && !unrecorded {
			unrecorded = true
			c.warn(words(w).Loss(events.Loss{Detail: err.Error(), Unwritten: true}))
		}
		show(e)
		if e.Data.Type() == events.TypeBoot || e.Data.Type() == events.TypeCutOff {
			c.warn(words(w).Event(e))
		}
	}
}

// disableGC turns off the garbage collector, for a command that reads a night or two and exits. Such
// a command spends most of its time loading the store's index, where collecting is wasted work.
func disableGC() {
	debug.SetMemoryLimit(256 << 20)
	debug.SetGCPercent(-1)
}

func words(w *workspace.Workspace) wording.Words { return wording.In(w.Config.Lang) }
