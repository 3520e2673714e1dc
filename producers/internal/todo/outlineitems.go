package todo

import (
	"cmp"
	"strings"
	"unicode"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/text"
)

func (o *outline) code(l *line) {
	if o.current == nil {
		return
	}
	if indent, _ := indentOf(l.raw); !o.inCode && !o.continues(indent) {
		o.endItem()
		return
	}
	o.extend(l.raw)
}

// continues reports whether a line that is no item belongs to the current one.
func (o *outline) continues(indent int) bool {
	return o.current.level > 0 || indent > o.current.indent || !o.gap
}

// nests reports whether a list entry belongs to the current item.
func (o *outline) nests(entry listLine) bool {
	c := o.current
	return c.level > 0 || entry.indent > c.indent || c.numbered && !entry.numbered && !o.gap && entry.indent == c.indent
}

func (o *outline) text(l *line) {
	entry := splitLine(l.visible)
	c := o.current
	switch label := cutLabel(entry.rest); {
	case !entry.isItem && label != "" && o.isHeading(label, entry.indent):
		if c != nil && !o.gap {
			c.labelBelow = "\n" + strings.TrimRightFunc(l.visible, unicode.IsSpace)
		}
		l.level, l.heading = labelLevel, label
		o.enter(l)
	case !entry.isItem && c != nil && o.continues(entry.indent):
		o.body(l, entry)
	case !entry.isItem:
		o.endList()
	case c != nil && o.nests(entry) && (!c.note || !o.isTask(entry.box)):
		o.body(l, entry)
	default:
		o.entry(l, entry)
	}
}

// isHeading reports whether a label starts a section, and is no part of the current item.
func (o *outline) isHeading(label string, indent int) bool {
	c := o.current
	switch {
	case c == nil:
		return true
	case c.level > 0 || indent > c.indent:
		return false
	case o.gap || c.note || len(o.headings) > 0 && o.section().line.level == labelLevel:
		return true
	}
	// Directly below an item, a label such as "**Files:**" describes that item.
	return !c.numbered && o.names.kind(label) != unnamed
}

// isTask reports whether a list entry with this box is a task in the current section.
func (o *outline) isTask(b box) bool {
	hasBox := b != noBox && (b != checkMark || o.usesBoxes)
	switch o.section().kind {
	case open, done:
		return true
	case inherited:
		return hasBox || !o.usesBoxes
	case unnamed:
		return hasBox
	case underClosed:
		// A ticked entry never runs, and marks the same task further down as done.
		return b == tickedBox
	default:
		return false
	}
}

// entry starts a task or a note.
func (o *outline) entry(l *line, entry listLine) {
	if o.list.tasks != nil {
		o.endList()
	}
	o.endItem()
	if o.list.line == 0 {
		o.list.line, o.list.indent = l.number, entry.indent
	}
	it := &item{line: l, first: entry.rest, indent: entry.indent, numbered: entry.numbered}
	if o.isTask(entry.box) {
		o.begin(it)
		return
	}
	it.note = true
	o.current = it
	o.gap = false
	if entry.box == openBox {
		o.list.boxes++
	}
	const longestPlaceholder = 40
	if entry.indent <= o.list.indent && (len(entry.rest) > longestPlaceholder || !isPlaceholder(text.Fold(entry.rest))) {
		o.list.notes++
	}
}

func (o *outline) begin(it *item) {
	it.inDone = o.section().kind == done
	it.part = o.section().part
	it.project = o.section().project
	it.place = place{o.places.block, o.section().topic}
	it.list = o.list.number
	o.items = append(o.items, it)
	o.current = it
	o.gap = false
	o.list.gaveItem = true
	o.understood = true
}

// body adds a line of text to the current item.
func (o *outline) body(l *line, entry listLine) {
	c := o.current
	switch entry.box {
	case tickedBox:
		c.ticked++
	case openBox, dashBox:
		c.unticked++
		c.firstUnticked = cmp.Or(c.firstUnticked, l.number)
	default:
	}
	if c.note && entry.box == openBox {
		o.list.boxes++
	}
	if !c.note {
		c.blocked = c.blocked || blocksItem(entry.rest)
		if mayOverride(entry.rest) {
			o.settings++
		}
	}
	o.extend(l.visible)
}

func (o *outline) extend(s string) {
	if o.gap {
		o.current.body = append(o.current.body, "")
	}
	o.current.body = append(o.current.body, strings.TrimRightFunc(s, unicode.IsSpace))
	o.gap = false
}

// endItem ends the current item, and reports the open boxes that a ticked one hides.
func (o *outline) endItem() {
	c := o.current
	if c != nil && !c.note && !c.inDone && c.unticked > 0 && boxOf(c.first) == tickedBox {
		o.unread = append(o.unread, unreadList{o.section().line, c.firstUnticked, c.unticked, events.ReasonUnderTicked})
	}
	o.current = nil
}

func (o *outline) endList() {
	o.endItem()
	o.nextList()
}

// nextList reports the current list if it gave no item, and starts another.
func (o *outline) nextList() {
	section := o.section()
	var reason events.Reason
	switch {
	case o.list.notes == 0:
	case section.kind == underClosed, section.background && o.list.boxes > 0 && (section.kind == notes || section.kind == backgroundNotes):
		reason = events.ReasonUnderClosed
	case o.list.gaveItem:
	case section.kind == unnamed, section.kind == inherited:
		reason = events.ReasonNoBoxes
	case section.kind == legend:
		reason = events.ReasonLegend
	}
	if reason != "" {
		o.unread = append(o.unread, unreadList{section.line, o.list.line, o.list.notes, reason})
	}
	o.list = list{number: o.list.number + 1}
}
