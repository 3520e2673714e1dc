package events

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"nightledger.example/ledger/events/internal/transcode"
)

// maxLine is the longest line that a [Reader] accepts, in bytes.
const maxLine = 1 << 20

// LineError is a line of an export that cannot be read.
type LineError struct {
	Line int
	Err  error
}

func (e *LineError) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Err) }
func (e *LineError) Unwrap() error { return e.Err }

// Line is a line of an export.
type Line struct {
	Event  Event
	Number int
	// Hash is the hash that the line states, and Linked is whether it follows from
	// the line's own bytes and the hash that the line above states.
	Hash   string
	Linked bool
}

// Reader reads an export. It accepts a byte order mark, UTF-16 behind one, CRLF and blank lines, and
// leaves the checking of hashes to the caller.
type Reader struct {
	lines  *bufio.Scanner
	number int
	above  string
}

// NewReader returns a Reader of the export in r.
func NewReader(r io.Reader) *Reader {
	lines := bufio.NewScanner(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, maxLine+len("\r\n"))
	return &Reader{lines: lines}
}

var errLineTooLong = errors.New("it is over 1 MiB, and no event is that long; look for lost line breaks")

// Read returns the next line, [io.EOF] after the last, or a [*LineError].
func (r *Reader) Read() (Line, error) {
	for r.lines.Scan() {
		r.number++
		if len(r.lines.Bytes()) > maxLine {
			return Line{}, &LineError{r.number, errLineTooLong}
		}
		// Concatenated files have a byte order mark where each file starts.
		raw := bytes.TrimSpace(bytes.TrimPrefix(r.lines.Bytes(), []byte("\ufeff")))
		if len(raw) == 0 {
			continue
		}
		event, hash, err := parseLine(raw)
		if err != nil {
			return Line{}, &LineError{r.number, err}
		}
		body, hashed := bytes.CutSuffix(raw, []byte(hashKey+hash+`"}`))
		linked := hashed && string(chainHash([]byte(r.above), body)) == hash
		r.above = hash
		return Line{Event: event, Number: r.number, Hash: hash, Linked: linked}, nil
	}
	switch err := r.lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return Line{}, &LineError{r.number + 1, errLineTooLong}
	case err != nil:
		return Line{}, err
	}
	return Line{}, io.EOF
}

// UnmarshalJSON reads an export line, with or without its hash.
func (e *Event) UnmarshalJSON(raw []byte) (err error) {
	*e, _, err = parseLine(raw)
	return err
}

func parseLine(raw []byte) (e Event, hash string, err error) {
	var line struct {
		envelope
		Seq  uint64          `json:"seq"`
		Data json.RawMessage `json:"data"`
		Hash string          `json:"hash"`
	}
	if bytes.HasPrefix(raw, []byte("\x1f\x8b")) || bytes.HasPrefix(raw, []byte("PK\x03\x04")) {
		return Event{}, "", errors.New("it is compressed; unpack the file first")
	}
	if !utf8.Valid(raw) {
		return Event{}, "", errors.New("it is not UTF-8; save the file as UTF-8")
	}
	if err := json.Unmarshal(raw, &line); err != nil {
		return Event{}, "", fmt.Errorf("it is not an event in JSON: %w", err)
	}
	if err := line.check(); err != nil {
		return Event{}, "", err
	}
	if !bytes.HasPrefix(line.Data, []byte("{")) {
		return Event{}, "", errors.New(`"data" is not an object`)
	}
	if line.envelope.Data, err = transcode.FromJSON(line.Data); err != nil {
		return Event{}, "", fmt.Errorf(`"data" cannot be stored: %w`, err)
	}
	e = line.event()
	if err := e.decodeBody(); err != nil {
		return Event{}, "", fmt.Errorf(`"data" does not fit a %s event: %w`, line.Type, err)
	}
	e.Seq = line.Seq
	return e, line.Hash, nil
}
