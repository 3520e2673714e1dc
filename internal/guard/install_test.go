package guard

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func (s fixture) read(path string) string {
	content, err := os.ReadFile(path)
	s.must(err)
	return string(content)
}

func (s fixture) change(want bool, change func(string) (Outcome, error), path string) string {
	s.Helper()
	if outcome, err := change(path); err != nil || outcome.Changed != want {
		s.Fatalf("got %+v and %v, want changed to be %v", outcome, err, want)
	}
	content := s.read(path)
	if !json.Valid([]byte(strings.TrimPrefix(content, byteOrderMark))) {
		s.Fatalf("not JSON: %s", content)
	}
	return content
}

func TestInstallLeavesTheRestAsItWas(t *testing.T) {
	s := newFixture(t)
	const other = `{"matcher": "Bash", "hooks": [{"type": "command", "command": "lint \u0026"}]}`
	for _, before := range []string{
		"{}\n",
		`{"z":1.0,"a":[]}`,
		`{"z": [1e999, -0.5E+3], "a": "\ud800"}`,
		`{"z":` + strings.Repeat("[", 50) + strings.Repeat("]", 50) + `}`,
		"{\n  \"z\": 1}",
		"{\"z\": 1,\n \"a\": \"\x95\"}",
		"{\n\t\"z\": 1,\n\t\"a\": \"日本語\"\n}",
		byteOrderMark + "{\r\n    \"hooks\": {\r\n        \"Stop\": []\r\n    },\r\n    \"model\": \"x\"\r\n}\r\n",
		"{\n  \"hooks\": {\n    \"PreToolUse\": [\n      " + other + "\n    ]\n  }\n}\n",
		`{"hooks": {}, "hooks": {"PreToolUse": [null, ` + other + `]}}`,
	} {
		for _, direct := range []bool{false, true} {
			path, hook := s.put("settings.json", before), Hook{"/bin/ledger", filepath.Join(s.user, "it's $HOME 夜"), direct}
			after := s.change(true, hook.Install, path)
			if strings.Contains(before, "\r") && strings.Count(after, "\r\n") != strings.Count(after, "\n") || strings.Contains(before, "\t") && strings.Contains(after, "  ") {
				t.Errorf("the layout is mixed: %q", after)
			}
			s.change(false, hook.Install, path)
			moved := Hook{"/opt/ledger", hook.Home, direct}
			if got := s.change(true, moved.Install, path); got != strings.Replace(after, "/bin/", "/opt/", 1) {
				t.Errorf("after a move: %s", got)
			}
			second := Hook{"/bin/ledger", s.home, direct}
			s.change(false, second.Uninstall, path)
			s.change(true, second.Install, path)
			if got := s.change(true, hook.Uninstall, path); strings.Count(got, "--home") != 1 || strings.Contains(got, "夜") {
				t.Errorf("with the second home alone: %s", got)
			}
			if got := s.change(true, second.Uninstall, path); got != before {
				t.Errorf("got %q, want %q", got, before)
			}
		}
	}
}

func TestAHookThatSharesItsGroup(t *testing.T) {
	s := newFixture(t)
	const others = `{"hooks":{"PreToolUse":[{"matcher":"Edit","hooks":[{"command":"lint"}`
	path := s.put("settings.json", others+`,{"command":"ledger schedule guard --home=/night"}]}]}}`)
	if got := s.change(true, Hook{Program: "/bin/ledger", Home: "/night"}.Install, path); !strings.HasPrefix(got, others+"]},") || strings.Count(got, "guard") != 1 {
		t.Errorf("got %s", got)
	}
}

func TestBadSettingsAreLeftAlone(t *testing.T) {
	s := newFixture(t)
	for _, before := range []string{`{"a": 1,}`, "// why\n{}", `{`, `[]`, `null`, `{"hooks": []}`, `{"hooks": {"PreToolUse": {}}}`, "\xff\xfe{\x00}\x00"} {
		path := s.put("settings.json", before)
		if _, err := (Hook{Program: "/bin/ledger", Home: s.home}).Install(path); !errors.Is(err, ErrSettings) || s.read(path) != before {
			t.Errorf("%q: %v, and now %q", before, err, s.read(path))
		}
	}
}

func TestInstallGoesThroughALinkAndKeepsTheMode(t *testing.T) {
	s := newFixture(t)
	real := s.put("dotfiles/claude.json", "")
	s.must(os.Chmod(real, 0o640))
	link := s.link(filepath.Join("dotfiles", "claude.json"), "settings.json")
	if s.change(true, Hook{Program: "/bin/ledger", Home: s.home}.Install, link) != s.read(real) {
		t.Error("the link was replaced")
	}
	if info, _ := os.Stat(real); !windows && info.Mode().Perm() != 0o640 {
		t.Errorf("the mode is %v", info.Mode())
	}
}

func TestTheCommandSurvivesTheShellAndFailsClosed(t *testing.T) {
	if windows {
		t.Skip("the hook uses no shell here")
	}
	s := newFixture(t)
	const odd = "夜 $HOME `x` \"it's\" \\"
	hook := Hook{Program: s.put(odd+"/ledger", ""), Home: filepath.Join(s.user, odd)}
	s.must(os.Chmod(hook.Program, 0o700))
	run := func(want int) string {
		t.Helper()
		cmd := exec.Command("sh", "-c", hook.group().Handlers[0].Command)
		out, _ := cmd.Output()
		if got := cmd.ProcessState.ExitCode(); got != want {
			t.Errorf("exit %d, want %d", got, want)
		}
		return string(out)
	}
	s.put(odd+"/ledger", "#!/bin/sh\nprintf '%s|' \"$@\"")
	if got := run(0); got != "schedule|guard|--home|"+hook.Home+"|" {
		t.Errorf("got %s", got)
	}
	s.put(odd+"/ledger", "#!/bin/sh\nkill -KILL $$")
	run(2)
	s.must(os.Remove(hook.Program))
	run(2)
}
