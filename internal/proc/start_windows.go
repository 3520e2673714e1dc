package proc

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"unsafe"

	"golang.org/x/sys/windows"
)

// jobListAttribute is PROC_THREAD_ATTRIBUTE_JOB_LIST, which Windows has had since version 10.
const jobListAttribute = 0x2000D

// startInJob creates a process that is in a job from its first moment. [exec.Cmd.Start] cannot
// do that, and a child that joins its job later stays behind if this process is killed in between.
// The command's standard streams must be files.
func startInJob(cmd *exec.Cmd, job windows.Handle) (*os.Process, error) {
	created, err := createProcess(cmd, job)
	// Windows puts a Store app in its package's job. That fails for a process that is already in
	// another job, while the app is running.
	if err != nil {
		created, err = createThenAssign(cmd, job)
	}
	if err != nil {
		return nil, &os.PathError{Op: "start", Path: cmd.Path, Err: err}
	}
	// The open handle keeps the process's ID from being reused, even if it has exited.
	process, err := os.FindProcess(int(created.ProcessId))
	if err != nil {
		_ = windows.TerminateJobObject(job, 1)
	}
	closeHandles(created)
	return process, err
}

// createThenAssign creates a suspended process, so that it starts nothing before it is in the job.
func createThenAssign(cmd *exec.Cmd, job windows.Handle) (windows.ProcessInformation, error) {
	created, err := createProcess(cmd, 0)
	if err != nil {
		return created, err
	}
	err = windows.AssignProcessToJobObject(job, created.Process)
	if err == nil {
		_, err = windows.ResumeThread(created.Thread)
	}
	if err != nil {
		_ = windows.TerminateProcess(created.Process, 1)
		closeHandles(created)
		return created, fmt.Errorf("put the child in a job object: %w", err)
	}
	return created, nil
}

func closeHandles(created windows.ProcessInformation) {
	_ = windows.CloseHandle(created.Thread)
	_ = windows.CloseHandle(created.Process)
}

// createProcess creates a process in a job. If job is 0, it creates a suspended one.
func createProcess(cmd *exec.Cmd, job windows.Handle) (created windows.ProcessInformation, err error) {
	var streams [3]windows.Handle
	for i, file := range []*os.File{cmd.Stdin.(*os.File), cmd.Stdout.(*os.File), cmd.Stderr.(*os.File)} {
		streams[i] = windows.Handle(file.Fd())
		err = errors.Join(err, windows.SetHandleInformation(streams[i], windows.HANDLE_FLAG_INHERIT, windows.HANDLE_FLAG_INHERIT))
	}
	if err != nil {
		return created, err
	}
	defer runtime.KeepAlive(cmd)

	attributes, err := windows.NewProcThreadAttributeList(2)
	if err != nil {
		return created, err
	}
	defer attributes.Delete()
	streamsErr := attributes.Update(windows.PROC_THREAD_ATTRIBUTE_HANDLE_LIST, unsafe.Pointer(&streams), unsafe.Sizeof(streams))
	// The child's own hidden console keeps Ctrl-C, and the closing of ours, from reaching it.
	var flags uint32 = windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW |
		windows.CREATE_UNICODE_ENVIRONMENT | windows.EXTENDED_STARTUPINFO_PRESENT
	var jobErr error
	if job == 0 {
		flags |= windows.CREATE_SUSPENDED
	} else {
		jobErr = attributes.Update(jobListAttribute, unsafe.Pointer(&job), unsafe.Sizeof(job))
	}
	startup := windows.StartupInfoEx{ProcThreadAttributeList: attributes.List()}
	startup.Cb = uint32(unsafe.Sizeof(startup))
	startup.Flags = windows.STARTF_USESTDHANDLES
	startup.StdInput, startup.StdOutput, startup.StdErr = streams[0], streams[1], streams[2]

	path, pathErr := windows.UTF16PtrFromString(cmd.Path)
	line, lineErr := windows.UTF16PtrFromString(cmd.SysProcAttr.CmdLine)
	env, envErr := environmentBlock(cmd)
	err = errors.Join(streamsErr, jobErr, pathErr, lineErr, envErr)
	if err != nil {
		return created, err
	}
	var dir *uint16
	if cmd.Dir != "" {
		dir, err = windows.UTF16PtrFromString(cmd.Dir)
	}
	if err != nil {
		return created, err
	}
	err = windows.CreateProcess(path, line, nil, nil, true, flags, &env[0], dir, &startup.StartupInfo, &created)
	return created, err
}

// environmentBlock returns the command's variables as Windows takes them: sorted by name without
// regard to case, with a NUL after each and one more at the end.
func environmentBlock(cmd *exec.Cmd) (block []uint16, err error) {
	// Environ would leave such a variable out without a word.
	if slices.ContainsFunc(cmd.Env, func(variable string) bool { return strings.Contains(variable, "\x00") }) {
		return nil, errors.New("an environment variable contains NUL")
	}
	name := func(variable string) string {
		before, _, _ := strings.Cut(variable, "=")
		return strings.ToUpper(before)
	}
	variables := cmd.Environ()
	slices.SortStableFunc(variables, func(a, b string) int { return strings.Compare(name(a), name(b)) })
	for _, variable := range variables {
		encoded, err := windows.UTF16FromString(variable)
		if err != nil {
			return nil, err
		}
		block = append(block, encoded...)
	}
	return append(block, 0), nil
}
