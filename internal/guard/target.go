package guard

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

const (
	windows = runtime.GOOS == "windows"
	// ignoresCase matters only for a file that is not there yet. For an existing file, os.SameFile decides.
	ignoresCase = windows || runtime.GOOS == "darwin"
	// unknown stands for text that is known only when the command runs.
	unknown = "\uFFFD"
	// maxPath is longer than any path that a system opens.
	maxPath = 4096
)

// target is the guarded file. Its methods take paths from [locate].
type target struct {
	// path is the file as it was named, and real is the same with links resolved.
	path, real string
	info       os.FileInfo
}

func newTarget(path string) *target {
	info, _ := os.Stat(path)
	return &target{path: path, real: resolve(path), info: info}
}

func (t *target) name() string   { return filepath.Base(t.path) }
func (t *target) folder() string { return filepath.Dir(t.path) }

// is reports whether writing to path writes the file.
func (t *target) is(path string) bool {
	if len(path) > maxPath {
		return false
	}
	if strings.Contains(path, unknown) {
		return sameName(filepath.Base(path), t.name())
	}
	// After a link, ".." means one folder to the system and another to a tool that cleans paths.
	for _, spelling := range []string{path, filepath.Clean(path)} {
		if t.info == nil {
			if sameEntry(resolve(spelling), t.real) {
				return true
			}
		} else if info, err := os.Stat(spelling); err == nil && os.SameFile(info, t.info) {
			return true
		}
	}
	return false
}

// removedBy reports whether removing path removes the file. Removing another link to it does not.
func (t *target) removedBy(path string) bool {
	if strings.Contains(path, unknown) {
		return t.is(path)
	}
	_, inside := t.relativeTo(path)
	return inside && t.info != nil || sameEntry(path, t.path) || sameEntry(path, t.real)
}

// relativeTo returns the file's path from dir, if dir is a folder above it.
func (t *target) relativeTo(dir string) (rel string, ok bool) {
	info, err := os.Stat(dir)
	if err != nil || !info.IsDir() {
		return "", false
	}
	for _, path := range []string{t.path, t.real} {
		for rel = ""; filepath.Dir(path) != path; {
			rel = filepath.Join(filepath.Base(path), rel)
			path = filepath.Dir(path)
			if above, err := os.Stat(path); err == nil && os.SameFile(info, above) {
				return rel, true
			}
		}
	}
	return "", false
}

// locate makes a path absolute. It leaves ".." in, for the system to follow.
func locate(dir, path string) string {
	path = native(path)
	switch {
	case filepath.IsAbs(path):
		return path
	case path != "" && os.IsPathSeparator(path[0]):
		return filepath.VolumeName(dir) + path
	}
	return dir + string(filepath.Separator) + path
}

// native turns Git Bash's /c/folder into c:\folder on Windows.
func native(path string) string {
	if windows && len(path) >= 2 && path[0] == '/' && 'a' <= path[1]|0x20 && path[1]|0x20 <= 'z' && (len(path) == 2 || path[2] == '/') {
		path = path[1:2] + ":/" + path[min(3, len(path)):]
	}
	return filepath.FromSlash(path)
}

// resolve follows the links in an absolute path, also to a file that is not there.
func resolve(path string) string {
	for range 40 {
		if real, err := filepath.EvalSymlinks(path); err == nil {
			return real
		}
		next, err := os.Readlink(path)
		if err != nil {
			break
		}
		dir, _ := filepath.Split(path)
		path = locate(dir, next)
	}
	return filepath.Clean(path)
}

// sameEntry reports whether two paths are one name in one folder, which need not exist.
func sameEntry(a, b string) bool {
	dirA, nameA := filepath.Split(a)
	dirB, nameB := filepath.Split(b)
	return sameName(nameA, nameB) && sameFolder(dirA, dirB)
}

func sameFolder(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA == nil && errB == nil {
		return os.SameFile(infoA, infoB)
	}
	return sameName(resolve(a), resolve(b))
}

func sameName(a, b string) bool { return a == b || ignoresCase && strings.EqualFold(a, b) }

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
