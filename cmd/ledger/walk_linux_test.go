package main

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/text"
)

// terminal is a pseudo-terminal of 80 columns, with a command running in it.
type terminal struct {
	*site
	keyboard *os.File
	mu       sync.Mutex
	screen   string
	// seen is how much of the screen the test has waited for.
	seen int
}

func (s *site) atTerminal(args ...string) *terminal {
	master, err := os.OpenFile("/dev/ptmx", os.O_RDWR|syscall.O_NOCTTY, 0)
	s.must(err)
	s.Cleanup(func() { _ = master.Close() })
	s.must(unix.IoctlSetPointerInt(int(master.Fd()), unix.TIOCSPTLCK, 0))
	s.must(unix.IoctlSetWinsize(int(master.Fd()), unix.TIOCSWINSZ, &unix.Winsize{Row: 40, Col: 80}))
	number, err := unix.IoctlGetInt(int(master.Fd()), unix.TIOCGPTN)
	s.must(err)
	slave, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|syscall.O_NOCTTY, 0)
	s.must(err)
	defer slave.Close()
	cmd := s.command(args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = slave, slave, slave
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	s.must(cmd.Start())
	s.Cleanup(func() { _ = cmd.Wait() })
	t := &terminal{site: s, keyboard: master}
	go func() {
		for buffer := make([]byte, 4096); ; {
			n, err := master.Read(buffer)
			t.mu.Lock()
			t.screen += string(buffer[:n])
			t.mu.Unlock()
			if err != nil {
				return
			}
		}
	}()
	return t
}

func (t *terminal) shown() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.screen
}

// after waits for a text to appear, and then types.
func (t *terminal) after(wanted, keys string) {
	t.Helper()
	t.until(wanted, func() bool { return strings.Contains(t.shown()[t.seen:], wanted) })
	t.seen += strings.Index(t.shown()[t.seen:], wanted) + len(wanted)
	_, _ = t.keyboard.WriteString(keys)
}

func TestTheWalkTakesOneKeyForEachDecision(t *testing.T) {
	t.Parallel()
	for lang, summary := range map[string]string{"en": strings.Repeat("The last page now has its rows. ", 4), "ja": strings.Repeat("最後のページにも行が出るようにしました。", 4)} {
		p := newProject(t, "check = 'true'\nprotect = ['b']", "- Add a\n  do write a \x1b]0;title\aalpha\n  do succeed "+summary+
			"\n- Add b\n  do write b b\n  do succeed\n- Edit the notes\n  do write notes theirs\n  do succeed\n"+
			"- Paint it\n  do result {\"completed\": false, \"question\": \"Which colour?\"}")
		p.env = append(p.env, "LEDGER_LANG="+lang, "TERM=xterm", "GIT_PAGER=sed 's/^/pager:/'")
		p.ledger("run")
		p.repo.Sh("echo mine > notes; commit")
		term := p.atTerminal("review")
		const prompt = "[q]"
		term.after(prompt, "\x1b[A") // The up arrow ends with an A, and must accept nothing.
		p.want(p.waiting(), "[Add a Add b Edit the notes]")
		term.after("", "d")
		term.after("pager:\x1b[32m+alpha", "")
		term.after(prompt, "ａ")
		term.after("[2/4]", "")
		term.after(prompt, "r")
		term.after("> ", "use the helper\n")
		term.after(prompt, "a")
		term.after("--why", "")
		term.after(prompt, "p")
		term.after("Which colour?", "")
		term.after(prompt, "a")
		term.after("> ", "青\n")
		term.after(map[string]string{"en": "Accepted 1, rejected 1, answered 1, still waiting 1.", "ja": "未処理 1件"}[lang], "")

		decisions := bodies[events.Reviewed](p.site)
		p.want([]any{p.repo.Sh("ls | xargs"), p.waiting(), decisions[1].Why, bodies[events.Answer](p.site)[0].Text}, "[a notes [Edit the notes] use the helper 青]")
		screen := text.Plain(term.shown())
		t.Log(screen)
		for line := range strings.Lines(screen) {
			if text.Width(line) > 80 || strings.Contains(term.shown(), "\x1b]") {
				t.Errorf("%q is too wide, or a file's escape code reached the terminal", line)
			}
		}
	}
}

func TestTheWalkTakesAlongOnlyWorkThatItShowed(t *testing.T) {
	t.Parallel()
	s := newRepoSite(t, "", nil)
	s.write("todo.md", chainTodo)
	s.ledger("run")
	term := s.atTerminal("review")
	term.after("[q]", "p")
	term.after("[2/2]", "")
	s.ledger("run", "--only", "Add a")
	term.after("[q]", "a")
	term.after("nothing was accepted", "")
	term.after("[q]", "q")
	term.after("Accepted 0", "")
}
