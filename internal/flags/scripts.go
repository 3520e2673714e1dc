package flags

import (
	"path"
	"slices"
	"strings"

	"nightledger.example/ledger/internal/text"
)

var (
	// shellWord matches a word with its quotes, or what separates two commands.
	shellWord = text.Pattern(`(?:"[^"]*"|'[^']*'|[^\s"';&|()<>])+|[;&|()\n]+|[<>]+\s*\S*`)
	// runsNext matches the words after which a script's name may follow.
	runsNext = text.Pattern(`^(?:(?:ba|z|da|k|fi)?sh|python[\d.]*|py|node|ruby|perl|php|lua|rscript|pwsh|powershell|cmd|call|source|\.|deno|bun|tsx|ts-node|` +
		`env|timeout|time|nice|nohup|sudo|exec|xvfb-run|uv|poetry|pipenv|bundle|npx|go|run|wsl|bypass|if|then|else|do|!|\{)$`)
	// skipped matches options, variables and durations.
	skipped = text.Pattern(`^(?:-.*|pipefail|errexit|nounset|xtrace|/[a-z]|\w+=.*|\d+[smh]?)$`)
)

// taskFiles are the files in which a task runner finds what to run.
var taskFiles = map[string][]string{
	"make": {"makefile", "gnumakefile"}, "gmake": {"makefile", "gnumakefile"}, "just": {"justfile", ".justfile"},
	"rake": {"rakefile"}, "task": {"taskfile.yml", "taskfile.yaml"},
}

// scriptsOf returns the files that some checks run, each with its check. The paths are in lower
// case, as Windows and macOS ignore case. One that a check gives in full stays absolute.
func scriptsOf(checks []string, folder string) map[string]string {
	scripts := map[string]string{}
	for _, check := range checks {
		for _, script := range filesRun(strings.ToLower(strings.ReplaceAll(check, `\`, "/")), strings.ToLower(folder)) {
			scripts[script] = check
		}
	}
	return scripts
}

// filesRun returns the words of a command line that may name a program. A file that a command
// only reads, as in `grep done notes.txt`, is what the agent is meant to change.
func filesRun(line, folder string) (files []string) {
	resolve := func(name string) string {
		if strings.HasPrefix(name, "/") || strings.Contains(name, ":/") {
			return name
		}
		return path.Join(folder, name)
	}
	words := shellWord().FindAllString(line, -1)
	isProgram := true
	for i, raw := range words {
		word := strings.NewReplacer(`"`, "", "'", "").Replace(raw)
		program := strings.TrimSuffix(path.Base(word), ".exe")
		next := strings.Trim(strings.Join(words[i+1:min(i+2, len(words))], ""), `"'`)
		switch {
		case strings.ContainsAny(raw[:1], ";&|()\n"):
			isProgram = true
		case !isProgram || skipped().MatchString(word) || runsNext().MatchString(program):
		case word == "cd":
			folder = resolve(next)
			isProgram = false
		case isExamined(words[i+1:]):
			isProgram = false
		case taskFiles[program] != nil:
			files = append(files, tasksOf(program, words[i+1:], resolve)...)
			isProgram = false
		default:
			// Windows finds a script without its extension, and `python -m` a module.
			for _, extension := range []string{"", ".cmd", ".bat", ".ps1", ".py"} {
				files = append(files, resolve(word+extension))
			}
			if i > 0 && word != raw && slices.Contains([]string{"-c", "-lc", "-ec", "/c", "-command"}, words[i-1]) {
				files = append(files, filesRun(raw[1:len(raw)-1], folder)...)
			}
			isProgram = false
		}
	}
	return files
}

// isExamined reports whether the rest of a command pipes its output to a program that judges it.
// The command is then what is tested, and not the check.
func isExamined(rest []string) bool {
	end := slices.IndexFunc(rest, func(word string) bool { return strings.ContainsAny(word[:1], ";&|()\n") })
	return end >= 0 && end+1 < len(rest) && rest[end] == "|" && slices.Contains([]string{"grep", "diff", "cmp", "jq", "findstr"}, rest[end+1])
}

// tasksOf returns the files of a task runner that is given some arguments.
func tasksOf(runner string, args []string, resolve func(string) string) (files []string) {
	folder := "."
	for i, arg := range args[:max(0, len(args)-1)] {
		switch arg {
		case "-c":
			folder = args[i+1]
		case "-f":
			files = append(files, resolve(args[i+1]))
		}
	}
	for _, name := range taskFiles[runner] {
		files = append(files, resolve(path.Join(folder, name)))
	}
	return files
}

// checkThatRuns returns the check that runs a file, or "".
func (r *reader) checkThatRuns(name string) string {
	name = strings.ToLower(name)
	for script, check := range r.scripts {
		// A check may spell the path in full, or from a variable such as $PWD.
		fromElsewhere := strings.ContainsAny(script, "$%:") || strings.HasPrefix(script, "/")
		if name != "" && (script == name || fromElsewhere && strings.HasSuffix(script, "/"+name)) {
			return check
		}
	}
	return ""
}
