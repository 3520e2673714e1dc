package batch

import (
	"cmp"
	"slices"
	"strings"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/order"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/producers/internal/attempt"
	"nightledger.example/ledger/producers/internal/source"
	"nightledger.example/ledger/projectors/history"
)

// dependencies are what the `after:` lines of some items say, by item ID.
type dependencies struct {
	// after holds the items that each comes after. A ticked one has no ID.
	after map[string][]source.Item
	// unknown holds the values that name no item, or several.
	unknown map[string][]string
	// cycles holds the titles of the cycle that an item is in.
	cycles map[string][]string
}

func foldTitle(title string) string { return strings.Join(strings.Fields(text.Fold(title)), " ") }

// titled is an item with its folded title.
type titled struct {
	title string
	source.Item
}

// readDependencies resolves the `after:` lines of the items to run, among all that are listed.
func readDependencies(run, listed []source.Item) dependencies {
	d := dependencies{map[string][]source.Item{}, map[string][]string{}, map[string][]string{}}
	var index []titled
	byTitle := func(title, self string) (source.Item, bool) {
		if index == nil {
			index = indexTitles(listed)
		}
		return findTitle(index, title, self)
	}
	for _, item := range run {
		for _, earlier := range item.After {
			// One that is no longer listed is done, unless it was dropped, or an edit of its file has given it another ID.
			named := source.Item{ID: earlier.ID, Title: earlier.Title, Dropped: events.ReasonDone, From: source.Origin{TodoID: earlier.TodoID}}
			if at := slices.IndexFunc(listed, func(other source.Item) bool { return other.ID == earlier.ID }); at >= 0 {
				named = listed[at]
			} else if slices.Contains(item.Lacks, earlier.ID) {
				named.Dropped = events.ReasonDropped
			} else if edited, found := byTitle(earlier.Title, item.ID); found && edited.From.File != "" && edited.From.TodoID == earlier.TodoID {
				named = edited
			}
			d.after[item.ID] = append(d.after[item.ID], named)
		}
		for _, line := range settingsOf(item) {
			if line.Key != "after" {
				continue
			}
			if named, found := byTitle(line.Value, item.ID); found {
				d.after[item.ID] = append(d.after[item.ID], named)
			} else {
				d.unknown[item.ID] = append(d.unknown[item.ID], line.Line)
			}
		}
	}
	return d
}

// indexTitles sorts the items by title, so that those with one start stand together.
func indexTitles(listed []source.Item) (index []titled) {
	for _, item := range listed {
		if item.Dropped != events.ReasonDuplicate && item.Dropped != events.ReasonPointer && item.Dropped != events.ReasonUntrusted {
			index = append(index, titled{foldTitle(strings.TrimLeft(item.Title, "⛔\ufe0f")), item})
		}
	}
	order.By(index, func(a, b titled) int { return strings.Compare(a.title, b.title) })
	return index
}

// findTitle returns the one item that a value names. A whole title goes before a start, and an
// open item before a ticked one. Only its whole title names the item that has the line.
func findTitle(index []titled, value, self string) (source.Item, bool) {
	wanted := foldTitle(strings.ReplaceAll(value, "`", ""))
	from, _ := slices.BinarySearchFunc(index, wanted, func(t titled, wanted string) int { return strings.Compare(t.title, wanted) })
	// These are the matches by rank. Far down a long list of starts, none can be the only one.
	var ranks [4][]source.Item
	const mostRead = 100
	for _, t := range index[from:min(len(index), from+mostRead)] {
		rank := 0
		if t.title != wanted {
			rank = 2
		}
		if !strings.HasPrefix(t.title, wanted) || rank == 2 && t.ID == self {
			continue
		}
		if t.ID == "" {
			rank++
		}
		ranks[rank] = append(ranks[rank], t.Item)
	}
	for rank, matches := range ranks {
		// Any of several ticked items is met.
		if len(matches) > 0 {
			return matches[0], len(matches) == 1 || rank%2 == 1
		}
	}
	return source.Item{}, false
}

