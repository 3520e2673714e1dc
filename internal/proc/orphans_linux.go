package proc

import (
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// On Linux the mark is also the soft limit on file locks. The kernel has not enforced that
// limit since 2.4.25, every descendant inherits it, and neither `env -i` nor setsid clears it.

func setInheritedMark(mark uint64) {
	var limit unix.Rlimit
	if unix.Prlimit(0, unix.RLIMIT_LOCKS, nil, &limit) == nil {
		limit.Cur = mark
		_ = unix.Prlimit(0, unix.RLIMIT_LOCKS, &limit, nil) // A lower hard limit leaves only the variable.
	}
}

func clearInheritedMark(pid int) {
	var limit unix.Rlimit
	if unix.Prlimit(pid, unix.RLIMIT_LOCKS, nil, &limit) == nil {
		limit.Cur = limit.Max
		_ = unix.Prlimit(pid, unix.RLIMIT_LOCKS, &limit, nil)
	}
}

func hasInheritedMark(pid int, mark uint64) bool {
	var limit unix.Rlimit
	return unix.Prlimit(pid, unix.RLIMIT_LOCKS, nil, &limit) == nil && limit.Cur == mark
}

func environment(pid int) []byte {
	variables, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/environ")
	return variables
}
