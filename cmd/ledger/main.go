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

	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/proc"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/view/term"
)

func main() { os.Exit(execute()) }

// exitCode ends a command that has already said what there is to say.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprintf("exit %d", int(c)) }

// usageError is a bad flag or argument.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// execute is the one place where errors become exit codes.
func execute() int {
	c := &cli{out: term.New(os.Stdout), errOut: term.New(os.Stderr)}
	cmd, err := c.commandLine().ExecuteC()
	if err == nil {
		err = unknownCommand(cmd) // Cobra would take it for a call for help.
	}
	proc.Untrack()
	if c.workspace != nil {
		c.workspace.Close()
	}
	if code, ok := errors.AsType[exitCode](err); ok || err == nil {
		return int(code)
	}
	c.warn(err.Error())
	if _, ok := errors.AsType[*config.Error](err); ok {
		return 2
	}
	if _, ok := errors.AsType[usageError](err); ok || !c.parsed {
		c.errOut.Print(fmt.Sprintf("See `%s --help`.", cmd.CommandPath()))
		return 2
	}
	return 1
}

// commandLine gives the commands what they have in common: their help, their errors and
// their completions.
func (c *cli) commandLine() *cobra.Command {
	root := c.root()
	root.Use, root.Version = text.Command(), thisBuild().String()
	root.Flags().Bool("version", false, "print the version")
	findHome := root.PersistentPreRunE
	root.PersistentPreRunE = func(cmd *cobra.Command, args []string) error {
		err := findHome(cmd, args)
		if err == nil {
			proc.Track(c.home)
		}
		return err
	}
	c.addHelp(root)
	explainMistakes(root)
	if len(os.Args) > 1 && strings.HasPrefix(os.Args[1], cobra.ShellCompRequestCmd) {
		addCompletions(root)
	}
	return root
}

// warn respells only what is quoted as a command, since a message may hold anyone's words.
func (c *cli) warn(message string) {
	name := text.Command()
	c.errOut.Print(name + ": " + text.Plain(strings.ReplaceAll(message, "`ledger ", "`"+name+" ")))
}

// untilStopped returns a context that ends when the process is told to stop. After
// it, a closed pipe is an error and no longer the end of the process.
func untilStopped(ctx context.Context) (context.Context, context.CancelFunc) {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	stops := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // nohup
		stops = append(stops, syscall.SIGHUP)
	}
	return signal.NotifyContext(ctx, stops...)
}
