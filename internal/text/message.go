package text

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
)

// Message is a text in both languages, for code that does not know the reader's. As an error it
// is English. [Lang.Error] and [Lang.F] give it in their language.
type Message struct {
	english, japanese string
	args              []any
}

// F returns a message. An argument may be another message, or an error that holds one.
// Inlined, its hundreds of calls would make the binary larger.
//
//go:noinline
func F(english, japanese string, args ...any) *Message { return &Message{english, japanese, args} }

// Either returns a message of two texts that are not formats.
func Either(english, japanese string) *Message {
	return &Message{"%[1]s", "%[2]s", []any{english, japanese}}
}

// Join returns a message of two that follow each other.
func Join(first, second error) *Message { return F("%v%v", "%v%v", first, second) }

// In formats the message in a language.
func (m *Message) In(l Lang) string {
	if l == Japanese {
		return fmt.Sprintf(m.japanese, l.translate(m.args)...)
	}
	return fmt.Sprintf(m.english, m.args...)
}

func (m *Message) Error() string { return m.In(English) }

// Unwrap returns the arguments that are errors.
func (m *Message) Unwrap() (causes []error) {
	for _, arg := range m.args {
		if err, ok := arg.(error); ok {
			causes = append(causes, err)
		}
	}
	return causes
}

// bilingual is an error that has a text in each language.
type bilingual interface {
	error
	In(Lang) string
}

// Error returns an error's text, with the message that it is or wraps in this language.
func (l Lang) Error(err error) string {
	if inner, ok := errors.AsType[bilingual](err); ok {
		return strings.Replace(err.Error(), inner.Error(), inner.In(l), 1)
	}
	return err.Error()
}

// translate replaces the arguments that hold a message, or a file's error, with their text in this language.
func (l Lang) translate(args []any) []any {
	args = slices.Clone(args)
	for i, arg := range args {
		err, _ := arg.(error)
		if file, ok := arg.(*fs.PathError); ok {
			err = fileProblem(file)
		}
		if _, ok := errors.AsType[bilingual](err); ok {
			args[i] = l.Error(err)
		}
	}
	return args
}

// fileProblem adds Japanese to the system's two usual errors about a file.
func fileProblem(err *fs.PathError) error {
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return Either(err.Error(), err.Path+" が見つかりません")
	case errors.Is(err, fs.ErrPermission):
		return Either(err.Error(), err.Path+" へのアクセス権がありません")
	}
	return err
}
