package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/windows"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/text"
)

// copyProgram copies one of the test's programs into a folder.
func (s *site) copyProgram(name, folder string) string {
	from, err := exec.LookPath(name)
	s.must(err)
	content, err := os.ReadFile(from)
	s.must(err)
	s.must(os.MkdirAll(folder, 0o700))
	to := filepath.Join(folder, name+".exe")
	s.must(os.WriteFile(to, content, 0o700))
	return to
}

// fireCmd starts a job's wrapper as its task does, at a time, with nothing of ours in its
// environment.
func (s *site) fireCmd(job, args, now string, want int) {
	s.Helper()
	cmd := exec.CommandContext(s.Context(), "cmd.exe")
	cmd.Dir = filepath.Join(s.home, "deploy")
	cmd.Env = []string{"LEDGER_NOW=" + now, "LEDGER_LANG=en", "TEMP=" + os.TempDir()}
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /d /c .\` + job + ".cmd " + args, CreationFlags: windows.CREATE_NO_WINDOW}
	out, err := cmd.CombinedOutput()
	if code := s.homeText(`deploy\` + job + ".code"); cmd.ProcessState.ExitCode() != want || code != fmt.Sprint(want) {
		s.Fatalf("%s: %v and code %q, want %d\n%s\n%s", job, err, code, want, out, s.homeText(`deploy\`+job+".log"))
	}
}

func (s *site) homeText(name string) string {
	content, _ := os.ReadFile(filepath.Join(s.home, name))
	return strings.TrimSpace(text.DecodeFile(content))
}

// This registers real tasks, and removes them.
func TestANightThroughTheCmdWrapper(t *testing.T) {
	t.Parallel()
	page, root := windows.GetACP(), t.TempDir()
	if want := os.Getenv("LEDGER_TEST_CODE_PAGE"); want != "" && want != fmt.Sprint(page) {
		t.Fatalf("the code page is %d, not %s", page, want)
	}
	programs, code := "予定表 & ソフト (x86)", events.CodeComplete
	// Wine cannot read a task back, and the verdict says so. Its cmd.exe ignores chcp, and
	// so it can only run paths whose characters the system's code page has.
	if windows.NewLazySystemDLL("ntdll.dll").NewProc("wine_get_version").Find() == nil {
		code = events.CodeAttention
		if page != 932 {
			programs = "this & that (x86)"
		}
	}
	s := newSite(t, filepath.Join(root, "山田 太郎", "夜間の予定表 (R&D)^!"))
	binary := s.copyProgram("ledger", filepath.Join(root, programs))
	agent := s.copyProgram("agent", filepath.Join(root, programs, "100% agents!"))
	s.write("todo.md", "- 表を直す\n  do succeed 直しました\n- two\n  do succeed")

	t.Cleanup(func() {
		uninstall := exec.CommandContext(context.Background(), "ledger", "deploy", "uninstall", "--scheduler", "windows")
		uninstall.Env = s.env
		if out, err := uninstall.CombinedOutput(); err != nil || s.exists(`deploy\night.cmd`)() {
			t.Errorf("uninstall: %v\n%s", err, out)
		}
	})
	install := exec.CommandContext(t.Context(), binary, "deploy", "install", "--scheduler", "windows")
	install.Env = append(s.env, "LEDGER_NOW=2025-12-31T20:00:00+09:00", "PATH="+filepath.Dir(agent))
	if out, err := install.CombinedOutput(); err != nil {
		t.Fatalf("install: %v\n%s", err, out)
	}

	s.fireCmd("night", "run --scheduled", firstNight, 0)
	s.fireCmd("verify", "verify --scheduled", "2026-01-01T08:10:00+09:00", 0)
	first := s.verdict()
	if first.Counts != (events.Counts{Planned: 2, Success: 2}) || first.Code != code || len(s.hook.received()) == 0 {
		t.Fatalf("got %s\nand sent %+v", first.Text(), s.hook.received())
	}
	if log := s.homeText(`deploy\night.log`); !strings.Contains(log, "表を直す") {
		t.Errorf("the night's output was not kept:\n%s", log)
	}

	s.must(os.Remove(binary))
	s.fireCmd("night", "run --scheduled", "2026-01-02T00:30:00+09:00", 9)
	want := "[2026-01-02T00:30:00+09:00] exit 9 the program " + binary + " is missing (reason=wrapper clock=shifted)"
	if boot := s.homeText("boot.log"); !strings.HasSuffix(boot, want) {
		t.Errorf("boot.log is\n%s\nand lacks\n%s", boot, want)
	}
	s.fireCmd("verify", "verify --scheduled", "2026-01-02T08:10:00+09:00", 0)
	sent := s.hook.received()
	if last := sent[len(sent)-1]; last.Night != "2026-01-02" || last.Code != string(events.CodeLauncherFailed) || !strings.Contains(last.Text, binary) {
		t.Errorf("the private copy sent %+v", last)
	}
}
