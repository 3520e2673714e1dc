package proc

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sys/windows"
)

// command returns a command that has the program's full path, and its whole command line.
func command(spec Spec) (*exec.Cmd, error) {
	if len(spec.Argv) == 0 {
		return shellCommand(spec.Shell)
	}
	path, err := findProgram(spec.Argv[0], spec.Dir)
	if err != nil {
		return nil, err
	}
	if ext := strings.ToLower(filepath.Ext(path)); ext != ".cmd" && ext != ".bat" {
		return &exec.Cmd{Path: path, SysProcAttr: &syscall.SysProcAttr{CmdLine: windows.ComposeCommandLine(spec.Argv)}}, nil
	}
	// A batch file's arguments pass through cmd.exe, for which Go does not quote.
	line := ""
	for _, word := range append([]string{path}, spec.Argv[1:]...) {
		if strings.ContainsAny(word, "\"%\r\n") {
			return nil, fmt.Errorf(`%s is a batch file, and cannot safely be given %q; name the real .exe, or leave out " and %%`, path, word)
		}
		if word == "" || strings.ContainsAny(word, " \t&|<>^(),;=!") {
			// The program behind the batch file would take \" for a quote inside the word.
			word = `"` + word + word[len(strings.TrimRight(word, `\`)):] + `"`
		}
		line += word + " "
	}
	return shellCommand(line)
}

func shellCommand(line string) (*exec.Cmd, error) {
	shell, err := findProgram(cmp.Or(os.Getenv("ComSpec"), "cmd.exe"), "")
	if err != nil {
		return nil, err
	}
	return &exec.Cmd{Path: shell, SysProcAttr: &syscall.SysProcAttr{CmdLine: `"` + shell + `" /d /v:off /s /c "` + line + `"`}}, nil
}

// findProgram returns a program's full path, with its extension. A bare name is looked up in
// PATH, and a relative path starts from dir.
func findProgram(name, dir string) (string, error) {
	if !strings.ContainsAny(name, `:\/`) {
		return exec.LookPath(name)
	}
	if filepath.VolumeName(name) == "" && !os.IsPathSeparator(name[0]) {
		name = filepath.Join(dir, name)
	}
	path, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	return exec.LookPath(path)
}
