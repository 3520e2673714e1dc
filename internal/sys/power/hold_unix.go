//go:build !windows

package power

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// hold starts a tool that keeps the machine awake while a command runs. The command is
// cat, reading a pipe that only this process can write to, so it ends when we do.
//
// The tool stays in this session, so package proc does not treat it as an orphan. It has its own
// process group, so it survives a Ctrl-C while ledger shuts down.
func hold(tool string, args ...string) (release func(), err error) {
	cat, err := exec.LookPath("cat")
	if err != nil {
		return nil, fmt.Errorf("keep the machine awake: %w", err)
	}
	cmd := exec.CommandContext(context.Background(), tool, append(args, cat)...)
	cmd.Dir = "/"
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	pipe, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("keep the machine awake: %w", err)
	}
	go func() { _ = cmd.Wait() }()
	return func() { _ = pipe.Close() }, nil
}

// readClocks reads a clock that stops during sleep, and one that does not.
func readClocks(awakeID, totalID int32) (uptime, bool) {
	var awake, total unix.Timespec
	if err := errors.Join(unix.ClockGettime(awakeID, &awake), unix.ClockGettime(totalID, &total)); err != nil {
		return uptime{}, false
	}
	return uptime{total: time.Duration(total.Nano()), awake: time.Duration(awake.Nano())}, true
}

func modernStandby() bool { return false }

func readStandby() Standby { return Standby{} }

func wakeTimers() (onPower, onBattery, known bool) { return false, false, false }
