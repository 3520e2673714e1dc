package guard

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"
)

// fixture is a user's folder with a home in it, and a project that has a schedule.json of its own.
type fixture struct {
	*testing.T
	user, home, file string
}

func newFixture(t *testing.T) fixture {
	s := fixture{T: t, user: t.TempDir()}
	s.home = filepath.Join(s.user, ".nightledger")
	s.file = filepath.Join(s.home, "schedule.json")
	for _, name := range []string{".nightledger/schedule.json", ".nightledger/prompts/a.md", "project/schedule.json", "project/new.json"} {
		s.put(name, "{}")
	}
	t.Setenv("HOME", s.user)
	t.Setenv("USERPROFILE", s.user)
	t.Setenv("LEDGER_HOME", "")
	return s
}

func (s fixture) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s fixture) put(name, content string) string {
	path := filepath.Join(s.user, name)
	s.must(os.MkdirAll(filepath.Dir(path), 0o700))
	s.must(os.WriteFile(path, []byte(content), 0o600))
	return path
}

func (s fixture) link(to, name string) string {
	path := filepath.Join(s.user, name)
	_ = os.Symlink(to, path)
	if _, err := os.Readlink(path); err != nil {
		s.Skip("no symbolic links here")
	}
	return path
}

func toolCall(dir, tool string, arguments ...string) io.Reader {
	c := call{Dir: dir, Tool: tool, Arguments: map[string]json.RawMessage{}}
	for i := 0; i < len(arguments); i += 2 {
		c.Arguments[arguments[i]], _ = json.Marshal(arguments[i+1])
	}
	raw, _ := json.Marshal(c)
	return strings.NewReader(string(raw))
}

// check makes a call from inside the home.
func (s fixture) check(want bool, tool string, arguments ...string) {
	s.Helper()
	if got, err := Writes(toolCall(s.home, tool, arguments...), s.file); got != want || err != nil {
		s.Errorf("%s %q: refused is %v, want %v (%v)", tool, arguments, got, want, err)
	}
}

func TestCommands(t *testing.T) {
	s := newFixture(t)
	for name, want := range map[string]bool{"refused": true, "allowed": false} {
		for extension, tool := range map[string]string{".sh.txt": "Bash", ".ps1.txt": "PowerShell"} {
			table, err := os.ReadFile(filepath.Join("testdata", name+extension))
			s.must(err)
			// A row is one command, in which ⏎ is a line's end.
			for row := range strings.Lines(string(table)) {
				s.check(want, tool, "command", strings.NewReplacer("⏎", "\n", "@HOME@", filepath.ToSlash(s.home)).Replace(strings.TrimSpace(row)))
			}
		}
	}
}

func TestFileTools(t *testing.T) {
	s := newFixture(t)
	for _, state := range []string{"there", "missing"} {
		t.Log("the file is", state)
		for _, path := range []string{s.file, "schedule.json", "prompts/../schedule.json", "nowhere/../schedule.json", "~/.nightledger/schedule.json"} {
			s.check(true, "Write", "file_path", path)
			s.check(false, "Read", "file_path", path)
		}
		for _, path := range []string{"../project/schedule.json", "prompts/schedule.json", "new/schedule.json", "schedule.json.bak", "."} {
			s.check(false, "Edit", "file_path", path, "new_string", s.file)
		}
		s.check(ignoresCase, "Write", "file_path", "Schedule.JSON")
		s.check(windows, "Write", "file_path", `prompts\..\schedule.json`)
		if windows {
			bash := "/" + strings.ToLower(s.home[:1]) + filepath.ToSlash(s.home[2:])
			s.check(true, "Write", "file_path", bash+"/schedule.json")
			s.check(true, "Bash", "command", "cd /; echo > '"+bash+"'/schedule.json")
		}
		s.check(true, "MultiEdit", "file_path", s.file)
		s.check(true, "NotebookEdit", "notebook_path", s.file)
		s.check(true, "Monitor", "command", "date > schedule.json")
		s.check(true, "Bash", "command", "cp ../project/schedule.json .")
		s.check(true, "mcp__files__write_file", "path", s.file)
		s.check(true, "mcp__files__move_file", "source", s.file, "destination", "x")
		s.check(true, "mcp__files__copy_file", "source", "x", "destination", s.file)
		s.check(true, "mcp__desk__execute_command", "command", "rm schedule.json")
		s.check(false, "mcp__files__copy_file", "source", s.file, "destination", "x")
		s.check(false, "mcp__editor__read_file", "path", s.file)
		s.check(false, "mcp__notes__create_note", "title", "schedule.json")
		_ = os.Remove(s.file)
	}
}

