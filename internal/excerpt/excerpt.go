// Package excerpt chooses the part of a failed check's output that says what failed.
package excerpt

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"nightledger.example/ledger/internal/order"
	"nightledger.example/ledger/internal/text"
)

var (
	// failedTest matches the line with which a test runner names a test that failed.
	failedTest = text.Pattern(`^(?:--- FAIL: |FAILED \S|(?:FAIL|ERROR):? +\S|not ok \d|[●✕✖×✗] (?:[^Cf]|C[^o]|f[^a])|rspec \S|\d+\) \S|---- \S+ stdout|thread '.*panicked at )|` +
		`\.\.\. (?:FAILED|FAIL|ERROR)$|<<< (?:FAILURE|ERROR)!|\S > \S.* FAILED$|^\w+#test_\w+`)
	// summary matches the lines that have such a form, and name only a package, a file or a count.
	summary = text.Pattern(`^FAIL\t|^FAIL +\S+\.[jt]sx?( \(.*\))?$|^FAILED \(|Tests run: |^\d+\) (?:Failure|Error):$`)
	// place matches a file with a line number.
	place = text.Pattern(`\w\.[a-z]{1,5}(?::\d+|\(\d+,\d+\)|:\[\d+,)|File ".*", line \d+`)
	// library matches the places that are not the project's own.
	library = text.Pattern(`node_modules|site-packages|/lib/python|<frozen|node:internal|/gems/|/rustc/|\.cargo/|/src/(?:testing|runtime)/|at (?:org\.junit|org\.opentest4j|java\.|jdk\.|org\.apache\.maven)|(?i:warning)`)
	// cause matches the line that says what was wrong.
	cause = text.Pattern(`(?i)(?:error|exception)(?:\[\w+\]| \[\w+\]| TS\d+)?:|^E {2,}\S|^panic:|assertion.*failed|\bexpected\b|not found|no such file`)
)

// Output is a check's output: its standard output, and then its errors.
type Output []string

// lines calls each with the lines that have a word or a number, until it returns false.
func (o Output) lines(each func(line string) bool) {
	const longest = 400
	for _, stream := range o {
		for line := range strings.Lines(stream) {
			line = strings.TrimSpace(line[:min(len(line), longest)])
			if strings.ContainsFunc(line, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) && !each(strings.ToValidUTF8(line, "")) {
				return
			}
		}
	}
}

// findings are the first line of each kind. A place and a cause that follow the test replace those before it.
type findings struct{ test, place, cause string }

func (o Output) find() (f findings) {
	var afterTest findings
	for line := range o.lines {
		if f.test == "" && failedTest().MatchString(line) && !summary().MatchString(line) {
			f.test = line
		}
		to := &f
		if f.test != "" {
			to = &afterTest
		}
		if to.place == "" && place().MatchString(line) && !library().MatchString(line) {
			to.place = line
		}
		if to.cause == "" && line != f.test && cause().MatchString(line) && !summary().MatchString(line) {
			to.cause = line
		}
		if afterTest.place != "" && afterTest.cause != "" {
			break
		}
	}
	return findings{f.test, cmp.Or(afterTest.place, f.place), cmp.Or(afterTest.cause, f.cause)}
}

// Quote returns a few lines of at most so many characters in all: the failing test, its file and
// line, and the error. The last lines of each stream stand in for those that it does not find.
func (o Output) Quote(characters int) string {
	f := o.find()
	var lines []string
	add := func(line string) {
		if line != "" && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	add(f.test)
	add(f.place)
	add(f.cause)
	if f.test == "" || f.place == "" {
		for _, stream := range o {
			last := slices.Collect(Output{stream[max(0, len(stream)-4<<10):]}.lines)
			for _, line := range last[max(0, len(last)-max(1, 3-len(lines))):] {
				add(line)
			}
		}
	}
	// Each line gets an equal share, and leaves what it does not need to the longer ones.
	byLength := order.Sorted(slices.Values(lines), func(a, b string) int { return len(a) - len(b) })
	for i, line := range byLength {
		short := shorten(line, characters/(len(lines)-i)-1)
		characters -= utf8.RuneCountInString(short) + 1
		lines[slices.Index(lines, line)] = short
	}
	return strings.Join(lines, "\n")
}

// shorten cuts a line. It takes the folders out of a path first, so that the file and its line stay.
func shorten(line string, characters int) string {
	if utf8.RuneCountInString(line) > characters {
		line = folders().ReplaceAllString(line, "…$1")
	}
	return text.Head(line, max(characters, 2))
}

var folders = text.Pattern(`(?:[A-Za-z]:)?(?:[/\\][^\s/\\"]+){2,}([/\\])`)

// Passage returns at most so many bytes for an agent to read: the whole output if it fits, and
// otherwise the lines around the first failure, and the end of each stream.
func (o Output) Passage(size int) string {
	var parts []string
	streams := slices.DeleteFunc(slices.Clone(o), func(stream string) bool { return strings.TrimSpace(stream) == "" })
	f := o.find()
	for _, stream := range streams {
		room := size / len(streams)
		if len(stream) <= room {
			parts = append(parts, stream)
			continue
		}
		first := len(stream)
		for _, line := range []string{f.test, f.place, f.cause} {
			if at := strings.Index(stream, line); line != "" && at >= 0 {
				first = min(first, max(0, at-room/8))
			}
		}
		if first < len(stream)-room {
			room /= 2
			parts = append(parts, "[…]\n"+stream[first:first+room])
		}
		parts = append(parts, "[…]\n"+stream[len(stream)-room:])
	}
	return strings.TrimSpace(strings.ToValidUTF8(strings.Join(parts, "\n"), ""))
}
