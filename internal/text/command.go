package text

import (
	"os"
	"path/filepath"
	"strings"
)

// The names of the command. The long one is for a system on which the accounting
// program has the short one.
const (
	shortCommand = "ledger"
	longCommand  = "nightledger"
)

// Command is what the user types to start this program.
func Command() string { return CommandAt(os.Args[0]) }

// CommandAt is what the user types to start the copy of this program at path.
func CommandAt(path string) string {
	if strings.TrimSuffix(strings.ToLower(filepath.Base(path)), ".exe") == longCommand {
		return longCommand
	}
	return shortCommand
}

// Respell replaces "ledger" with [Command] in the commands of one of this program's own
// texts. Do not pass it a user's or an agent's text.
func Respell(own string) string { return respell(own, Command()) }

func respell(own, command string) string {
	if command == shortCommand {
		return own
	}
	var out strings.Builder
	pieces := strings.Split(own, shortCommand+" ")
	for _, piece := range pieces[:len(pieces)-1] {
		// The end of a longer word or of a path is not a command.
		if last := piece[max(0, len(piece)-1):]; !strings.ContainsAny(last, `abcdefghijklmnopqrstuvwxyz/\.-_`) {
			out.WriteString(piece + command + " ")
		} else {
			out.WriteString(piece + shortCommand + " ")
		}
	}
	return out.String() + pieces[len(pieces)-1]
}
