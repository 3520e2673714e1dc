package disk

import (
	"os"
	"path/filepath"
	"strings"
)

// RealPath returns the absolute path, without symbolic links, of the file that a write to
// path would reach. The file need not exist.
func RealPath(path string) string {
	if !filepath.IsAbs(path) && os.PathSeparator == '/' {
		// filepath.Abs would drop "link/..", which Unix resolves through the link.
		wd, _ := os.Getwd()
		path = wd + "/" + path
	} else if !filepath.IsAbs(path) {
		path, _ = filepath.Abs(path)
	}
	linksLeft := 40 // This ends a loop of links.
	return realPath(path, &linksLeft)
}

func realPath(path string, linksLeft *int) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	dir, name := filepath.Split(strings.TrimRightFunc(path, func(r rune) bool { return r == '/' || r == os.PathSeparator }))
	if dir == "" || name == "" {
		return filepath.Clean(path)
	}
	dir = realPath(dir, linksLeft)
	target, err := os.Readlink(filepath.Join(dir, name))
	if err != nil || *linksLeft == 0 {
		return filepath.Join(dir, name)
	}
	if !filepath.IsAbs(target) {
		target = dir + string(os.PathSeparator) + target
	}
	*linksLeft--
	return realPath(target, linksLeft)
}

// MacProtected returns the folder around path that macOS's privacy rules keep from a launch
// agent, or "". Of the volumes, only removable and network ones are protected, but a path
// does not show the kind.
func MacProtected(path, userHome string) string {
	folders := []string{"/Volumes"}
	for _, name := range []string{"Desktop", "Documents", "Downloads", "Library/Mobile Documents", "Library/CloudStorage"} {
		folders = append(folders, filepath.Join(RealPath(userHome), name))
	}
	// A Mac's disk ignores case, and has the user's files under a second name.
	normal := func(path string) string {
		return strings.ToLower(strings.TrimPrefix(filepath.ToSlash(path), "/System/Volumes/Data")) + "/"
	}
	resolved := normal(RealPath(path))
	for _, folder := range folders {
		if strings.HasPrefix(resolved, normal(folder)) {
			return folder
		}
	}
	return ""
}
