package cron

import (
	"slices"
	"strconv"
	"strings"
)

// parsed is a crontab line, as cron and then sh read it.
type parsed struct {
	disabled bool
	// when is its five fields, without leading zeros.
	when  string
	words []string
}

func (p parsed) command() string { return strings.Join(p.words[:min(1, len(p.words))], "") }

func (p parsed) is(args []string) bool { return len(p.words) > 0 && slices.Equal(p.words[1:], args) }

func parse(line string) (p parsed) {
	line = strings.TrimSpace(line)
	p.disabled = strings.HasPrefix(line, "#")
	line = strings.TrimLeft(line, "# \t")
	var fields []string
	for len(fields) < 5 && line != "" && (len(fields) == 0 || fields[0][0] != '@') {
		field := strings.Fields(line)[0]
		line = strings.TrimSpace(line[len(field):])
		if strings.Trim(field, "0123456789") == "" {
			n, _ := strconv.Atoi(field)
			field = strconv.Itoa(n)
		}
		fields = append(fields, field)
	}
	// Cron ends the command at a bare %, before sh sees it.
	command, _, _ := strings.Cut(strings.ReplaceAll(line, `\%`, "\x00"), "%")
	p.when = strings.Join(fields, " ")
	p.words = words(strings.ReplaceAll(command, "\x00", "%"))
	return p
}

// words splits a command as sh would, up to a comment. Nothing is expanded.
func words(command string) (all []string) {
	var word strings.Builder
	var quote byte
	open := false
	for i := 0; i < len(command); i++ {
		switch c := command[i]; {
		case c == quote:
			quote = 0
		case c == '\\' && quote != '\'' && i+1 < len(command):
			i++
			open = true
			word.WriteByte(command[i])
		case quote == 0 && (c == '\'' || c == '"'):
			quote = c
			open = true
		case quote == 0 && c == '#' && !open:
			return all
		case quote == 0 && (c == ' ' || c == '\t'):
			if open {
				all = append(all, word.String())
				open = false
			}
			word.Reset()
		default:
			open = true
			word.WriteByte(c)
		}
	}
	if open {
		all = append(all, word.String())
	}
	return all
}
