package wrapper

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/windows"

	"nightledger.example/ledger/internal/text"
)

// invocation is what the wrapped program was given.
type invocation struct{ Program, Args, Home, Path, Extra string }

// oneRun is the log of one run.
const oneRun = `^== .* run --scheduled \d\nto stdout\nto stderr$`

// The test binary is also the wrapped program.
func init() {
	switch role := os.Getenv("WRAPPED"); {
	case role == "":
		return
	case os.Args[1] == Renew:
		fmt.Println("renewed")
		os.Exit(1)
	case role == "replaces":
		_ = os.WriteFile(filepath.Join(os.Getenv("LEDGER_HOME"), "deploy", "night.cmd"), []byte(strings.Repeat("exit 77\r\n", 2000)), 0o600)
	}
	program, _ := os.Executable()
	seen, _ := json.Marshal(invocation{program, strings.Join(os.Args[1:], " "), os.Getenv("LEDGER_HOME"), os.Getenv("PATH"), os.Getenv("EXTRA")})
	_ = os.WriteFile(filepath.Join(os.Getenv("LEDGER_HOME"), "seen"), seen, 0o600)
	fmt.Println("to stdout")
	fmt.Fprintln(os.Stderr, "to stderr")
	code, _ := strconv.Atoi(os.Args[len(os.Args)-1])
	os.Exit(code)
}

// cmdSite is a home with a wrapper.
type cmdSite struct {
	*testing.T
	Spec
	env []string
	// codePage, if set, is given to the console first.
	codePage string
}

// underWine reports whether cmd.exe is Wine's, which reads a script in the system's code
// page whatever chcp says.
func underWine() bool {
	return windows.NewLazySystemDLL("ntdll.dll").NewProc("wine_get_version").Find() == nil
}

func newCmdSite(t *testing.T) *cmdSite {
	if want := os.Getenv("LEDGER_TEST_CODE_PAGE"); want != "" && want != fmt.Sprint(windows.GetACP()) {
		t.Fatalf("the code page is %d, not %s", windows.GetACP(), want)
	}
	const hard = "a b&c^d!e!(f) 表ソ能 予定表"
	word := hard
	if page := windows.GetACP(); underWine() && page != 932 && page != 65001 {
		word = "a b&c^d!e!(f)"
	}
	root := t.TempDir()
	s := &cmdSite{T: t, env: []string{"WRAPPED=plain", "LEDGER_NOW="}, Spec: Spec{
		Job: "night", Home: filepath.Join(root, hard), Binary: filepath.Join(root, "bin 100% "+word, "ledger.exe"), Traced: true,
		Env: []string{`PATH=C:\%OS%\50%;C:\` + word, `EXTRA="a&b";c^d "e|f`},
	}}
	s.program(s.Binary)
	return s
}

func (s *cmdSite) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *cmdSite) program(path string) {
	self, err := os.Executable()
	s.must(err)
	content, err := os.ReadFile(self)
	s.must(err)
	s.write(path, content)
}

func (s *cmdSite) write(path string, content []byte) {
	s.must(os.MkdirAll(filepath.Dir(path), 0o700))
	s.must(os.WriteFile(path, content, 0o700))
}

func (s *cmdSite) file(name string) string { return filepath.Join(s.Home, "deploy", name) }

func (s *cmdSite) read(name string) string {
	content, _ := os.ReadFile(s.file(name))
	return strings.TrimSpace(text.DecodeFile(content))
}

// run starts the wrapper as a task does, for a program that exits with code.
func (s *cmdSite) run(code, want int32) {
	s.Helper()
	script, err := Cmd(s.Spec)
	s.must(err)
	s.write(s.file("night.cmd"), script)
	line := fmt.Sprintf(`.\night.cmd run --scheduled %d`, code)
	if s.codePage != "" {
		line = "chcp " + s.codePage + " & " + line
	}
	cmd := exec.CommandContext(s.Context(), "cmd.exe")
	cmd.Dir = s.file("")
	cmd.Env = append(os.Environ(), s.env...)
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: "cmd.exe /d /c " + line, CreationFlags: windows.CREATE_NO_WINDOW}
	out, err := cmd.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		s.must(err)
	}
	if got := int32(cmd.ProcessState.ExitCode()); got != want || s.read("night.code") != fmt.Sprint(want) {
		s.Fatalf("exit %d and code %q, want %d\n%s\n%s", got, s.read("night.code"), want, out, s.read("night.log"))
	}
}

func (s *cmdSite) seen() (got invocation) {
	s.must(json.Unmarshal([]byte(s.read(`..\seen`)), &got))
	return got
}

