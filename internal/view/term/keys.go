package term

import (
	"bufio"
	"os"
	"strings"

	"golang.org/x/term"

	"nightledger.example/ledger/internal/text"
)

// In reads a person's keys and lines from a terminal.
type In struct {
	file   *os.File
	reader *bufio.Reader
}

// NewIn returns the reader of a terminal.
func NewIn(file *os.File) *In { return &In{file, bufio.NewReader(file)} }

// Quit is the key for Ctrl-C, Ctrl-D and the end of the input.
const Quit = "q"

// Key shows a prompt and waits for one key, in lower case and half width. It is "" for a special
// key such as an arrow, whose escape code must not be read as letters.
func (in *In) Key(prompt func()) string {
	if before, err := term.MakeRaw(int(in.file.Fd())); err == nil {
		defer func() { _ = term.Restore(int(in.file.Fd()), before) }()
	}
	prompt()
	key, _, err := in.reader.ReadRune()
	switch {
	case err != nil, key == 3, key == 4:
		return Quit
	case key == 0x1b:
		_, _ = in.reader.Discard(in.reader.Buffered())
		return ""
	}
	return text.Fold(string(key))
}

// Line reads a line. ok is false if the input ends first, as with Ctrl-D.
func (in *In) Line() (line string, ok bool) {
	// What was typed ahead of the prompt may end with the carriage return of raw mode.
	var typed []byte
	for {
		b, err := in.reader.ReadByte()
		if err != nil {
			return "", false
		}
		if b == '\n' || b == '\r' {
			break
		}
		typed = append(typed, b)
	}
	if next, _ := in.reader.Peek(min(1, in.reader.Buffered())); string(next) == "\n" {
		_, _ = in.reader.Discard(1)
	}
	return strings.TrimSpace(text.Decode(typed)), true
}
