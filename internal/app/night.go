package app

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/projectors/verdict"
)

// NightOptions chooses a night. The zero value means this host's latest, from the log.
type NightOptions struct {
	Night, Host string
	// From is an export to read instead of the log.
	From string
}

// NightEvents is the result of [Night].
type NightEvents struct {
	// Events has at least one element, unless there is an error.
	Events []events.Event
	// Warnings may come with an error.
	Warnings []string
}

// Night returns the events of one night.
func Night(ctx context.Context, w *workspace.Workspace, o NightOptions) (found NightEvents, err error) {
	typed := o.Night
	o.Night, err = parseNight(w, typed)
	if err != nil {
		if info, _ := os.Stat(typed); info != nil && !info.IsDir() {
			err = Usage(text.F("%s is a file; write --from before it", "%s はファイルです。その前に --from を書いてください", typed))
		}
		return found, err
	}
	if o.From != "" {
		found, err = nightInFile(w, o)
	} else if err = CheckHost(ctx, w, o.Host); err == nil {
		found.Events = nightInLog(ctx, w, o)
	}
	if err == nil && len(found.Events) == 0 {
		err = noSuchNight(w, o)
	}
	return found, err
}

func noSuchNight(w *workspace.Workspace, o NightOptions) error {
	say := words(w)
	switch night, _ := w.Config.Nights().Named(o.Night); {
	case o.Host+o.From == "" && night.Start.After(w.Now()):
		return errors.New(say.F("the night of %s has not started, and has no events; `ledger plan` shows what it would do",
			"%s の夜はまだ始まっておらず、イベントもありません。`ledger plan` で予定を確認できます", night.Name))
	case o == NightOptions{}:
		return errors.New(say.F("there are no events of any night yet; try `ledger run --max 1`, or `ledger demo --keep` for made-up ones",
			"夜の記録はまだありません。`ledger run --max 1` で1件試すか、`ledger demo --keep` でサンプルを作れます"))
	case o.From != "":
		return errors.New(say.F("the file has no such night; `ledger audit %s` lists those that it has", "該当する夜がファイルにありません。`ledger audit %s` で一覧できます", o.From))
	}
	return errors.New(say.F("there are no events of such a night; `ledger verify --dry` judges a night that left none",
		"該当する夜のイベントがありません。記録のない夜は `ledger verify --dry` で判定できます"))
}

// nightInLog returns the night that was asked for, or else the latest with a run or
// a verdict. If this host has no such night, it returns an imported one.
func nightInLog(ctx context.Context, w *workspace.Workspace, o NightOptions) []events.Event {
	host := cmp.Or(o.Host, w.Config.Host)
	anyHost := o.Host == "" && !w.Log.Shared()
	if o.Night != "" {
		all := w.Log.Night(ctx, host, o.Night)
		if len(all) == 0 && anyHost {
			if hosts := w.Log.Hosts(ctx, o.Night); len(hosts) > 0 {
				return w.Log.Night(ctx, hosts[0], o.Night)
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
	// Another host's nights are in no journal here, and a night on a dead host has no probe.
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
func nightInFile(w *workspace.Workspace, o NightOptions) (found NightEvents, err error) {
	var pick events.Event
	linked := true
	rank := func(e events.Event) string {
		if e.Host == w.Config.Host {
			return e.Night + " own"
		}
		return e.Night
	}
	err = readExport(o.From, func(line events.Line) error {
		e := line.Event
		linked = linked && line.Linked
		if (e.Night == o.Night || o.Night == "" && verdict.Concerns(e)) && e.Host == cmp.Or(o.Host, e.Host) && rank(e) > rank(pick) {
			pick = e
		}
		return nil
	})
	if err != nil {
		return found, err
	}
	if !linked {
		found.Warnings = append(found.Warnings, brokenChain(w, o.From))
	}
	seen := map[string]bool{}
	err = readExport(o.From, func(line events.Line) error {
		if e := line.Event; e.Night == pick.Night && e.Host == pick.Host && !seen[e.ID] {
			found.Events = append(found.Events, e)
			seen[e.ID] = true
		}
		return nil
	})
	if len(found.Events) > 0 && !slices.ContainsFunc(found.Events, verdict.Concerns) {
		found.Warnings = append(found.Warnings, words(w).F("the file has no run and no verdict of this night; if it was exported before the night was due, its alarm means nothing",
			"このファイルには、この夜の実行も判定もありません。開始時刻より前のエクスポートであれば、この夜の警報に意味はありません"))
	}
	return found, err
}

// latestFirst reverses sorted nights, but puts last those in the future, which only a rehearsal records.
func latestFirst(w *workspace.Workspace, nights []string) []string {
	future, found := slices.BinarySearch(nights, w.Tonight())
	if found {
		future++
	}
	ordered := slices.Concat(nights[future:], nights[:future])
	slices.Reverse(ordered)
	return ordered
}
