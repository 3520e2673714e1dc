package disk

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// Within reports whether a write to path would reach folder, or something in it. A relative path
// starts at base. The file need not exist. A path that cannot be resolved is not within.
func Within(folder, base, path string) bool {
	root, err := os.Stat(folder)
	if err != nil {
		return false
	}
	if runtime.GOOS == "windows" {
		path = strings.TrimPrefix(filepath.FromSlash(path), `\\?\`)
	}
	if !filepath.IsAbs(path) {
		// On Windows, `\a` and `C:a` depend on a process's current drive and folder.
		if path == "" || os.IsPathSeparator(path[0]) || filepath.VolumeName(path) != "" {
			return false
		}
		if base, err = filepath.Abs(base); err != nil {
			return false
		}
		path = base + string(os.PathSeparator) + path
	}
	// A look at another share would connect to its server.
	if share := filepath.VolumeName(path); len(share) > len("C:") && !strings.EqualFold(share, filepath.VolumeName(folder)) && !strings.EqualFold(share, filepath.VolumeName(RealPath(folder))) {
		return false
	}
	// Unix resolves "link/.." through the link, and many programs drop it first.
	return reaches(path, root) && reaches(filepath.Clean(path), root)
}

// reaches compares files and not names, which may differ in case or be short names.
func reaches(path string, root os.FileInfo) bool {
	linksLeft := 40
	path, ok := follow(path, &linksLeft)
	for ok {
		if info, err := os.Stat(path); err == nil && os.SameFile(info, root) {
			return true
		}
		parent := filepath.Dir(path)
		path, ok = parent, parent != path
	}
	return false
}

// follow resolves an absolute path name by name. Unlike [RealPath] it follows Windows's junctions,
// and fails for a loop or a device.
func follow(path string, linksLeft *int) (resolved string, ok bool) {
	const separator = string(os.PathSeparator)
	volume := filepath.VolumeName(path)
	resolved = volume + separator
	for name := range strings.SplitSeq(path[len(volume):], separator) {
		ordinary := name != "" && name != "." && name != ".."
		// Windows has devices such as NUL in every folder, and drops a name's last dots and spaces.
		if ordinary && runtime.GOOS == "windows" && (!filepath.IsLocal(name) || strings.TrimRight(name, ". ") != name) {
			return "", false
		}
		next := filepath.Join(resolved, name)
		target, err := os.Readlink(next)
		if !ordinary || err != nil {
			resolved = next
			continue
		}
		switch {
		case *linksLeft == 0:
			return "", false
		case filepath.IsAbs(target):
		case os.IsPathSeparator(target[0]):
			target = filepath.VolumeName(resolved) + target
		default:
			target = resolved + separator + target
		}
		*linksLeft--
		resolved, ok = follow(filepath.FromSlash(target), linksLeft)
		if !ok {
			return "", false
		}
	}
	return resolved, true
}
