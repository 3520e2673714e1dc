package jsonedit

import "slices"

// SetList changes a list item by item, to keep its layout and the comment beside each item
// that stays. The items are JSON texts. Each step parses the file, and target finds the list again.
func (d *Document) SetList(target func() *Node, items []string) {
	wanted := func(n *Node) bool { return slices.Contains(items, d.Source(n)) }
	for d.err == nil {
		old := target().Items
		if i := slices.IndexFunc(old, func(n *Node) bool { return !wanted(n) }); i >= 0 && slices.ContainsFunc(old[i:], wanted) && !d.inPlace(old, items) {
			d.Remove(target(), i)
		} else if len(old) > len(items) {
			d.Remove(target(), len(old)-1)
		} else {
			break
		}
	}
	var splices []splice
	for i, old := range target().Items[:min(len(items), len(target().Items))] {
		if d.Source(old) != items[i] {
			splices = append(splices, splice{old.start, old.end, items[i]})
		}
	}
	d.change(splices...)
	for _, item := range items[min(len(items), len(target().Items)):] {
		d.Append(target(), Verbatim(item), false)
	}
}

// inPlace reports whether each old item that is still wanted is already in its place.
func (d *Document) inPlace(old []*Node, items []string) bool {
	for i, n := range old {
		if typed := d.Source(n); slices.Contains(items, typed) && (i >= len(items) || items[i] != typed) {
			return false
		}
	}
	return true
}
