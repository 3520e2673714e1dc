package source

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strconv"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/producers/internal/todo"
)

// TodoFile is the [Source] for a Markdown file of tasks.
type TodoFile struct {
	path    string
	options todo.Options
}

// NewTodoFile returns the source for the file at path. It resolves links, so that one
// file has one history however it is reached.
func NewTodoFile(path string, options todo.Options) TodoFile {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	return TodoFile{path, options}
}

// Path returns the file's path with its links resolved.
func (f TodoFile) Path() string { return f.path }

// ID returns a hash of the path.
func (f TodoFile) ID() string { return hash(f.path) }

// Items reads the file. An item's ID is a hash of the path and the item's text. That
// must never change, or finished work would run again.
func (f TodoFile) Items(context.Context) (Listing, error) {
	file, err := f.parse()
	if err != nil {
		return Listing{}, err
	}
	return f.listing(file), nil
}

func (f TodoFile) listing(file todo.File) Listing {
	listing := Listing{Background: file.Background, Unread: file.Unread, Empty: file.Empty}
	for _, entry := range file.Entries {
		item := Item{Title: entry.Title, Text: entry.Text, Line: entry.Line, Key: entry.Key, Project: entry.Project, Dropped: entry.Dropped}
		if entry.Dropped == "" || entry.Dropped == events.ReasonBlocked {
			item.ID = hash(f.path + "\x00" + entry.Identity)
		}
		listing.Items = append(listing.Items, item)
	}
	return listing
}

func (f TodoFile) parse() (todo.File, error) {
	content, err := text.ReadFile(f.path, todo.MaxSize)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return todo.File{}, &Error{Reason: events.ReasonTodoMissing}
	case errors.Is(err, text.ErrTooBig):
		return todo.File{}, &Error{Reason: events.ReasonTodoTooBig}
	case err != nil:
		return todo.File{}, &Error{Reason: events.ReasonTodoUnreadable, Detail: err.Error()}
	}
	file, err := todo.Parse(content, f.options)
	if limit, ok := errors.AsType[*todo.LimitError](err); ok {
		return todo.File{}, &Error{Reason: limit.Reason, Detail: strconv.Itoa(limit.Number)}
	}
	if err != nil || file.Understood {
		return file, err
	}
	unknown := &Error{Reason: events.ReasonTodoUnknown}
	if len(file.Unread) > 0 {
		const longestHeading = 80
		unknown.Detail = text.Head(f.options.Mask(file.Unread[0].Heading), longestHeading)
	}
	return todo.File{}, unknown
}

func hash(s string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(s))) }