func (s *cmdSite) holds(name, pattern string) {
	s.Helper()
	if !regexp.MustCompile(pattern).MatchString(s.read(name)) {
		s.Errorf("%s is %.2000q, want %s", name, s.read(name), pattern)
	}
}

func (s *cmdSite) lock(name string) {
	path, _ := windows.UTF16PtrFromString(s.file(name))
	s.write(s.file(name), nil)
	handle, err := windows.CreateFile(path, windows.GENERIC_WRITE, windows.FILE_SHARE_READ, nil, windows.OPEN_EXISTING, 0, 0)
	s.must(err)
	s.Cleanup(func() { _ = windows.CloseHandle(handle) })
}

func TestCmdKeepsEveryCharacter(t *testing.T) {
	for _, page := range []string{"932", "437", "65001"} {
		t.Run(page, func(t *testing.T) {
			s := newCmdSite(t)
			s.codePage = page
			s.run(0, 0)
			want := invocation{s.Binary, "run --scheduled 0", s.Home, s.Env[0][len("PATH="):], s.Env[1][len("EXTRA="):]}
			if got := s.seen(); got != want {
				t.Errorf("got  %+v\nwant %+v", got, want)
			}
			s.holds("night.log", oneRun)
			s.holds("night.fired", `^$`)
			if _, err := os.Stat(s.file("night.fired")); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestCmdTracesOnlyWhatTheProgramCannot(t *testing.T) {
	s := newCmdSite(t)
	s.env = append(s.env, "LEDGER_NOW=2026-01-01T00:30:00+09:00")
	s.run(1, 1)
	s.run(2, 2)
	s.holds("night.fired", `^2026-01-01T00:30:00\+09:00$`)
	s.holds(`..\boot.log`, `^$`)
	s.run(3, 3)
	s.run(-1073741819, -1073741819)
	s.must(os.Remove(s.Binary))
	s.run(0, codeMissing)
	var want []string
	for _, rest := range []string{"3 the program %s ended without a word", "-1073741819 the program %s ended without a word", "9 the program %s is missing"} {
		want = append(want, "[2026-01-01T00:30:00+09:00] exit "+fmt.Sprintf(rest, s.Binary)+" (reason=wrapper clock=shifted)")
	}
	s.holds(`..\boot.log`, "^"+regexp.QuoteMeta(strings.Join(want, "\n"))+"$")

	s.env = append(s.env, "LEDGER_NOW=")
	s.run(0, codeMissing)
	stamp := `\d{4}-\d\d-\d\dT[^\]]+`
	if underWine() { // It has no PowerShell.
		stamp = `[^\]]*\d:\d\d[^\]]*`
	}
	s.holds(`..\boot.log`, `\n\[`+stamp+`\] exit 9 the program .* is missing \(reason=wrapper\)$`)

	s.must(os.Remove(s.file(`..\boot.log`)))
	s.Traced = false
	s.run(0, codeMissing)
	s.holds(`..\boot.log`, `^$`)
}

func TestCmdPrefersTheCopy(t *testing.T) {
	s := newCmdSite(t)
	s.Copy = s.file("copy.exe")
	ran := func(want string) {
		t.Helper()
		s.run(0, 0)
		if s.seen().Program != want {
			t.Errorf("%s ran, want %s", s.seen().Program, want)
		}
	}
	ran(s.Binary)
	s.program(s.Copy)
	ran(s.Copy)
	s.holds("night.log", `^(==.*\nrenewed\nto stdout\nto stderr\n?){2}$`)
	s.must(os.Remove(s.Binary))
	ran(s.Copy)
	s.write(s.Copy, nil)
	s.write(s.Binary, nil)
	s.run(0, codeMissing)
	s.program(s.Binary)
	ran(s.Binary)
}

func TestCmdMovesALongLogAside(t *testing.T) {
	s := newCmdSite(t)
	s.write(s.file("night.old.log"), []byte("older"))
	s.write(s.file("night.log"), []byte(strings.Repeat("x", 1<<20)))
	s.run(0, 0)
	s.holds("night.old.log", `^older$`)
	s.run(0, 0)
	s.holds("night.old.log", `^x+==`)
	s.holds("night.log", oneRun)
}

func TestCmdRunsWhileItsLogsAreLocked(t *testing.T) {
	s := newCmdSite(t)
	s.lock("night.log")
	s.lock("night.fired")
	s.run(1, 1)
	s.holds("night.spare.log", oneRun)
	s.lock("night.spare.log")
	s.run(2, 2)
}

func TestCmdMayBeReplacedWhileItRuns(t *testing.T) {
	s := newCmdSite(t)
	s.env = append(s.env, "WRAPPED=replaces")
	s.run(1, 1)
	s.holds("night.log", oneRun)
}
