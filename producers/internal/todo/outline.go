package todo

import (
	"cmp"
	"slices"
	"strings"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/order"
	"nightledger.example/ledger/internal/redact"
	"nightledger.example/ledger/internal/text"
)

// outline groups the lines of a file into sections, lists and items.
type outline struct {
	items      []*item
	unread     []unreadList
	understood bool

	names     *classifier
	projects  []string
	usesBoxes bool
	// headings are those above the current line, outermost first.
	headings []heading
	// title is the file's first heading, and places has the current block.
	title   *line
	places  places
	list    list
	current *item
	// gap is whether a blank line came since the current item's last line.
	gap, inCode bool
	// settings counts the body lines that look like a setting.
	settings int
}

type heading struct {
	line *line
	kind section
	// part is the phase or step of the plan that this heading or one above it names.
	part string
	// topic is that of a [place].
	topic string
	// project is the one that this heading or one above it names.
	project string
	// about is true at and below a heading about the plan, and background in a background section.
	about, background bool
}

// list is the list that the current line is in.
type list struct {
	number int
	// line and indent are those of its first entry. line is 0 before that.
	line, indent int
	// notes counts its outer entries that are no tasks.
	notes int
	// boxes counts the open checkboxes that are no tasks.
	boxes    int
	gaveItem bool
	// tasks holds the numbers of its task headings.
	tasks map[string]bool
}

type unreadList struct {
	// heading is nil above the first heading.
	heading      *line
	line, length int
	reason       events.Reason
}

// readOutline finds the items of a file. It turns the lines that are labels into headings.
func readOutline(lines []line, names *classifier, projects []string) (*outline, error) {
	o := &outline{names: names, projects: projects, usesBoxes: usesBoxes(lines)}
	var headings, titleBytes, suspectBytes int
	for i := range lines {
		l := &lines[i]
		if l.level > 0 && len(l.raw) > maxTitle {
			return nil, &LimitError{events.ReasonTodoLongLine, l.number}
		}
		o.read(l, lines[i+1:])
		startsItem := o.current != nil && o.current.line == l && !o.current.note
		if startsItem && len(l.raw) > maxTitle {
			return nil, &LimitError{events.ReasonTodoLongLine, l.number}
		}
		if l.level > 0 && !startsItem {
			headings++
		}
		if l.level > 0 || startsItem {
			titleBytes += len(l.raw)
			suspectBytes += redact.Cost(l.raw)
		}
		if suspectBytes > maxSuspect {
			return nil, &LimitError{events.ReasonTodoSecrets, maxSuspect >> 10}
		}
		if titleBytes > maxTitles {
			return nil, &LimitError{events.ReasonTodoTitles, maxTitles >> 20}
		}
		if len(o.items)+len(o.unread)+headings > maxEntries || o.settings > maxEntries {
			return nil, &LimitError{events.ReasonTodoEntries, maxEntries}
		}
	}
	o.endList()
	order.By(o.unread, func(a, b unreadList) int { return a.line - b.line })
	return o, nil
}

func (o *outline) read(l *line, following []line) {
	if l.startsBlock() {
		// The marker does not end the current item, but the next item starts a new list.
		o.nextList()
		o.places.nextBlock()
	}
	switch {
	case l.hidden:
	case l.code:
		o.code(l)
	case l.level > 0:
		o.heading(l, following)
	case trim(l.visible) == "":
		o.gap = true
	case isRule(l.visible):
		o.rule()
	default:
		o.text(l)
	}
	o.inCode = l.code
}

// section returns the innermost heading. Text above the first heading is open.
func (o *outline) section() heading {
	if len(o.headings) == 0 {
		return heading{kind: open}
	}
	return o.headings[len(o.headings)-1]
}

// leave ends the sections that a heading of this level ends.
func (o *outline) leave(level int) {
	for len(o.headings) > 0 && o.section().line.level >= level {
		o.headings = o.headings[:len(o.headings)-1]
	}
}

// parentOf leaves the sections that l ends, and returns the one that it is in.
func (o *outline) parentOf(l *line) heading {
	o.leave(l.level)
	if len(o.headings) == 0 && l.level != labelLevel {
		return heading{kind: unnamed}
	}
	return o.section()
}

