package proc

import (
	"fmt"
	"os"
	"os/exec"
	"unsafe"

	"golang.org/x/sys/windows"
)

// tree is a Job Object. Unless it holds a peer, it also ends when this process does.
type tree struct{ job windows.Handle }

func startTree(cmd *exec.Cmd, spec Spec) (*tree, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, fmt.Errorf("create a job object: %w", err)
	}
	if !spec.Peer {
		var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
		limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
		_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
			uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	}
	if err == nil {
		cmd.Process, err = startInJob(cmd, job)
	}
	if err != nil {
		_ = windows.CloseHandle(job)
		return nil, err
	}
	return &tree{job}, nil
}

func (*tree) observe() {}

// Windows has no polite stop for a process without a window.
func (t *tree) interrupt() { _ = windows.TerminateJobObject(t.job, 1) }

func (t *tree) kill(exited <-chan struct{}) {
	t.interrupt()
	<-exited
	_ = windows.CloseHandle(t.job)
}

// Kill ends another process of ours at once. Its children's jobs close with it.
func Kill(pid int) {
	if p, err := os.FindProcess(pid); err == nil {
		_, _ = p.Kill(), p.Release()
	}
}

// spareOrphans does nothing, as a job holds only its own tree.
func (*tree) spareOrphans() {}
