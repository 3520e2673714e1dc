// Package term writes to a terminal, or plainly to anything else.
package term

import (
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"nightledger.example/ledger/internal/text"
)

// Style is a colour.
type Style string

// The styles. Colour is never the only sign of a status.
const (
	Plain  Style = ""
	Bold   Style = "1"
	Dim    Style = "2"
	Red    Style = "31"
	Green  Style = "32"
	Yellow Style = "33"
	Cyan   Style = "36"
)

// Out is where text for a person goes, usually standard output or standard error.
type Out struct {
	to io.Writer
	// Live is whether a line can be redrawn.
	Live   bool
	colour bool
}

// Interactive reports whether a file is a terminal.
func Interactive(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// HasInput reports, without reading, whether a file is a pipe, a socket, or a plain file that
// nobody has begun to read. One that is partly read belongs to a loop in the caller's shell.
func HasInput(file *os.File) bool {
	info, err := file.Stat()
	if err != nil {
		return false
	}
	if !info.Mode().IsRegular() {
		return info.Mode()&(os.ModeNamedPipe|os.ModeSocket) != 0
	}
	offset, err := file.Seek(0, io.SeekCurrent)
	return err == nil && offset == 0 && info.Size() > 0
}

// New detects whether a file is a terminal that takes escapes and colour.
func New(file *os.File) *Out {
	live := term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb" && enableEscapes(file)
	return &Out{file, live, live && os.Getenv("NO_COLOR") == ""}
}

// Into returns an Out that writes plain text, 80 columns wide.
func Into(to io.Writer) *Out { return &Out{to: to} }

func (o *Out) Write(p []byte) (int, error) { return o.to.Write(p) }

// Print writes lines. It ignores errors, so a closed output never stops ledger's work.
func (o *Out) Print(lines ...string) { _, _ = io.WriteString(o.to, strings.Join(lines, "\n")+"\n") }

// Paint colours s, if colour is wanted.
func (o *Out) Paint(style Style, s string) string {
	if !o.colour || style == Plain {
		return s
	}
	return "\x1b[" + string(style) + "m" + s + "\x1b[0m"
}

// Redraw replaces the current line with s, cut so that it never wraps. With "" it
// clears the line.
func (o *Out) Redraw(s string) {
	if !o.Live {
		return
	}
	_, _ = io.WriteString(o.to, "\r\x1b[K"+text.Fit(s, o.Columns()-1))
}

// Columns is the terminal's width, or 80.
func (o *Out) Columns() int {
	if file, ok := o.to.(*os.File); ok {
		if columns, _, err := term.GetSize(int(file.Fd())); err == nil && columns >= 20 {
			return columns
		}
	}
	return 80
}

// Table lines rows up by their width on the screen, so Japanese text lines up too.
func Table(rows [][]string) []string {
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], text.Width(cell))
		}
	}
	lines := make([]string, len(rows))
	for n, row := range rows {
		for i, cell := range row[:len(row)-1] {
			lines[n] += text.Pad(cell, widths[i]+2)
		}
		lines[n] = strings.TrimRight(lines[n]+row[len(row)-1], " ")
	}
	return lines
}
