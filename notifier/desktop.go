package notifier

import (
	"context"
	"fmt"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/notifier/internal/desktop"
	"nightledger.example/ledger/notifier/internal/program"
)

const (
	// desktopUnits is more than any desktop shows, and keeps a toast within its 5 KB.
	desktopUnits = 600
	// desktopTimeout allows for PowerShell's start on a machine that has just woken.
	desktopTimeout = 20 * time.Second
)

// DefaultDesktop names the channel that is used when the settings have none. No
// [[notify]] table can have this name.
const DefaultDesktop = "desktop (default)"

// Tests replace these with a fake desktop.
var (
	findDesktop   = desktop.Find
	showOnDesktop = desktop.Show
)

// channels returns the channels that may be owed a verdict. A demo or a rehearsal
// in a scratch home has no default.
func channels(w *workspace.Workspace) []config.Channel {
	if len(w.Config.Notify) > 0 || w.Shifted() {
		return w.Config.Notify
	}
	return []config.Channel{{Name: DefaultDesktop, Kind: config.KindDesktop}}
}

// activeChannels returns the channels, less the default desktop if no desktop is available.
func activeChannels(ctx context.Context, w *workspace.Workspace) []config.Channel {
	all := channels(w)
	if len(all) == 1 && all[0].Name == DefaultDesktop && findDesktop(ctx) != nil {
		return nil
	}
	return all
}

func init() {
	register(config.KindDesktop, func(c channelSettings) sender { return desktopSender{c.w} })
}

// desktopSender shows a notification. The headline is in its body, as a title is cut to one line.
type desktopSender struct{ w *workspace.Workspace }

func (s desktopSender) send(ctx context.Context, m message) error {
	note := desktop.Note{Title: m.title(), Body: m.within(desktopUnits, utf16Count, noEscape), Urgent: m.Level == events.LevelAlarm}
	run := program.Runner{Clock: s.w.Clock, Timeout: desktopTimeout, Masker: s.w.Masker}
	if err := showOnDesktop(ctx, note, run, s.w.Config.Environ()); err != nil {
		return fmt.Errorf("%w; log in and allow notifications, or add a [[notify]] channel of another kind", err)
	}
	return nil
}
