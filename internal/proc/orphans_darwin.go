package proc

import "golang.org/x/sys/unix"

// On macOS the mark is only in the environment.

func setInheritedMark(uint64) {}

func clearInheritedMark(int) {}

func hasInheritedMark(int, uint64) bool { return false }

// environment returns a process's arguments and environment. The kernel withholds the
// environment of a program that System Integrity Protection restricts.
func environment(pid int) []byte {
	args, _ := unix.SysctlRaw("kern.procargs2", pid)
	return args
}
