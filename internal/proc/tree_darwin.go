package proc

import (
	"bytes"
	"crypto/rand"
	"os"
	"os/exec"

	"golang.org/x/sys/unix"
)

// tracker finds what has left the session and lost its parent. macOS lets nobody
// adopt orphans, so they are known by a mark in their environment, or by having
// been seen in the tree at an earlier poll.
type tracker struct {
	mark string
	// seen holds each process's start time, so that a reused pid is not taken for it.
	seen map[int]unix.Timeval
	// marked is whether to read environments, which is too slow for every poll.
	marked bool
}

func (t *tracker) prepare(cmd *exec.Cmd, _ bool) {
	t.mark, t.seen, t.marked = "LEDGER_TREE_"+rand.Text()+"=1", map[int]unix.Timeval{}, true
	cmd.Env = append(cmd.Environ(), t.mark)
}

func (t *tree) observe() {
	t.marked = false
	for _, p := range t.members() {
		t.seen[p.pid] = started(p.pid)
	}
	t.marked = true
}

func started(pid int) unix.Timeval {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return unix.Timeval{}
	}
	return info.Proc.P_starttime
}

func (t *tracker) adopted(p process) bool {
	if at, ok := t.seen[p.pid]; ok && at == started(p.pid) {
		return true
	}
	if !t.marked || p.parent != 1 {
		return false
	}
	return bytes.Contains(environment(p.pid), []byte(t.mark))
}

func mayHaveOrphans() bool { return true }

func processes() (all []process) {
	const zombie = 5 // SZOMB
	table, _ := unix.SysctlKinfoProcSlice("kern.proc.uid", os.Getuid())
	for i := range table {
		pid := int(table[i].Proc.P_pid)
		session, _ := unix.Getsid(pid)
		all = append(all, process{pid, int(table[i].Eproc.Ppid), session, table[i].Proc.P_stat == zombie})
	}
	return all
}