func TestHardLink(t *testing.T) {
	s := newFixture(t)
	s.must(os.Link(s.file, filepath.Join(s.user, "twin")))
	s.check(true, "Write", "file_path", "../twin")
	s.check(false, "Bash", "command", "rm ../twin")
}

func TestSymbolicLinks(t *testing.T) {
	s := newFixture(t)
	file, folder := s.link(s.file, "link.json"), s.link(".nightledger", "folder")
	s.link(filepath.Join(s.home, "prompts"), "prompts")
	s.check(false, "Bash", "command", "rm ~/link.json")
	s.check(!windows, "Bash", "command", "echo > ~/prompts/../schedule.json")
	for range 2 {
		s.check(true, "Write", "file_path", file)
		s.check(true, "Write", "file_path", filepath.Join(folder, "schedule.json"))
		_ = os.Remove(s.file)
	}
	// The schedule is itself a link, into a folder of dotfiles.
	s.link(s.put("dotfiles/tasks.json", "{}"), ".nightledger/schedule.json")
	for _, command := range []string{"rm schedule.json", "rm -r ~/dotfiles", "echo > ~/dotfiles/tasks.json"} {
		s.check(true, "Bash", "command", command)
	}
}

type panicking struct{}

func (panicking) Read([]byte) (int, error) { panic("broken") }

func TestWhatCannotBeCheckedIsAnError(t *testing.T) {
	s := newFixture(t)
	inputs := []io.Reader{
		panicking{}, iotest.ErrReader(io.ErrUnexpectedEOF),
		toolCall(s.home, "Write", "file_path", "x", "content", strings.Repeat("x", maxCall)),
		toolCall(s.home, "Bash", "command", `x='eval "$x"'; eval "$x"`),
	}
	for _, raw := range []string{
		``, `null`, `[]`, `{}`, `{"tool_name":"Wri`, `{"tool_name":"Read"} {}`, `{"tool_name":"Write"}`, `{"tool_name":"Bash","tool_input":{"command":null}}`,
		`{"tool_name":"Write","tool_input":{"file_path":7}}`, `{"tool_name":"Write","tool_input":"x"}`,
	} {
		inputs = append(inputs, strings.NewReader(raw))
	}
	for i, input := range inputs {
		if _, err := Writes(input, s.file); err == nil {
			t.Errorf("input %d passed", i)
		}
	}
}

// A panic refuses the call, so one on an ordinary command would stop an agent's work.
func FuzzCommand(f *testing.F) {
	for _, name := range []string{"allowed.sh.txt", "refused.sh.txt", "allowed.ps1.txt", "refused.ps1.txt"} {
		table, _ := os.ReadFile(filepath.Join("testdata", name))
		for row := range strings.Lines(string(table)) {
			f.Add(strings.ReplaceAll(row, "⏎", "\n"))
		}
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, command string) {
		if strings.ContainsAny(command, wildcards) && strings.ContainsAny(command, `/\~$`) {
			t.Skip("it would list folders that are not the test's")
		}
		for _, tool := range []string{"Bash", "PowerShell"} {
			_, err := Writes(toolCall(dir, tool, "command", command), filepath.Join(dir, "schedule.json"))
			if err != nil && !strings.Contains(err.Error(), "too many steps") {
				t.Error(err)
			}
		}
	})
}
