package main

import (
	"errors"
	"io"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/clock"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/view/help"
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

// root builds the commands. Package help has their texts, and describes their flags.
func (c *cli) root() *cobra.Command {
	var homeFlag string
	root := &cobra.Command{
		Use:           "ledger",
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
	root.PersistentFlags().StringVar(&homeFlag, "home", "", "")
	cobra.EnableCommandSorting = false
	group := func(id string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: id})
		for _, cmd := range commands {
			cmd.GroupID = id
			root.AddCommand(cmd)
		}
	}
	group(help.SetUp, c.demoCommand(), c.initCommand(), c.deployCommand(), c.rehearseCommand(), c.scheduleCommand(), c.mcpCommand(), c.completionCommand(), c.manCommand(), c.versionCommand())
	group(help.Evening, c.addItemCommand(), c.dropCommand(), c.planCommand(), c.doctorCommand(), c.delegateCommand(), c.budgetCommand(), c.stopCommand(), c.resumeCommand())
	group(help.Night, c.runCommand(), c.dispatchCommand(), c.execCommand(), c.emitCommand(), c.statusCommand(), c.tailCommand(), c.skipCommand())
	group(help.Morning, c.verifyCommand(), c.reviewCommand(), c.diffCommand(), c.acceptCommand(), c.rejectCommand(), c.answerCommand(), c.logsCommand(), c.reportCommand(), c.webCommand())
	group(help.Audit, c.replayCommand(), c.statsCommand(), c.hostsCommand(), c.exportCommand(), c.importCommand(), c.auditCommand(), c.projectCommand())
	root.AddCommand(c.batchCommand(), c.renewCommand(), standInCommand())
	return root
}

// lang returns the user's language. It does not open the home, and works after any mistake in
// the command line or the settings.
func (c *cli) lang() text.Lang {
	if c.workspace != nil {
		return c.workspace.Config.Lang
	}
	if c.home != "" {
		return config.Language(c.home)
	}
	// The parser stops at the first mistake, which may come before --home.
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.ParseErrorsAllowlist.UnknownFlags = true
	flags.SetOutput(io.Discard)
	flags.BoolP("help", "h", false, "")
	typed := flags.String("home", "", "")
	_ = flags.Parse(os.Args[1:])
	dir, _ := home.Find(*typed, os.Getenv)
	return config.Language(dir)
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