// sort puts each item after those that it depends on, and otherwise keeps their order. It finds
// the cycles as strongly connected components, by Tarjan's algorithm.
func (d dependencies) sort(run []source.Item) (ordered []source.Item) {
	if len(d.after) == 0 {
		return run
	}
	type node struct {
		source.Item
		number, lowest int
		onStack        bool
	}
	nodes := map[string]*node{}
	for _, item := range run {
		nodes[item.ID] = &node{Item: item}
	}
	var stack []*node
	count := 0
	var visit func(n *node)
	visit = func(n *node) {
		count++
		n.number, n.lowest, n.onStack = count, count, true
		bottom := len(stack)
		stack = append(stack, n)
		ownLoop := false
		for _, earlier := range d.after[n.ID] {
			next := nodes[earlier.ID]
			if next != nil && next.number == 0 {
				visit(next)
			}
			if next != nil && next.onStack {
				n.lowest = min(n.lowest, next.lowest)
			}
			ownLoop = ownLoop || next == n
		}
		if n.lowest < n.number {
			return
		}
		var titles []string
		for _, member := range stack[bottom:] {
			titles = append(titles, member.Title)
		}
		for _, member := range stack[bottom:] {
			member.onStack = false
			ordered = append(ordered, member.Item)
			if len(titles) > 1 || ownLoop {
				d.cycles[member.ID] = titles
			}
		}
		stack = stack[:bottom]
	}
	for _, item := range run {
		if nodes[item.ID].number == 0 {
			visit(nodes[item.ID])
		}
	}
	return ordered
}

// link gives the plan's items their dependencies, and warns of the lines that are none.
func (p *Plan) link(w *workspace.Workspace, r Request, d dependencies, past *history.History) {
	lang := w.Config.Lang
	planned := map[string]bool{}
	for _, item := range p.Items {
		planned[item.ID] = true
	}
	for i := range p.Items {
		item := &p.Items[i]
		for _, line := range d.unknown[item.ID] {
			p.Warnings = append(p.Warnings, lang.F(`%s: "%s" names no one item, and stays text; for an order, write that item's title`,
				"%s: 「%s」は1つの項目に定まらないため、本文として扱います。順序を指定するには、その項目の題を書いてください", item.Place(), text.Head(text.Line(w.Masker.Text(line)), 80)))
		}
		for _, line := range item.listed.Unclear {
			p.Warnings = append(p.Warnings, lang.F(`%s: "%s" is not obeyed in full; for an order, write a line such as "after: #12, #13", with items of the same source`,
				"%s: 「%s」には順序として扱えない部分があります。同じソースの項目を「after: #12, #13」のように書いてください", item.Place(), text.Head(text.Line(line), 80)))
		}
		if cycle := d.cycles[item.ID]; cycle != nil {
			item.Fault = lang.F("%s: after: these items wait for each other: %s; remove one of their `after:` lines",
				"%s: after: 次の項目が互いを待っています: %s。どれかの `after:` の行を削除してください", item.Place(), text.Head(strings.Join(cycle[:min(len(cycle), 5)], " → "), 300))
		}
		for _, earlier := range d.after[item.ID] {
			id := cmp.Or(earlier.ID, idOfTicked(past, earlier.From.TodoID, earlier.Title))
			if id == "" || slices.Contains(item.After, id) {
				continue
			}
			item.After = append(item.After, id)
			unread := slices.ContainsFunc(p.readings, func(rd *reading) bool { return rd.TodoID == earlier.From.TodoID && rd.err != nil })
			open := earlier.ID != "" && earlier.Dropped != events.ReasonDone && !p.records[id].Finished
			// A dropped item's work may still wait.
			open = open && (earlier.Dropped != events.ReasonDropped || !past.Review.HasWaiting(id))
			if open && earlier.Dropped == events.ReasonDropped {
				p.Warnings = append(p.Warnings, lang.F(`"%s" will not start, since it comes after "%s", which was dropped; drop it too, or add that again`,
					"「%s」は、先行する「%s」が取り下げられたため開始しません。こちらも取り下げるか、先行する項目を追加し直してください", item.Title, earlier.Title))
			}
			if item.Fault == "" && r.Only == "" && (planned[id] || open || unread && !past.Of(earlier.From.TodoID, id).Finished) {
				item.awaits = append(item.awaits, id)
				p.titles[id] = earlier.Title
			}
		}
	}
}

// idOfTicked returns the ID that a ticked item had, if it has work that the base may lack.
func idOfTicked(past *history.History, todoID, title string) string {
	for _, work := range past.Review.Works {
		if work.Decision != events.Rejected && work.Offer.TodoID == todoID && work.Offer.Title == text.Head(text.Line(title), attempt.LongestTitle) {
			return work.Item
		}
	}
	return ""
}
