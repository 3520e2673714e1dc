package jsonedit

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
)

// Style is how an object is laid out, for new text to look like it.
type Style struct {
	eol       string
	colon     string // between a key and its value
	gap       string // after a comma
	pad       string // inside the braces of a one-line object
	unit      string // one step of indentation
	tall      bool   // each key has a line
	tallLists bool   // each item of a list has a line
	trailing  bool   // the last key has a comma
}

// StyleOf reads the style of an object, or of the file if the object is nil or empty.
func (d *Document) StyleOf(n *Node) Style {
	s := Style{eol: d.eol, colon: ": ", gap: " ", pad: " ", unit: d.unit()}
	if n == nil || len(n.Items) == 0 {
		if d.Minified() {
			s.colon = ":"
			s.gap = ""
			s.pad = ""
		}
		return s
	}
	first, last := n.Items[0], n.last()
	// Of values that are lined up, the one after the longest key shows the least spacing.
	s.colon = ""
	for _, member := range n.Items {
		if colon := d.text[member.head.end:member.start]; strings.Trim(colon, " \t") == ":" && (s.colon == "" || len(colon) < len(s.colon)) {
			s.colon = colon
		}
	}
	s.colon = cmp.Or(s.colon, ": ")
	s.gap = d.gap(n)
	s.trailing = last.comma.end > 0
	s.tall = d.beginsLine(first.head.start)
	if s.tall {
		if unit, ok := strings.CutPrefix(d.indent(first.head.start), d.indent(n.start)); ok {
			s.unit = unit
		}
	} else if first.head.start == n.start+1 {
		s.pad = ""
	}
	s.tallLists = s.tall && slices.ContainsFunc(n.Items, func(member *Node) bool {
		return member.Kind == List && len(member.Items) > 0 && d.beginsLine(member.Items[0].start)
	})
	return s
}

// gap returns what follows a comma within a line of a list or an object.
func (d *Document) gap(parent *Node) string {
	for i, item := range slices.Backward(parent.Items[1:]) {
		if gap := d.text[parent.Items[i].comma.end:item.head.start]; gap == "" {
			return ""
		} else if strings.Trim(gap, " \t") == "" {
			return " "
		}
	}
	if d.Minified() {
		return ""
	}
	return " "
}

// Minified reports whether the file is one line with no space after its first colon.
func (d *Document) Minified() bool {
	if len(d.Root.Items) == 0 {
		return false
	}
	first := d.Root.Items[0]
	return first.start == first.head.end+1 && !strings.ContainsAny(d.text[d.Root.start:d.Root.end], "\r\n")
}

// unit returns the file's step of indentation.
func (d *Document) unit() string {
	if last := d.Root.last(); last != nil && d.beginsLine(last.head.start) {
		return d.indent(last.head.start)
	}
	return "  "
}

// Marshal renders a Go value with the file's indentation, or on one line if the file is one line.
func (d *Document) Marshal(value any) Render {
	return func(indent string) string {
		var out strings.Builder
		encoder := json.NewEncoder(&out)
		encoder.SetEscapeHTML(false)
		if len(d.Root.Items) == 0 || strings.ContainsAny(d.Source(d.Root), "\r\n") {
			encoder.SetIndent(indent, cmp.Or(d.unit(), "  "))
		}
		if err := encoder.Encode(value); err != nil {
			d.err = cmp.Or(d.err, err)
		}
		return strings.ReplaceAll(strings.TrimSpace(out.String()), "\n", d.eol)
	}
}

// Object renders an object. [Style.Member] renders each of its members.
func (s Style) Object(members []Render) Render {
	return func(indent string) string {
		var parts []string
		for _, member := range members {
			parts = append(parts, member(indent+s.unit))
		}
		if s.tall {
			return "{" + s.lines(parts, indent) + "}"
		}
		return "{" + s.pad + strings.Join(parts, ","+s.gap) + s.lastComma() + s.pad + "}"
	}
}

// Member renders a key with its value.
func (s Style) Member(key string, value Render) Render {
	return func(indent string) string { return Quote(key) + s.colon + value(indent) }
}

// List renders a list of JSON texts.
func (s Style) List(items []string) Render {
	return func(indent string) string {
		if s.tallLists {
			return "[" + s.lines(items, indent) + "]"
		}
		return "[" + strings.Join(items, ","+s.gap) + "]"
	}
}

// lines writes what stands between two brackets, one part a line.
func (s Style) lines(parts []string, indent string) string {
	newLine := s.eol + indent + s.unit
	return newLine + strings.Join(parts, ","+newLine) + s.lastComma() + s.eol + indent
}

func (s Style) lastComma() string {
	if s.trailing {
		return ","
	}
	return ""
}
