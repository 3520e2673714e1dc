// Command ledger runs AI coding agents overnight, records each step, and tells you
// how the night went.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/proc"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/view/help"
	"nightledger.example/ledger/internal/view/term"
)

func main() { os.Exit(execute()) }

// exitCode ends a command that has already printed its result.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprintf("exit %d", int(c)) }

// execute is the one place where errors become exit codes.
func execute() int {
	c := &cli{out: term.New(os.Stdout), errOut: term.New(os.Stderr)}
	cmd, err := c.commandLine().ExecuteC()
	if err == nil {
		err = help.UnknownCommand(cmd) // Cobra would treat it as a request for help.
	}
	proc.Untrack()
	if c.workspace != nil {
		c.workspace.Close()
	}
	if code, ok := errors.AsType[exitCode](err); ok || err == nil {
		return int(code)
	}
	lang := c.lang()
	c.warn(lang.Error(err))
	if _, ok := errors.AsType[*config.Error](err); ok {
		return 2
	}
	if _, ok := errors.AsType[app.UsageError](err); ok || !c.parsed {
		c.errOut.Print(lang.F("See `%s --help`.", "`%s --help` を参照してください。", cmd.CommandPath()))
		return 2
	}
	return 1
}

// commandLine returns the root command, with the help, the error messages and the completions
// that all commands share.
func (c *cli) commandLine() *cobra.Command {
	root := c.root()
	root.Use = text.Command()
	root.Version = thisBuild().String()
	root.Flags().Bool("version", false, "")
	findHome := root.PersistentPreRunE
	root.PersistentPreRunE = func(cmd *cobra.Command, args []string) error {
		err := findHome(cmd, args)
		if err == nil {
			proc.Track(c.home)
		}
		return err
	}
	c.addHelp(root)
	help.ExplainUsageErrors(root)
	if len(os.Args) > 1 && strings.HasPrefix(os.Args[1], cobra.ShellCompRequestCmd) {
		addCompletions(root)
	}
	return root
}

// untilStopped returns a context that ends at a stop signal. After this call, a closed pipe
// causes an error instead of ending the process.
func untilStopped(ctx context.Context) (context.Context, context.CancelFunc) {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	stops := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // nohup
		stops = append(stops, syscall.SIGHUP)
	}
	return signal.NotifyContext(ctx, stops...)
}
