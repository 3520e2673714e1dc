//go:build !windows

package proc

import (
	"os"
	"os/exec"
	"strconv"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

func command(spec Spec) (*exec.Cmd, error) {
	argv := spec.Argv
	if len(argv) == 0 {
		argv = []string{"/bin/sh", "-c", spec.Shell}
	}
	return exec.Command(argv[0], argv[1:]...), nil
}

// process is a row of the system's process table.
type process struct {
	pid, parent, session int
	zombie               bool
}

// tree is a child, which leads a session of its own, and all that it started.
type tree struct {
	root int
	// stopWatchdog ends its watchdog, if it has one.
	stopWatchdog func()
	// bystander means that orphans outside its session are not its own.
	bystander bool
	tracker
}

// roots are this process's trees that have not ended. The lock is held across a
// start and across a search, so that one tree never takes another for its orphan.
var (
	rootsMu sync.Mutex
	roots   = map[int]bool{}
)

func startTree(cmd *exec.Cmd, spec Spec) (*tree, error) {
	rootsMu.Lock()
	defer rootsMu.Unlock()
	t := &tree{stopWatchdog: func() {}}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if !spec.Peer {
		markChild(cmd)
	}
	t.prepare(cmd, spec.Peer)
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	t.root = cmd.Process.Pid
	roots[t.root] = true
	if spec.Peer {
		clearInheritedMark(t.root)
	}
	if spec.Minded {
		t.startWatchdog()
	}
	return t, nil
}

// startWatchdog starts a shell that ends the tree when a pipe closes that only this process holds.
// The shell stays in our session, so that no tree takes it for its orphan. It leaves our process
// group, so that Ctrl-C does not reach it.
func (t *tree) startWatchdog() {
	const script = `read line || { kill -s TERM -- "-$1"; sleep 2; kill -s KILL -- "-$1"; }`
	watchdog := exec.Command("/bin/sh", "-c", script, "watchdog", strconv.Itoa(t.root))
	watchdog.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	watchdog.Env = []string{"PATH=/usr/bin:/bin"}
	pipe, err := watchdog.StdinPipe()
	if err == nil {
		err = watchdog.Start()
	}
	if err == nil {
		t.stopWatchdog = func() {
			_, _ = pipe.Write([]byte("\n"))
			_ = watchdog.Wait()
		}
	}
}

// members returns the tree's processes: those of its session, those that the
// system's tracker finds, and the descendants of either.
func (t *tree) members() []process {
	rootsMu.Lock()
	defer rootsMu.Unlock()
	return withDescendants(func(p process) bool { return p.session == t.root || !t.bystander && t.adopted(p) })
}

func (t *tree) spareOrphans() { t.bystander = true }

// withDescendants returns the processes that match, and all their descendants.
func withDescendants(matches func(process) bool) (found []process) {
	children := map[int][]process{}
	for _, p := range processes() {
		if matches(p) {
			found = append(found, p)
		} else {
			children[p.parent] = append(children[p.parent], p)
		}
	}
	for i := 0; i < len(found); i++ {
		found = append(found, children[found[i].pid]...)
	}
	return found
}

func (t *tree) interrupt() {
	for _, p := range t.members() {
		_ = unix.Kill(p.pid, unix.SIGTERM)
	}
}

// kill ends the tree, again and again for what it forks meanwhile. It gives up on
// a process that cannot be killed, such as one of another user.
func (t *tree) kill(exited <-chan struct{}) {
	defer t.stopWatchdog()
	defer func() {
		rootsMu.Lock()
		defer rootsMu.Unlock()
		delete(roots, t.root)
	}()
	select {
	case <-exited:
	default:
		t.observe()
		_ = unix.Kill(-t.root, unix.SIGKILL)
		<-exited
	}
	for round := 0; round < 200 && mayHaveOrphans(); round++ {
		left := 0
		for _, p := range t.members() {
			if p.zombie && p.parent == os.Getpid() {
				_, _ = unix.Wait4(p.pid, nil, unix.WNOHANG, nil)
			}
			err := unix.Kill(p.pid, unix.SIGKILL)
			if err == nil {
				left++
			}
		}
		if left == 0 {
			return
		}
		time.Sleep(5 * time.Millisecond)
	}
}

// Kill ends another process of ours, and its descendants, at once.
func Kill(pid int) {
	for _, p := range withDescendants(func(p process) bool { return p.pid == pid }) {
		_ = unix.Kill(p.pid, unix.SIGKILL)
	}
}