func (o *outline) heading(l *line, following []line) {
	first, number := cutTask(l.heading)
	switch {
	case o.current != nil && o.current.level > 0 && l.level > o.current.level && number == "":
		o.extend(l.visible)
	case number != "":
		o.task(l, first, number)
	case boxOf(l.heading) == openBox && o.names.kind(l.heading) == unnamed && onlyProse(l.level, following):
		o.task(l, first, first)
	default:
		o.enter(l)
	}
}

// onlyProse reports whether the section of a heading has no list and no heading inside it.
func onlyProse(level int, following []line) bool {
	for i := range following {
		if following[i].level > 0 {
			return following[i].level <= level
		}
		if splitLine(following[i].visible).isItem && !isRule(following[i].visible) {
			return false
		}
	}
	return true
}

// enter starts the section of a heading or a label.
func (o *outline) enter(l *line) {
	o.endList()
	parent := o.parentOf(l)
	o.title = cmp.Or(o.title, l)
	own := o.names.kind(l.heading)
	kind := own.below(parent.kind, l.level == labelLevel)
	// A label such as "Next steps" deep inside the notes is a record of an earlier day.
	if l.level == labelLevel && parent.kind == notes && o.names.kind(parent.line.heading) != notes {
		kind = notes
	}
	project := o.projectNamed(l.heading)
	if project != "" && kind == unnamed && !o.usesBoxes {
		kind = open
	}
	// A label proves nothing until it gives an item.
	o.understood = o.understood || l.level != labelLevel && (kind == open || kind == done)
	if own == open && kind == open {
		kind = o.openBelow(parent, l)
	}
	o.headings = append(o.headings, heading{
		project: cmp.Or(project, parent.project),
		line:    l, kind: kind, part: cmp.Or(partOf(l.heading), parent.part), topic: o.places.enter(l.heading, own, parent.topic),
		about:      own == aboutPlan || parent.about && own != chosen,
		background: own == backgroundNotes || own == notes && isBackground(l.heading) || own == unnamed && parent.background,
	})
}

// projectNamed returns the project whose name is all of a heading, or "".
func (o *outline) projectNamed(heading string) string {
	if len(o.projects) == 0 {
		return ""
	}
	if name := strings.Trim(text.Fold(headingStart(heading)), " *`:[]【】"); slices.Contains(o.projects, name) {
		return name
	}
	return ""
}

// openBelow returns the kind of a section whose own heading names tasks.
func (o *outline) openBelow(parent heading, l *line) section {
	switch {
	case parent.kind == underClosed:
		return underClosed
	case (parent.kind == done || parent.kind == waiting) && (o.usesBoxes || onlyTasks(nameOf(text.Fold(headingStart(l.heading))))):
		return underClosed
	case parent.kind == notes && o.usesBoxes && !parent.background && !o.onlyTitleCloses():
		return underClosed
	case parent.about && o.usesBoxes && containsAny(text.Fold(headingStart(l.heading)), []string{"tasks", "タスク"}):
		return unnamed
	}
	return open
}

// onlyTitleCloses reports whether the only notes heading above is the file's title, as in "# Notes".
func (o *outline) onlyTitleCloses() bool {
	return !slices.ContainsFunc(o.headings, func(h heading) bool {
		return o.names.kind(h.line.heading) == notes && (h.line.level > 1 || h.line.heading != o.title.heading)
	})
}

// task starts the item of a task heading. It needs no open section, but obeys a closed one.
func (o *outline) task(l *line, first, number string) {
	// Task headings form one list until a number repeats, as it does in an older block.
	if o.list.tasks == nil || o.list.tasks[number] {
		o.endList()
		o.list.tasks = map[string]bool{}
	}
	o.endItem()
	o.list.tasks[number] = true
	parent := o.parentOf(l)
	kind := parent.kind
	closedAbove := slices.ContainsFunc(o.headings, func(h heading) bool { return h.kind == notes || h.kind == waiting })
	if kind == unnamed || kind == backgroundNotes && !closedAbove {
		kind = inherited
	}
	o.headings = append(o.headings, heading{line: l, kind: kind, part: parent.part, topic: parent.topic, project: parent.project})
	if kind == open || kind == inherited || kind == done {
		o.begin(&item{line: l, first: first, level: l.level})
	}
}

func (o *outline) rule() {
	if o.current != nil && o.current.level > 0 {
		o.endItem()
		return
	}
	o.endList()
	o.leave(labelLevel)
}
