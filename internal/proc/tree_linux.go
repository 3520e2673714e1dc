package proc

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"strconv"

	"golang.org/x/sys/unix"
)

// tracker has this process adopt every orphan below it, so that leaving the
// session does not leave the tree.
type tracker struct{}

// prepare also has the kernel stop a child whose parent is killed outright. It is a
// polite stop, since the agents' Node wrappers pass only that on to their own children.
func (tracker) prepare(cmd *exec.Cmd, peer bool) {
	_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
	cmd.SysProcAttr.Pdeathsig = unix.SIGTERM
	// A peer that was stopped must wake up, to report the death and exit.
	if peer {
		cmd.SysProcAttr.Pdeathsig = unix.SIGCONT
	}
}

func (tracker) observe() {}

// adopted reports whether p is a child of ours that we did not start.
func (tracker) adopted(p process) bool {
	if p.parent != os.Getpid() || roots[p.session] {
		return false
	}
	own, _ := unix.Getsid(0)
	return p.session != own
}

// mayHaveOrphans spares the usual, clean exit a walk through /proc.
func mayHaveOrphans() bool {
	var info unix.Siginfo
	return !errors.Is(unix.Waitid(unix.P_ALL, 0, &info, unix.WEXITED|unix.WNOHANG|unix.WNOWAIT, nil), unix.ECHILD)
}

func processes() (all []process) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		// "pid (name) state parent group session …", where the name may hold anything.
		stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat")
		if fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:]); len(fields) > 3 {
			parent, _ := strconv.Atoi(string(fields[1]))
			session, _ := strconv.Atoi(string(fields[3]))
			all = append(all, process{pid, parent, session, fields[0][0] == 'Z'})
		}
	}
	return all
}
