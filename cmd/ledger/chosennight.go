package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/projectors/verdict"
)

// nightChoice is how replay and report are told which night to show.
type nightChoice struct{ night, host, from string }

func (c *nightChoice) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&c.from, "from", "", "read an export `file`, not the log")
	cmd.Flags().StringVar(&c.host, "host", "", "show another `host`")
}

// chosenNight returns the night's events, of which there is at least one.
func (c *cli) chosenNight(ctx context.Context, w *workspace.Workspace, flags nightChoice) (all []events.Event, err error) {
	typed := flags.night
	if flags.night, err = nightArg(w, typed); err != nil {
		if info, _ := os.Stat(typed); info != nil && !info.IsDir() {
			err = usagef("%s is a file; write --from before it", typed)
		}
		return nil, err
	}
	if flags.from != "" {
		all, err = c.nightInFile(w, flags)
	} else if err = otherHost(ctx, w, flags.host); err == nil {
		all = nightInLog(ctx, w, flags)
	}
	if err == nil && len(all) == 0 && flags == (nightChoice{}) {
		err = errors.New(words(w).F("there are no events of any night yet; try `ledger run --max 1`, or `ledger demo --keep` for made-up ones",
			"夜の記録はまだありません。`ledger run --max 1` で1件試すか、`ledger demo --keep` でサンプルを作れます"))
	} else if err == nil && len(all) == 0 && flags.from != "" {
		err = errors.New(words(w).F("the file has no such night; `ledger audit %s` lists those that it has", "該当する夜がファイルにありません。`ledger audit %s` で一覧できます", flags.from))
	} else if err == nil && len(all) == 0 {
		err = errors.New(words(w).F("there are no events of such a night; `ledger verify --dry` judges a night that left none",
			"該当する夜のイベントがありません。記録のない夜は `ledger verify --dry` で判定できます"))
	}
	return all, err
}

// nightInLog returns the night that was asked for, or else the latest with a run or
// a verdict. Where this host has no such night, an imported one serves.
func nightInLog(ctx context.Context, w *workspace.Workspace, flags nightChoice) []events.Event {
	host, anyHost := cmp.Or(flags.host, w.Config.Host), flags.host == "" && !w.Log.Shared()
	if flags.night != "" {
		all := w.Log.Night(ctx, host, flags.night)
		if len(all) == 0 && anyHost {
			if hosts := w.Log.Hosts(ctx, flags.night); len(hosts) > 0 {
				return w.Log.Night(ctx, hosts[0], flags.night)
			}
		}
		return all
	}
	if !events.ValidName(host) {
		return nil
	}
	if anyHost && len(w.Log.Sizes(host)) == 0 {
		host = cmp.Or(append(w.Log.Hosts(ctx, ""), host)...)
	}
	// Another host's nights are in no journal here, and one that died has no probe.
	with := events.TypeProbe
	if host != w.Config.Host {
		with = ""
	}
	for _, night := range latestFirst(w, w.Log.Nights(ctx, host, with)) {
		if all := w.Log.Night(ctx, host, night); slices.ContainsFunc(all, verdict.Concerns) {
			return all
		}
	}
	return nil
}

// nightInFile is [nightInLog] for an export. It reads the file twice, so that it
// holds one night at most.
func (c *cli) nightInFile(w *workspace.Workspace, flags nightChoice) (all []events.Event, err error) {
	var pick events.Event
	linked := true
	rank := func(e events.Event) string {
		if e.Host == w.Config.Host {
			return e.Night + " own"
		}
		return e.Night
	}
	err = readExport(flags.from, func(line events.Line) error {
		e := line.Event
		linked = linked && line.Linked
		if (e.Night == flags.night || flags.night == "" && verdict.Concerns(e)) && e.Host == cmp.Or(flags.host, e.Host) && rank(e) > rank(pick) {
			pick = e
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if !linked {
		c.warnOfChain(w, flags.from)
	}
	seen := map[string]bool{}
	err = readExport(flags.from, func(line events.Line) error {
		if e := line.Event; e.Night == pick.Night && e.Host == pick.Host && !seen[e.ID] {
			all, seen[e.ID] = append(all, e), true
		}
		return nil
	})
	if len(all) > 0 && !slices.ContainsFunc(all, verdict.Concerns) {
		c.warn(words(w).F("the file has no run and no verdict of this night; if it was exported before the night was due, its alarm means nothing",
			"このファイルには、この夜の実行も判定もありません。開始時刻より前のエクスポートであれば、この夜の警報に意味はありません"))
	}
	return all, err
}
