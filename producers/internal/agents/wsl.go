package agents

import (
	"path/filepath"
	"slices"
	"strings"
)

// WSLKillScript ends each process that has its first argument as an entry of its environment.
// It makes three rounds, for processes that fork meanwhile.
const WSLKillScript = `for round in 1 2 3; do
	for dir in /proc/[0-9]*; do
		if tr '\0' '\n' <"$dir/environ" | grep -qxF -e "$1"; then kill -s KILL "${dir#/proc/}"; fi
	done
done 2>/dev/null
`

// WSLKill returns the command that reads [WSLKillScript] from stdin and runs it in the agent's
// distribution, as the agent's user. It returns nil unless the agent is started by wsl.exe itself.
func (c Command) WSLKill(mark string) []string {
	if name := strings.ToLower(filepath.Base(c.Argv[0])); name != "wsl" && name != "wsl.exe" {
		return nil
	}
	argv := []string{c.Argv[0]}
	options := c.Argv[1:]
	for len(options) > 1 {
		switch {
		case options[0] == "~":
			options = options[1:]
		case slices.Contains([]string{"-d", "--distribution", "--distribution-id", "-u", "--user"}, options[0]):
			argv = append(argv, options[:2]...)
			options = options[2:]
		case options[0] == "--cd" || options[0] == "--shell-type":
			options = options[2:]
		default:
			options = nil
		}
	}
	return append(argv, "--exec", "sh", "-s", mark)
}
