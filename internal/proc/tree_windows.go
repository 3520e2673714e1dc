package proc

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

var resumeProcess = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess")

func command(spec Spec) (*exec.Cmd, error) {
	line := spec.Shell
	if len(spec.Argv) > 0 {
		cmd := exec.Command(spec.Argv[0], spec.Argv[1:]...)
		cmd.SysProcAttr = &syscall.SysProcAttr{}
		if ext := strings.ToLower(filepath.Ext(cmd.Path)); ext != ".cmd" && ext != ".bat" {
			return cmd, nil
		}
		// A batch file's arguments pass through cmd.exe, for which Go does not quote.
		line = ""
		for _, word := range append([]string{cmd.Path}, spec.Argv[1:]...) {
			if strings.ContainsAny(word, "\"%\r\n") {
				return nil, fmt.Errorf(`%s is a batch file, and cannot safely be given %q; name the real .exe, or leave out " and %%`, cmd.Path, word)
			}
			if word == "" || strings.ContainsAny(word, " \t&|<>^(),;=!") {
				// The program behind the batch file would take \" for a quote inside the word.
				word = `"` + word + word[len(strings.TrimRight(word, `\`)):] + `"`
			}
			line += word + " "
		}
	}
	shell := cmp.Or(os.Getenv("ComSpec"), "cmd.exe")
	cmd := exec.Command(shell)
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `"` + shell + `" /d /v:off /s /c "` + line + `"`}
	return cmd, nil
}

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
	// Suspended, so that it starts nothing before it is in the job. Its own hidden
	// console keeps Ctrl-C, and the closing of ours, from reaching it.
	cmd.SysProcAttr.CreationFlags |= windows.CREATE_SUSPENDED | windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW
	if err == nil {
		err = cmd.Start()
	}
	if err == nil {
		if err = assignAndResume(job, cmd.Process); err != nil {
			_ = cmd.Process.Kill()
			_ = cmd.Wait()
		}
	}
	if err != nil {
		_ = windows.CloseHandle(job)
		return nil, err
	}
	return &tree{job}, nil
}

func assignAndResume(job windows.Handle, p *os.Process) (err error) {
	handleErr := p.WithHandle(func(handle uintptr) {
		if err = windows.AssignProcessToJobObject(job, windows.Handle(handle)); err != nil {
			err = fmt.Errorf("put the child in a job object: %w", err)
		} else if status, _, _ := resumeProcess.Call(handle); status != 0 {
			err = fmt.Errorf("resume the child: %w", windows.NTStatus(status))
		}
	})
	return errors.Join(handleErr, err)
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
