package agents

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/text"
)

// find returns the path of an agent's program.
func find(agent config.Agent, lang text.Lang) (string, error) {
	var tried []string
	for _, alternatives := range places(agent) {
		if found := newest(alternatives); found != "" {
			return filepath.Abs(found)
		}
		tried = append(tried, alternatives...)
	}
	if os.Getenv("AGENT_CLI") != "" {
		return "", errors.New(lang.F("there is no program %s; correct AGENT_CLI, or unset it", "プログラム %s がありません。AGENT_CLI を直すか、解除してください", tried[0]))
	}
	return "", errors.New(lang.F("no program for %s was found; install it, or set agents.%[1]s.command. Tried: %s",
		"%s のプログラムが見つかりません。インストールするか、agents.%[1]s.command を設定してください。探した場所: %s", agent.Name, describePlaces(tried)))
}

// places returns where to look, in order. Each is a name on PATH, a path or a glob,
// and within one group the newest version wins.
func places(agent config.Agent) (all [][]string) {
	if override := os.Getenv("AGENT_CLI"); override != "" {
		return [][]string{{override}}
	}
	known := clis[agent.Kind]
	if len(agent.Command) > 0 {
		all = append(all, agent.Command[:1])
		if agent.Kind == config.KindACP && filepath.Base(agent.Command[0]) == agent.Command[0] {
			return append(all, inUsualFolders(agent.Command[0])...)
		}
		// A wrapper's arguments would mean nothing to the program itself.
		name := filepath.Base(agent.Command[0])
		if known == nil || !strings.EqualFold(strings.TrimSuffix(name, filepath.Ext(name)), known.program) {
			return all
		}
	}
	if known == nil {
		return nil
	}
	all = append(all, []string{known.program})
	all = append(all, inUsualFolders(known.program)...)
	for _, place := range known.places {
		if name, rest, variable := strings.Cut(strings.TrimPrefix(place, "%"), "%"); !variable {
			all = append(all, []string{filepath.Clean(place)})
		} else if root := os.Getenv(name); root != "" {
			all = append(all, []string{filepath.Join(root, rest)})
		}
	}
	var extensions []string
	for _, extension := range known.extensions {
		for _, editor := range []string{".vscode*", ".cursor*", ".windsurf*", ".local/share/code-server"} {
			extensions = append(extensions, filepath.Join("~", editor, "extensions", extension))
		}
	}
	return append(all, extensions)
}

func inUsualFolders(program string) (all [][]string) {
	for _, folder := range usualFolders() {
		all = append(all, []string{filepath.Join(folder, program)})
	}
	return all
}

// usualFolders are where installers put programs, and a scheduler's PATH does not reach.
func usualFolders() []string {
	if runtime.GOOS == "windows" {
		return []string{"~/.local/bin", filepath.Join(cmp.Or(os.Getenv("APPDATA"), "~/AppData/Roaming"), "npm"), "~/scoop/shims", "~/.bun/bin"}
	}
	folders := []string{"~/.local/bin", "~/.npm-global/bin", "~/.bun/bin", "~/.volta/bin", "~/.nvm/versions/node/*/bin"}
	// A test or a sandbox changes HOME to keep away from the machine's own agents.
	if account, err := user.Current(); err == nil && filepath.Clean(os.Getenv("HOME")) == filepath.Clean(account.HomeDir) {
		folders = append(folders, "/opt/homebrew/bin", "/usr/local/bin")
	}
	return folders
}

// describePlaces lists the places that were tried, within the length of a line in a report.
func describePlaces(tried []string) string {
	var words []string
	for _, place := range tried {
		if editor, _, ok := strings.Cut(filepath.ToSlash(place), "/extensions/"); ok && strings.HasPrefix(place, "~") {
			place = filepath.Join(editor, "extensions")
		} else if filepath.Base(place) == place {
			place = "PATH (" + place + ")"
		}
		if !slices.Contains(words, place) {
			words = append(words, place)
		}
	}
	return strings.Join(words, ", ")
}

var (
	version = text.Pattern(`\d+(?:\.\d+)+`)
	digits  = text.Pattern(`\d+`)
)

// newest returns the program with the highest version in its path, so 2.10 beats 2.9,
// or else the one written last. On Windows a name takes .exe before .cmd, and is never
// the shell script that npm leaves beside them.
func newest(places []string) string {
	best, bestRank := "", ""
	for _, place := range places {
		for _, path := range expand(place) {
			program, err := exec.LookPath(path)
			info, statErr := os.Stat(program)
			if err != nil || statErr != nil {
				continue
			}
			numbers := version().FindAllString(program, -1)
			if numbers == nil && !strings.Contains(place, hashed) {
				numbers = []string{program}
			}
			rank := digits().ReplaceAllStringFunc(strings.Join(numbers, " "), func(n string) string { return fmt.Sprintf("%020s", n) })
			rank += fmt.Sprintf(" %020d", info.ModTime().Unix())
			if rank > bestRank {
				best, bestRank = program, rank
			}
		}
	}
	return best
}

// hashed marks a glob over folders whose names are hashes, and so say nothing of age.
const hashed = "[0-9a-f]*"

// expand returns a place as written, and what it matches as a glob.
func expand(place string) []string {
	paths := []string{home.Tilde(place)}
	if !strings.ContainsAny(place, "*?[") {
		return paths
	}
	if strings.HasPrefix(place, "~") {
		// The user's folder is no glob, whatever it is called.
		place = strings.ReplaceAll(home.Tilde("~"), "[", "[[]") + place[1:]
	}
	endings := []string{""}
	if runtime.GOOS == "windows" {
		endings = []string{".exe", ".cmd", ""}
	}
	for _, ending := range endings {
		matches, _ := filepath.Glob(place + ending)
		paths = append(paths, matches...)
	}
	return paths
}

// shellName returns what a person would type to start a program.
func shellName(program, name string) string {
	if os.Getenv("AGENT_CLI") != "" {
		return name
	}
	if onPath, _ := exec.LookPath(filepath.Base(program)); onPath == program {
		return filepath.Base(program)
	}
	return program
}

// withNode returns a PATH on which an npm program finds the Node that it was installed
// beside, or "" if it needs no help.
func withNode(program string) string {
	folder := filepath.Dir(program)
	if _, err := exec.LookPath(filepath.Join(folder, "node")); err != nil {
		return ""
	}
	if _, err := exec.LookPath("node"); err == nil {
		return ""
	}
	return strings.Join(append(filepath.SplitList(os.Getenv("PATH")), folder), string(os.PathListSeparator))
}
