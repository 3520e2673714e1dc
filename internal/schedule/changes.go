package schedule

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"nightledger.example/ledger/internal/jsonedit"
	"nightledger.example/ledger/internal/text"
)

// Changes lists how two schedules differ in meaning, without words: "+ id", "- id",
// "id: time 03:00 → 04:00". A changed default is listed once, and not for each task
// that takes it. before may be nil.
func Changes(before, after *File) []string {
	none := &File{Defaults: Options{Timeout: defaultTimeout, CatchUp: defaultCatchUp}}
	before, after = cmp.Or(before, none), cmp.Or(after, none)
	lines := differences(defaultsID, before.Defaults.settings(), after.Defaults.settings())
	old := make(map[string]int, len(before.Tasks))
	for i, task := range before.Tasks {
		old[task.ID] = i
	}
	var kept []int
	for _, task := range after.Tasks {
		i, known := old[task.ID]
		if !known {
			lines = append(lines, "+ "+task.ID)
			continue
		}
		delete(old, task.ID)
		kept = append(kept, i)
		lines = append(lines, taskChanges(before.Tasks[i], task, before.Defaults, after.Defaults)...)
	}
	for _, task := range before.Tasks {
		if _, gone := old[task.ID]; gone {
			lines = append(lines, "- "+task.ID)
		}
	}
	// File order decides between tasks that are due together.
	for i, was := range slices.Sorted(slices.Values(kept)) {
		if kept[i] != was {
			return append(lines, "↑ "+before.Tasks[kept[i]].ID)
		}
	}
	return lines
}

func taskChanges(a, b Task, aDefaults, bDefaults Options) []string {
	lines := differences(b.ID, a.settings(), b.settings())
	if a.Rule.String() != b.Rule.String() {
		lines = append(lines, differences(b.ID, a.Rule.settings(), b.Rule.settings())...)
	}
	from, to := a.Options.settings(), b.Options.settings()
	fromDefault, toDefault := aDefaults.settings(), bDefaults.settings()
	for i := range from {
		if from[i].key == "model" && a.OwnModel != b.OwnModel && a.Model == b.Model {
			// The model is the same, but it moved between the task and the defaults.
			if a.OwnModel {
				to[i].value = ""
			} else {
				from[i].value = ""
			}
		} else if from[i] == fromDefault[i] && to[i] == toDefault[i] {
			to[i] = from[i]
		}
	}
	return append(lines, differences(b.ID, from, to)...)
}

// setting is a key with its value in one canonical form, or "" if it has none.
type setting struct{ key, value string }

func differences(id string, before, after []setting) (lines []string) {
	for i, s := range after {
		if old := before[i].value; old != s.value {
			lines = append(lines, text.Line(fmt.Sprintf("%s: %s %s → %s", id, s.key, cmp.Or(old, "-"), cmp.Or(s.value, "-"))))
		}
	}
	return lines
}

func (t Task) settings() []setting {
	command := ""
	if t.Command != nil {
		words := make([]string, len(t.Command))
		for i, word := range t.Command {
			words[i] = jsonedit.Quote(word)
		}
		command = "[" + strings.Join(words, ",") + "]"
	}
	return []setting{{"name", t.Name}, {"enabled", strconv.FormatBool(t.Enabled)}, {"command", command}, {"project", t.Project}}
}

func (o Options) settings() []setting {
	budget := ""
	if o.MaxBudgetUSD > 0 {
		budget = formatNumber(o.MaxBudgetUSD)
	}
	inMinutes := func(d time.Duration) string { return formatNumber(float64(d) / float64(time.Minute)) }
	return []setting{
		{"agent", o.Agent}, {"model", o.Model}, {"workdir", o.Workdir}, {"max_budget_usd", budget},
		{"timeout_minutes", inMinutes(o.Timeout)}, {"catch_up_minutes", inMinutes(o.CatchUp)}, {"retries", strconv.Itoa(o.Retries)},
	}
}

func (r Rule) settings() []setting {
	times := r.timeNames()
	var anchor, day, months, every string
	switch r.freq {
	case biweekly:
		anchor = r.anchor.Format(time.DateOnly)
	case monthly:
		day = r.dayKey()
		if r.months != allMonths {
			months = strings.Join(r.monthNames(strconv.Itoa), ",")
		}
	case interval:
		times = times[:1]
		every = strconv.Itoa(r.every)
	}
	return []setting{
		{"freq", r.freq}, {"time", strings.Join(times, ",")}, {"weekday", strings.Join(r.weekdayNames(weekdayKey), ",")},
		{"anchor", anchor}, {"day", day}, {"months", months}, {"every_minutes", every},
	}
}
