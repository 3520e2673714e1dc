package desktop

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"

	"nightledger.example/ledger/notifier/internal/program"
)

// powerShell is Windows PowerShell. PowerShell 7 cannot load the toast's types.
func powerShell() string {
	system, _ := windows.GetSystemDirectory()
	return filepath.Join(system, "WindowsPowerShell", "v1.0", "powershell.exe")
}

// find checks the session: services and SSH logins are in session 0, which has no screen.
func find(context.Context) error {
	var session uint32
	err := windows.ProcessIdToSessionId(windows.GetCurrentProcessId(), &session)
	if err != nil || session == 0 {
		return errNoDesktop
	}
	if _, err := os.Stat(powerShell()); err != nil {
		return errors.New("a toast needs Windows PowerShell, which is not installed")
	}
	return nil
}

// show opens no console window, as package proc gives no child one.
func show(ctx context.Context, note Note, run program.Runner, env []string) error {
	return run.Run(ctx, toast(powerShell(), note, env))
}
