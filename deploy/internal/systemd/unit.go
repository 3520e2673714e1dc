package systemd

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/coreos/go-systemd/v22/unit"

	"nightledger.example/ledger/deploy/internal/scheduler"
)

// escape quotes the four characters that systemd interprets inside double quotes. The wrapper is
// an argument of sh, since systemd allows fewer characters in a program's path.
var escape = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "%", "%%", "$", "$$")

// Render implements [scheduler.Scheduler].
func (Systemd) Render(e scheduler.Entry) ([]scheduler.File, error) {
	if strings.ContainsFunc(e.Wrapper+e.Description, func(r rune) bool { return r < ' ' }) {
		return nil, fmt.Errorf("%q has a control character, which a unit cannot hold; choose another home", e.Wrapper)
	}
	head := "[Unit]\nDescription=" + strings.NewReplacer("%", "%%", `\`, "/").Replace(e.Description) + "\n\n"
	// A oneshot service ignores RuntimeMaxSec, and has no start timeout by default.
	service := fmt.Sprintf("[Service]\nType=oneshot\nExecStart=/bin/sh \"%s\" %s\nTimeoutStartSec=%d\n",
		escape.Replace(e.Wrapper), strings.Join(e.Args, " "), e.Limit/time.Second)
	if e.Form >= scheduler.Form2 {
		// By default systemd stops the whole unit when the kernel kills one process for memory.
		service += "OOMPolicy=continue\n"
	}
	times := []string{strings.TrimSpace(fmt.Sprintf("*-*-* %s:00 %s", e.At, e.Zone))}
	// systemd skips a time that a clock change removes, which would lose a whole night.
	for _, at := range e.Also {
		times = append(times, at.UTC().Format(time.DateTime)+" UTC")
	}
	if e.Every > 0 {
		times = []string{fmt.Sprintf("*:0/%d", e.Every/time.Minute)}
	}
	// WakeSystem is left out: with it, a user's timer does not start at all.
	timer := "[Timer]\nOnCalendar=" + strings.Join(times, "\nOnCalendar=") + "\nPersistent=true\nAccuracySec=1s\n\n[Install]\nWantedBy=timers.target\n"
	return []scheduler.File{{Name: e.Name + ".service", Text: head + service}, {Name: e.Name + ".timer", Text: head + timer}}, nil
}

// values parses a unit or a drop-in. It ignores comments, order, spacing and descriptions.
func values(text string) (map[string][]string, error) {
	options, err := unit.DeserializeOptions(strings.NewReader(text))
	found := map[string][]string{}
	for _, option := range options {
		value := strings.TrimSpace(option.Value)
		if slices.Contains([]string{"yes", "on", "1"}, strings.ToLower(value)) && option.Name == "Persistent" {
			value = "true"
		}
		if option.Name != "Description" {
			found[option.Name] = append(found[option.Name], value)
		}
	}
	return found, err
}

// compare records how a unit differs from the wanted one.
func compare(d *scheduler.Differences, got, want string) {
	have, err := values(got)
	if err != nil {
		*d = append(*d, "it does not parse: "+err.Error())
		return
	}
	need, _ := values(want)
	names := slices.Concat(slices.Collect(maps.Keys(have)), slices.Collect(maps.Keys(need)))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		d.Compare(name, strings.Join(have[name], ", "), strings.Join(need[name], ", "))
	}
}

// overrides returns the keys by which a drop-in changes what runs, or when. The user is free to
// set others, such as Nice or Environment.
func overrides(dropIn string) (keys []string) {
	set, _ := values(dropIn)
	for _, name := range slices.Sorted(maps.Keys(set)) {
		if slices.Contains([]string{"ExecStart", "Type", "OnCalendar", "Persistent", "WakeSystem", "Unit"}, name) ||
			strings.HasPrefix(name, "Condition") || strings.HasPrefix(name, "Assert") {
			keys = append(keys, name)
		}
	}
	return keys
}
