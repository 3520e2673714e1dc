// Package jsonedit reads JSON as people type it, and edits it in place.
//
// [Parse] accepts comments, trailing commas and full-width punctuation. A [Document]
// changes one value at a time, and keeps every other byte: comments, layout, line ends
// and encoding. A [Style] makes new text look like the text around it.
package jsonedit

// Kind is the type of a JSON value.
type Kind uint8

// The kinds. A Literal is a number, true or false.
const (
	Null Kind = iota
	Literal
	String
	List
	Object
)

// span is a range of offsets in the text.
type span struct{ start, end int }

// Node is a JSON value and its place in the text.
type Node struct {
	Kind  Kind
	Line  int     // of the key, if it has one
	Key   string  // in an object
	Text  string  // of a literal or a string
	Items []*Node // of a list or an object

	span
	head  span // the key; in a list, an empty span at the value's start
	comma span // the comma after the value, or zero
}

// Member returns an object's value for a key, or nil. As in JavaScript, the last one counts.
// The receiver may be nil.
func (n *Node) Member(key string) (found *Node) {
	if n == nil || n.Kind != Object {
		return nil
	}
	for _, member := range n.Items {
		if member.Key == key {
			found = member
		}
	}
	return found
}

// Elements returns the items of a list, and nil for any other value. The receiver may be nil.
func (n *Node) Elements() []*Node {
	if n == nil || n.Kind != List {
		return nil
	}
	return n.Items
}

func (n *Node) last() *Node {
	if len(n.Items) == 0 {
		return nil
	}
	return n.Items[len(n.Items)-1]
}
