package app

import (
	"context"
	"errors"
	"fmt"
	"os"

	"nightledger.example/ledger/deploy"
	"nightledger.example/ledger/internal/clock"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/demo"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/proc"
	"nightledger.example/ledger/internal/sys/disk"
)

// Demo is a scratch home with a small project, in which to show the program.
type Demo struct {
	demo.Stage
	clock clock.Clock
}

// NewDemo makes the home and the project's repository.
func NewDemo(ctx context.Context, c clock.Clock) (Demo, error) {
	// Otherwise git's processes would be recorded in the user's home.
	proc.Untrack()
	scratch, err := scratchHome("demo")
	if err != nil {
		return Demo{}, err
	}
	dir, self := home.Dir(disk.RealPath(scratch)), deploy.Self()
	defaults, _ := config.Load(dir)
	d := Demo{clock: c, Stage: demo.Stage{
		Home: dir, Lang: defaults.Lang, Shop: dir.Resolve("shop"), Program: self,
		StandIn: []string{self, StandInCommand, "--shop"}, Tester: []string{self, StandInCommand, "--test"},
	}}
	if err := d.MakeShop(ctx); err != nil {
		d.Remove()
		return Demo{}, d.failure(ctx, err)
	}
	return d, nil
}

// Remove deletes the home and the project.
func (d Demo) Remove() { _ = os.RemoveAll(string(d.Home)) }

// Keep writes two weeks of nights into the home, one of them real. It removes a home that it cannot fill.
func (d Demo) Keep(ctx context.Context) error {
	err := d.Fill(ctx, d.clock.Now())
	if err != nil {
		d.Remove()
	}
	return d.failure(ctx, err)
}

// failure adds the fix to an error.
func (d Demo) failure(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	// Ctrl-C may end a child a moment before this process hears of it.
	clock.Wait(ctx, d.clock, clock.Poll)
	if ctx.Err() != nil {
		return errors.New(d.Lang.F("the demo was stopped", "デモを中断しました"))
	}
	return errors.New(d.Lang.F("the demo did not finish: %v; try again, or set TMPDIR (on Windows, TMP) to a folder with some space",
		"デモを最後まで実行できませんでした: %v。もう一度試すか、TMPDIR（Windows では TMP）に空きのあるフォルダを設定してください", err))
}

func scratchHome(purpose string) (string, error) {
	dir, err := os.MkdirTemp("", "nightledger-"+purpose+"-")
	if err != nil {
		return "", fmt.Errorf("make a scratch home: %w; set TMPDIR to a folder that you can write", err)
	}
	return dir, nil
}
