package console

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/view/term"
	"nightledger.example/ledger/notifier/wording"
)

// Plan renders the items to run, the dropped lines and the unread lists.
func Plan(say wording.Words, planned app.NightPlan) []string {
	plan := planned.Plan
	from := plan.Todo
	if len(plan.Sources) != 1 || plan.Sources[0] != planned.Settings.Todo {
		from = cmp.Or(strings.Join(plan.Sources, ", "), say.F("no source", "ソースなし"))
	}
	lines := []string{
		say.F("Night %s: %s to run from %s", "%s の夜: %sを実行します（%s）", plan.Night, say.Count(len(plan.Items), "item"), text.Line(from)),
		say.F("Working in %s", "作業フォルダ: %s", text.Line(planned.Workdir)),
		say.F("Room for %s of %s each before the deadline, %s", "締切 %[3]s までに、1件%[2]sなら%[1]s入ります",
			say.Count(plan.Slots, "item"), say.Duration(planned.Settings.Timeout), plan.Deadline.Format("2006-01-02 15:04")),
	}
	for _, base := range plan.Bases {
		lines = append(lines, text.Line(say.Base(base)))
	}
	numbers := map[string]int{}
	at := func(line int) string { return say.F("line %d", "%d行目", line) }
	// place names an item's line in a file, or its issue. source is empty or the path for the TODO file.
	place := func(source string, line int) string {
		switch {
		case source == "" || source == planned.Settings.Todo:
			return at(line)
		case line == 0:
			return text.Line(source)
		case filepath.IsAbs(source):
			return text.Line(fmt.Sprintf("%s:%d", filepath.Join(filepath.Base(filepath.Dir(source)), filepath.Base(source)), line))
		}
		return text.Line(fmt.Sprintf("%s#%d", source, line))
	}
	var rows [][]string
	for i, item := range plan.Items {
		title := text.Line(item.Title)
		if own := ownSettings(say, item, planned.Settings.Route); own != "" {
			title += "  [" + own + "]"
		}
		numbers[item.ID] = i + 1
		for _, id := range item.After {
			if numbers[id] > 0 {
				title += say.F("  (after %d)", "（%d の後）", numbers[id])
			}
		}
		if item.Tried > 0 {
			title += say.F("  (nights without a success: %d)", "（%d晩成功していません）", item.Tried)
		}
		if i >= plan.Slots {
			title += say.F("  (if time is left)", "（時間が残れば）")
		}
		rows = append(rows, []string{fmt.Sprintf("  %d.", i+1), place(item.Source, item.Line), title})
	}
	if len(rows) > 0 {
		lines = append(append(lines, ""), term.Table(rows)...)
	}
	rows = nil
	for _, dropped := range plan.Dropped {
		rows = append(rows, []string{"  " + place(dropped.Source, dropped.Line), say.Reason(dropped.Reason), text.Line(dropped.Title)})
		switch dropped.Reason {
		case events.ReasonQuestion, events.ReasonParked:
			rows = append(rows, []string{"", "", strings.TrimSpace(text.Line(dropped.Question) + "  → " + text.Command() + " answer " + wording.ShortID(dropped.ID) + " TEXT")})
		case events.ReasonProposed:
			rows = append(rows, []string{"", "", "→ " + text.Command() + " review"})
		}
	}
	if len(rows) > 0 {
		lines = append(append(lines, "", say.F("Dropped:", "実行しない行:")), term.Table(rows)...)
	}
	rows = nil
	for _, list := range plan.Unread {
		heading := text.Line(list.Heading)
		if list.Reason == events.ReasonUnderTicked {
			heading += say.F("  (inside a ticked item)", "（完了済みの項目の中）")
		}
		rows = append(rows, []string{"  " + place(list.File, list.Line), say.Count(list.Length, "bullet"), strings.TrimSpace(heading)})
	}
	if len(rows) > 0 {
		lines = append(append(lines, "", say.F("Unread lists:", "項目にならなかったリスト:")), term.Table(rows)...)
	}
	return lines
}

// ownSettings lists the settings that only this item has.
func ownSettings(say wording.Words, item app.PlanItem, routed bool) string {
	own := []string{"", item.Agent, "", item.Workdir, ""}
	if item.Check != "" {
		own[4] = "check: `" + item.Check + "`"
	}
	if item.Project != "" {
		own = append(own, "project: "+item.Project)
	}
	if routed {
		own[0] = string(item.Kind)
	}
	if item.TimeoutMS > 0 {
		own[2] = say.Duration(time.Duration(item.TimeoutMS) * time.Millisecond)
	}
	return text.Line(strings.Join(slices.DeleteFunc(own, func(s string) bool { return s == "" }), ", "))
}
