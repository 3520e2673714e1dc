package jsonedit

import (
	"strings"

	"golang.org/x/text/encoding"

	"nightledger.example/ledger/internal/order"
	"nightledger.example/ledger/internal/text"
)

// Document is a file being edited. Each change parses the text again, so no edit can
// produce bad syntax, and nodes from before the change are stale. After an error, changes
// do nothing.
type Document struct {
	source
	Root   *Node
	limits Limits
	eol    string
	err    error
}

// Open parses a file in an encoding, which is nil for UTF-8. Its errors are those of [Parse].
func Open(raw []byte, e encoding.Encoding, limits Limits) (*Document, error) {
	d := &Document{source: newSource(raw, e), limits: limits, eol: "\n"}
	root, err := Parse(d.text, limits)
	if err != nil {
		return nil, err
	}
	d.Root = root
	if i := strings.IndexAny(d.text, "\r\n"); i >= 0 {
		d.eol = d.text[i:d.pastLineEnd(i)]
	}
	return d, nil
}

// Err returns the error of the first change that failed.
func (d *Document) Err() error { return d.err }

// Bytes returns the edited file, in its own encoding.
func (d *Document) Bytes() ([]byte, error) {
	if d.err != nil {
		return nil, d.err
	}
	return d.raw, nil
}

// Source returns a value as it was typed.
func (d *Document) Source(n *Node) string { return d.text[n.start:n.end] }

func (d *Document) change(splices ...splice) {
	if d.err != nil || len(splices) == 0 {
		return
	}
	changed := d.source
	changed.apply(splices)
	root, err := Parse(changed.text, d.limits)
	if err != nil {
		d.err = text.F("the change would break the file, at %v", "この変更はファイルを壊します: %v", err)
		return
	}
	d.source = changed
	d.Root = root
}

// Render returns new JSON text that starts on a line with the given indentation.
type Render func(indent string) string

// Verbatim renders the same text at any indentation.
func Verbatim(text string) Render { return func(string) string { return text } }

// Replace puts a new value in place of an old one.
func (d *Document) Replace(old *Node, value Render) {
	d.change(splice{old.start, old.end, value(d.indent(old.head.start))})
}

// Prepend adds an item on the first line inside a list or an object, above any comment
// about the first item. If that item has no line of its own, Prepend appends.
func (d *Document) Prepend(parent *Node, item Render) {
	if len(parent.Items) > 0 && d.beginsLine(parent.Items[0].head.start) {
		first := parent.Items[0].head.start
		at, _ := d.pastComments(parent.start + 1)
		at = min(at, first)
		if d.endsLine(at) {
			at = d.pastBlanks(at)
			d.change(splice{at, at, d.eol + d.indent(first) + item(d.indent(first)) + ","})
			return
		}
	}
	d.Append(parent, item, true)
}

// Append adds an item to a list or an object, on a line of its own if the last item
// has one. With no items to go by, ownLine decides.
func (d *Document) Append(parent *Node, item Render, ownLine bool) {
	last := parent.last()
	if last == nil {
		d.fill(parent, item, ownLine)
		return
	}
	indent := d.indent(last.head.start)
	end := max(last.end, last.comma.end)
	at, lineComment := d.pastComments(end)
	gap := d.eol + indent
	if !d.beginsLine(last.head.start) {
		gap = d.gap(parent)
		if lineComment {
			at = end
		}
	} else if d.endsLine(at) {
		at = d.pastBlanks(at)
	}
	if last.comma.end > 0 {
		d.change(splice{at, at, gap + item(indent) + ","})
	} else {
		d.change(splice{last.end, last.end, ","}, splice{at, at, gap + item(indent)})
	}
}

// fill puts the first item into a list or an object, after any comments there.
func (d *Document) fill(parent *Node, item Render, ownLine bool) {
	closer := parent.end - 1
	outer := d.indent(parent.start)
	indent := outer + d.unit()
	switch at := d.beforeBlanks(closer); {
	case d.beginsLine(closer):
		d.change(splice{at, at, indent + item(indent) + d.eol})
	case ownLine:
		d.change(splice{at, closer, d.eol + indent + item(indent) + d.eol + outer})
	default:
		pad := d.StyleOf(parent).pad
		d.change(splice{at, closer, pad + item(outer) + pad})
	}
}

// Remove takes an item out of a list or an object, with one comma. If the item has its own
// lines, the comments on them go too.
func (d *Document) Remove(parent *Node, i int) {
	item := parent.Items[i]
	from, end := item.head.start, max(item.end, item.comma.end)
	var splices []splice
	if item.comma.end == 0 && i > 0 {
		comma := parent.Items[i-1].comma
		splices = append(splices, splice{from: comma.start, to: comma.end})
	}
	if item.comma.end > 0 && Trim(d.text[item.end:item.comma.start]) != "" {
		// A comment stands before the comma, and may be about the next item.
		splices = append(splices, splice{from: item.comma.start, to: item.comma.end})
		end = item.end
	}
	switch past, _ := d.pastComments(end); {
	case d.beginsLine(from) && d.endsLine(past):
		from, end = d.beforeBlanks(from), d.pastLineEnd(d.pastBlanks(past))
	case item != parent.last() && !d.endsLine(past) && (i == 0 || d.beginsLine(from)):
		end = d.pastBlanks(end)
	case !d.beginsLine(from):
		from = d.beforeBlanks(from)
	case i > 0 && item == parent.last() && Trim(d.text[parent.Items[i-1].comma.end:from]) == "":
		// The closing bracket follows the item, and moves up to the item before it.
		from = parent.Items[i-1].comma.end
	}
	splices = append(splices, splice{from: from, to: end})
	order.By(splices, func(a, b splice) int { return a.from - b.from })
	d.change(splices...)
}
