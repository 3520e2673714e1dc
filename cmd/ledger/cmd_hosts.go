package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/deploy/verifier"
	"nightledger.example/ledger/events"
	"nightledger.example/ledger/events/store"
	"nightledger.example/ledger/internal/fleet"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/view/term"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/notifier/wording"
)

// hostStatus is an element of `hosts --json`, and what `status --host --json` prints of another host.
type hostStatus struct {
	Host    string `json:"host"`
	Retired bool   `json:"retired"`
	// Times is null if the host has published none, and NextStart also if its night is off.
	Times     *events.Times `json:"times"`
	NextStart *time.Time    `json:"next_start"`
	LastEvent *lastEvent    `json:"last_event"`
	// Verdict is null for a retired host.
	Verdict *wording.Report `json:"verdict"`
}

type lastEvent struct {
	Time  time.Time   `json:"time"`
	Night string      `json:"night"`
	Type  events.Type `json:"type"`
}

func describeHost(w *workspace.Workspace, s fleet.Standing) hostStatus {
	h := hostStatus{Host: s.Name, Retired: s.Retired}
	if s.Times.Start != "" {
		h.Times = &s.Times
		if !s.Times.Disabled && !s.Retired {
			h.NextStart = new(s.Nights.Start.After(w.Now(), s.Nights.Zone))
		}
	}
	if s.Last != nil {
		h.LastEvent = &lastEvent{s.Last.Time, s.Last.Night, s.Last.Data.Type()}
	}
	if !s.Retired {
		h.Verdict = new(words(w).Report(s.Name, s.Night, s.Verdict))
	}
	return h
}

func (c *cli) hostsCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "hosts",
		Short:   "List the hosts of the cluster, each with its last night",
		Example: "  ledger hosts\n  ledger hosts retire laptop",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return c.hosts(cmd.Context(), asJSON) },
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.AddCommand(&cobra.Command{
		Use:   "retire HOST",
		Short: "Stop expecting a host",
		Long: "Stop expecting a host, on every machine of the cluster. Its events stay.\n" +
			"It is expected again once it runs or verifies a later night.",
		Example: "  ledger hosts retire laptop",
		Args:    cobra.ExactArgs(1),
		RunE:    func(cmd *cobra.Command, args []string) error { return c.retire(cmd.Context(), args[0]) },
	})
	return cmd
}

func (c *cli) hosts(ctx context.Context, asJSON bool) error {
	w := c.open()
	say := words(w)
	all, err := verifier.Fleet(ctx, w)
	if err != nil {
		return fleetError(w, err)
	}
	listed := []hostStatus{}
	rows := [][]string{{say.F("HOST", "ホスト"), say.F("EXPECTED", "予定"), say.F("LAST HEARD", "最終受信"), say.F("NIGHT", "直近の夜")}}
	for _, s := range all {
		night := say.F("retired", "廃止")
		if !s.Retired {
			night = wording.Icon(s.Verdict.Level) + " " + s.Night + " " + string(s.Verdict.Code)
		}
		listed, rows = append(listed, describeHost(w, s)), append(rows, []string{s.Name, say.Times(s.Times), say.Heard(s.Last, w.Now()), night})
	}
	switch {
	case asJSON:
		return writeJSON(c.out, listed)
	case len(all) == 0:
		c.out.Print(say.NoHosts())
	default:
		c.out.Print(term.Table(rows)...)
	}
	return nil
}

// hostStatus is `status` for another host.
func (c *cli) hostStatus(ctx context.Context, w *workspace.Workspace, host string, asJSON bool) error {
	found, err := verifier.Others(ctx, w, host, "", false)
	if err != nil {
		return fleetError(w, err)
	}
	say, h := words(w), describeHost(w, found[0])
	if asJSON {
		return writeJSON(c.out, h)
	}
	c.out.Print(term.Table([][]string{
		{say.F("Host", "ホスト"), h.Host}, {say.F("Expected", "予定"), say.Times(found[0].Times)}, {say.F("Last heard", "最終受信"), say.Heard(found[0].Last, w.Now())},
	})...)
	if h.Retired {
		c.out.Print("", say.Event(events.Event{Data: events.Retired{Host: host}}))
	} else {
		c.out.Print("", h.Verdict.Text())
	}
	return nil
}

func (c *cli) retire(ctx context.Context, host string) error {
	w, err := c.usable()
	if err != nil {
		return err
	}
	m, err := fleet.Find(ctx, w, host)
	if err != nil {
		return fleetError(w, err)
	}
	e := w.Recorder(w.Tonight()).Event(events.Retired{Host: m.Name, Night: m.Nights.Of(w.Now()).Name})
	if err := w.Log.Append(e); err != nil {
		return home.Unwritable(err)
	}
	if _, err := w.Log.Across(ctx, e.Night, events.TypeRetired); err != nil {
		return fleetError(w, err)
	}
	c.out.Print(words(w).Event(e))
	return nil
}

// fleetError gives its cure to an error from reading other hosts.
func fleetError(w *workspace.Workspace, err error) error {
	switch {
	case errors.Is(err, fleet.ErrUnknown):
		return usageError{err}
	case w.Log.Shared():
		return errors.New(w.Masker.Text(words(w).CutOff(store.CutOff(err))))
	}
	return fmt.Errorf("%w; run `ledger audit`", err)
}

// otherHost checks a --host that names another host of the cluster, whose events only that can give.
func otherHost(ctx context.Context, w *workspace.Workspace, host string) error {
	if host == "" || host == w.Config.Host || !w.Log.Shared() {
		return nil
	}
	if _, err := fleet.Find(ctx, w, host); err != nil {
		return fleetError(w, err)
	}
	return nil
}

// clusterTrouble words what is wrong with the cluster. It is empty if nothing is, or there is none.
func clusterTrouble(ctx context.Context, w *workspace.Workspace) string {
	if !w.Log.Shared() {
		return ""
	}
	switch c := fleet.Inspect(ctx, w, w.Tonight()); {
	case c.Fault != nil:
		return w.Masker.Text(words(w).CutOff(*c.Fault))
	case c.OtherHome != nil:
		return text.Line(words(w).Note(events.Note{Topic: events.TopicOtherHome, Detail: c.OtherHome.Place}))
	case c.Hazards != nil:
		return words(w).Hazards(c.Hazards)
	}
	return ""
}
