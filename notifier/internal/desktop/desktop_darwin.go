package desktop

import (
	"context"
	"os"

	"golang.org/x/sys/unix"

	"nightledger.example/ledger/notifier/internal/program"
)

// find checks the owner of the console, who is the user logged in at the screen.
func find(context.Context) error {
	var console unix.Stat_t
	err := unix.Stat("/dev/console", &console)
	if err != nil || console.Uid == 0 || int(console.Uid) != os.Getuid() {
		return errNoDesktop
	}
	return nil
}

func show(ctx context.Context, note Note, run program.Runner, env []string) error {
	return run.Run(ctx, osascript(note, env))
}
