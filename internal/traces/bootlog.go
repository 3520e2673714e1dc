// Package traces writes and reads what a run leaves outside the log: boot.log, the
// run lock and the killswitch. They work when the log, or the settings, do not.
package traces

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/sys/atomicfile"
	"nightledger.example/ledger/internal/sys/regularfile"
	"nightledger.example/ledger/internal/text"
)

const (
	keptLines = 500
	// maxLineLength is in characters, and keptBytes is room for keptLines of them.
	maxLineLength = 1000
	keptBytes     = 2 << 20
)

// Line is a line of boot.log: "[time] phase text (tags)".
type Line struct {
	Time  time.Time
	Phase events.Phase
	// Text follows the phase. On exit it begins with the code.
	Text string
	// The tags. Night is not known yet when a run writes its first line.
	Reason     events.Reason
	Run, Night string
	Shifted    bool
}

func (l Line) String() string {
	var tags []string
	for _, tag := range [][2]string{{"reason", string(l.Reason)}, {"run", l.Run}, {"night", l.Night}} {
		if tag[1] != "" {
			tags = append(tags, tag[0]+"="+tag[1])
		}
	}
	if l.Shifted {
		tags = append(tags, "clock=shifted")
	}
	s := fmt.Sprintf("[%s] %s %s", l.Time.Format(time.RFC3339), l.Phase, text.Head(text.Line(l.Text), maxLineLength))
	if len(tags) > 0 {
		s += " (" + strings.Join(tags, " ") + ")"
	}
	return s
}

// Code is the exit code that an exit line states.
func (l Line) Code() int {
	first, _, _ := strings.Cut(l.Text, " ")
	if code, err := strconv.Atoi(first); err == nil && l.Phase == events.PhaseExit {
		return code
	}
	return 0
}

var linePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\[([^\]]+)\] (start|warn|abort|exit)\b ?(.*?)(?: \(((?:(?:reason|run|night|clock)=[\w-]+ ?)+)\))?$`)
})

func parseLine(raw string) (l Line, ok bool) {
	m := linePattern().FindStringSubmatch(strings.TrimSpace(raw))
	if m == nil {
		return l, false
	}
	if err := l.Time.UnmarshalText([]byte(m[1])); err != nil {
		return l, false
	}
	l.Phase = events.Phase(m[2])
	l.Text = m[3]
	for tag := range strings.FieldsSeq(m[4]) {
		switch name, value, _ := strings.Cut(tag, "="); name {
		case "reason":
			l.Reason = events.Reason(value)
		case "run":
			l.Run = value
		case "night":
			l.Night = value
		default:
			l.Shifted = true
		}
	}
	return l, true
}

// Append adds a line to boot.log, and trims the file to its last 500.
func Append(dir home.Dir, line Line) error {
	// The lock keeps a trim from losing another run's line. The line is written even without the
	// lock.
	lock, _ := Acquire(context.Background(), dir, "boot", 200*time.Millisecond)
	defer lock.Release()
	old := readEnd(dir.BootLog())
	file, err := regularfile.Open(dir.BootLog(), os.O_WRONLY|os.O_APPEND|os.O_CREATE)
	if err != nil {
		return err
	}
	added := line.String() + "\n"
	if old != "" && !strings.HasSuffix(old, "\n") {
		added = "\n" + added
	}
	_, err = file.WriteString(added)
	if err = errors.Join(err, file.Close()); err != nil {
		return err
	}
	if lines := strings.SplitAfter(old+added, "\n"); len(lines)-1 > keptLines {
		return atomicfile.Write(dir.BootLog(), []byte(strings.Join(lines[len(lines)-1-keptLines:], "")))
	}
	return nil
}

func readEnd(path string) string {
	raw, _, _ := regularfile.ReadEnd(path, keptBytes)
	return string(raw)
}

// Read returns the lines of boot.log that can be parsed. Each line of a run
// has the night that any of them names.
func Read(dir home.Dir) (lines []Line) {
	nights := map[string]string{}
	// A wrapper script writes in the console's code page.
	for raw := range strings.Lines(readEnd(dir.BootLog())) {
		if line, ok := parseLine(text.DecodeFile([]byte(raw))); ok {
			lines = append(lines, line)
			if line.Run != "" && line.Night != "" {
				nights[line.Run] = line.Night
			}
		}
	}
	for i, line := range lines {
		if line.Night == "" {
			lines[i].Night = nights[line.Run]
		}
	}
	return lines
}
