// Package todo reads a Markdown list of tasks: a plan of checkboxes, or a stacked
// handoff file with the newest block on top. docs/todo.md has the rules.
//
// It is a line scanner, since a CommonMark parser takes "・" and "１．" for prose,
// and text above "---" for a heading.
package todo

import (
	"strings"
	"time"

	"nightledger.example/ledger/events"
)

// Options say how to read a TODO file.
type Options struct {
	// Headings are more words that make a heading open a section of tasks.
	Headings []string
	// Projects are the names of the projects, folded. A heading that is one holds its tasks.
	Projects []string
	// Today decides whether an item still waits for its date.
	Today time.Time
	// Mask hides the secrets in a line. It runs before Markdown is removed from a
	// title or a heading, because a secret that has lost a "_" is no longer recognised.
	Mask func(string) string
}

// File is what a TODO file asks for.
type File struct {
	// Entries are in the file's order, the dropped ones included.
	Entries []Entry
	// Unread are the lists that gave no entry, although no heading ruled them out.
	Unread []events.Unread
	// Background is the top block's background sections.
	Background string
	// Empty is true if the file has no text.
	Empty bool
	// Understood is false if the file has text but no section of tasks and no checkbox.
	Understood bool
}

// Entry is a task.
type Entry struct {
	// Title is the first line, masked and without Markdown.
	Title string
	// Text is the whole item without its marker. It is not masked.
	Text string
	// Identity is what the item's ID is made from. Renumbering leaves it the same.
	Identity string
	// Key is the title without its marks. It stays the same when the item is ticked off or blocked.
	Key string
	// Project is that of the nearest heading above which names one.
	Project string
	Line    int
	// Dropped is empty for an item to run.
	Dropped events.Reason
}

// Parse reads a TODO file. Its only error is a [*LimitError].
func Parse(source string, options Options) (File, error) {
	lines, err := scan(source)
	if err != nil {
		return File{}, err
	}
	names := newClassifier(options.Headings)
	promotePlainHeadings(lines, names)
	outline, err := readOutline(lines, names, options.Projects)
	if err != nil {
		return File{}, err
	}
	file := File{Entries: entries(outline.items, options), Background: background(lines, names), Empty: trim(source) == ""}
	if countOpen(file.Entries) > maxOpen {
		return File{}, &LimitError{events.ReasonTodoOpenItems, maxOpen}
	}
	file.Understood = outline.understood || file.Empty
	for _, list := range outline.unread {
		unread := events.Unread{Line: list.line, Length: list.length, Reason: list.reason}
		if list.heading != nil {
			unread.Heading = list.heading.maskedHeading(options.Mask)
		}
		file.Unread = append(file.Unread, unread)
	}
	return file, nil
}

// entries decides for each item whether it runs.
func entries(items []*item, options Options) (all []Entry) {
	titles := make([]title, len(items))
	keys := make([]string, len(items))
	for i, item := range items {
		titles[i] = readTitle(item.first)
		keys[i] = titles[i].key()
	}
	repeats := newRepeats(keys)
	for i, item := range items {
		t := titles[i]
		if isPlaceholder(t.folded) {
			continue
		}
		entry := Entry{Title: t.text, Key: keys[i], Project: item.project, Text: item.text(), Line: item.line.number, Dropped: dropReason(item, t, options.Today)}
		entry.Identity = entry.Text + item.labelBelow
		if entry.Dropped != events.ReasonPointer {
			done := entry.Dropped == events.ReasonDone
			again, suffix := repeats.add(item, keys[i], done)
			if again != "" && !done {
				entry.Dropped = again
			}
			// "Run the tests" may end every phase, and each needs its own ID.
			entry.Identity += suffix
		}
		if item.inDone {
			continue
		}
		if masked, changed := item.line.masked(options.Mask); changed {
			entry.Title = readTitle(firstLine(masked, item.level > 0)).text
		}
		all = append(all, entry)
	}
	return all
}

func countOpen(all []Entry) (count int) {
	for _, entry := range all {
		if entry.Dropped == "" {
			count++
		}
	}
	return count
}

// dropReason returns why the item's own text keeps it from running, or "".
func dropReason(item *item, t title, today time.Time) events.Reason {
	switch {
	case t.done || item.inDone || item.level > 0 && item.ticked > 0 && item.unticked == 0:
		return events.ReasonDone
	case item.blocked || t.blocked(today):
		return events.ReasonBlocked
	case t.pointer():
		return events.ReasonPointer
	}
	return ""
}

func trim(s string) string { return strings.TrimSpace(s) }
