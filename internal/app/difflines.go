package app

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sourcegraph/go-diff/diff"

	"nightledger.example/ledger/internal/redact"
	"nightledger.example/ledger/internal/text"
)

// These limits keep a page small enough for a phone.
const (
	// partLines is how many lines of a file's diff are shown at a time.
	partLines = 500
	// longestDiffLine is the most characters that are shown of a line. Masking reads up to longestMaskedLine bytes.
	longestDiffLine   = 2000
	longestMaskedLine = 64 << 10
	// maxPatch is the most bytes of a patch that are parsed.
	maxPatch = 32 << 20
)

// LineKind is what a [DiffLine] is.
type LineKind string

// The kinds.
const (
	LineHunk    LineKind = "hunk"
	LineContext LineKind = "context"
	LineAdded   LineKind = "added"
	LineRemoved LineKind = "removed"
)

// DiffLine is a line of a diff.
type DiffLine struct {
	Kind LineKind
	// Number counts in the old file for a removed line, and otherwise in the new one.
	Number int32
	// Text is masked. Omitted is how many more characters the line has.
	Text    string
	Omitted int
	// NoNewline marks the last line of a file that does not end with one.
	NoNewline bool
}

// DiffPart is some of the lines of a file's diff. It has none if the patch is too large to parse.
type DiffPart struct {
	Lines []DiffLine
	// Number counts from 1 to Count.
	Number, Count int
}

// readPart gives some files one part of their lines, with one call of git.
func (c change) readPart(ctx context.Context, files []*ChangedFile, part int) {
	var paths []string
	for _, file := range files {
		paths = append(paths, file.paths...)
	}
	if len(paths) == 0 {
		return
	}
	// Git is stopped if its patch is too large.
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	// The key is "OLDID..NEWID". Unlike a file's name, that is never quoted or trimmed.
	hunks := map[string][]*diff.Hunk{}
	// After an error, the files that were not parsed have no lines, and the page says so.
	_ = c.diff(ctx, []string{"--patch", "--full-index"}, paths, func(patch *bufio.Reader) error {
		limited := &io.LimitedReader{R: patch, N: maxPatch}
		for entries := diff.NewMultiFileDiffReaderOptions(limited, diff.ParseOptions{KeepCR: true}); ; {
			entry, err := entries.ReadFile()
			if limited.N == 0 {
				stop()
			}
			if err != nil || limited.N == 0 {
				return err
			}
			for _, header := range entry.Extended {
				if fields := strings.Fields(header); len(fields) > 1 && fields[0] == "index" {
					hunks[fields[1]] = entry.Hunks
				}
			}
		}
	})
	for _, file := range files {
		found, none := hunks[file.oldID+".."+file.newID], strings.Repeat("0", len(file.oldID))
		// A file that became a link is two entries of the patch.
		if file.Kind == FileRetyped {
			found = slices.Concat(hunks[file.oldID+".."+none], hunks[none+".."+file.newID])
		}
		var lines []DiffLine
		for _, hunk := range found {
			lines = appendHunk(lines, hunk)
		}
		trimUniformCR(lines)
		file.Part = c.partOf(lines, part)
	}
}

// trimUniformCR removes the carriage returns if every line ends with one. Otherwise they may be the change.
func trimUniformCR(lines []DiffLine) {
	if slices.ContainsFunc(lines, func(l DiffLine) bool { return l.Kind != LineHunk && !l.NoNewline && !strings.HasSuffix(l.Text, "\r") }) {
		return
	}
	for i := range lines {
		lines[i].Text = strings.TrimSuffix(lines[i].Text, "\r")
	}
}

// appendHunk adds a hunk's header and its lines, which are not masked yet.
func appendHunk(lines []DiffLine, hunk *diff.Hunk) []DiffLine {
	before, after, read := hunk.OrigStartLine, hunk.NewStartLine, 0
	lines = append(lines, DiffLine{Kind: LineHunk, Text: fmt.Sprintf("@@ -%d,%d +%d,%d @@ %s", before, hunk.OrigLines, after, hunk.NewLines, hunk.Section)})
	for raw := range strings.Lines(string(hunk.Body)) {
		read += len(raw)
		content, ended := strings.CutSuffix(raw[1:], "\n")
		line := DiffLine{Kind: LineContext, Number: after, Text: content, NoNewline: !ended || read == int(hunk.OrigNoNewlineAt)}
		switch raw[0] {
		case '+':
			line.Kind = LineAdded
			after++
		case '-':
			line.Kind, line.Number = LineRemoved, before
			before++
		default:
			before, after = before+1, after+1
		}
		lines = append(lines, line)
	}
	return lines
}

// partOf masks and shortens one part of a file's lines.
func (c change) partOf(lines []DiffLine, number int) *DiffPart {
	part := &DiffPart{}
	part.Lines, part.Number, part.Count = pageOf(lines, number, partLines)
	part.Lines = slices.Clone(part.Lines)
	// A private key may have begun in the part before.
	masker, first := c.masker.Lines(), (part.Number-1)*partLines
	for _, line := range lines[max(0, first-partLines):first] {
		readable(masker, line.Text)
	}
	for i, line := range part.Lines {
		shown := []rune(readable(masker, line.Text))
		part.Lines[i].Text = string(shown[:min(len(shown), longestDiffLine)])
		part.Lines[i].Omitted = max(0, len(shown)-longestDiffLine) + utf8.RuneCountInString(line.Text[min(len(line.Text), longestMaskedLine):])
	}
	return part
}

// readable decodes and masks a line of a file, or a file's name. It spells out control characters,
// since those can make code look like other code.
func readable(masker *redact.Lines, raw string) string {
	if len(raw) > longestMaskedLine {
		raw = strings.ToValidUTF8(raw[:longestMaskedLine], "")
	}
	line := text.Decode([]byte(raw))
	if masked := masker.Mask(line); masked != text.Plain(line) {
		line = masked
	}
	var shown strings.Builder
	for _, r := range line {
		if r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			fmt.Fprintf(&shown, "<U+%04X>", r)
		} else {
			shown.WriteRune(r)
		}
	}
	return shown.String()
}
