//go:build !windows

package disk

import (
	"os"
	"path/filepath"
	"testing"
)

// linkedHome returns a user's folder with some links in it, and makes it the current one.
func linkedHome(t *testing.T) string {
	user := RealPath(t.TempDir())
	t.Chdir(user)
	if err := os.MkdirAll("Documents/app", 0o700); err != nil {
		t.Fatal(err)
	}
	for link, target := range map[string]string{"app": "Documents/app", "dangling": "app/new", "loop": "loop/loop"} {
		if err := os.Symlink(target, link); err != nil {
			t.Fatal(err)
		}
	}
	return user
}

func TestRealPathFollowsLinksToFilesThatDoNotExist(t *testing.T) {
	user := linkedHome(t)
	for path, want := range map[string]string{"app/a/b": "Documents/app/a/b", "app/../x": "Documents/x", "dangling": "Documents/app/new"} {
		if got := RealPath(path); got != filepath.Join(user, want) {
			t.Errorf("%s: got %s", path, got)
		}
	}
	if got := RealPath("loop"); !filepath.IsAbs(got) {
		t.Errorf("a loop: got %s", got)
	}
}

func TestMacProtected(t *testing.T) {
	user := linkedHome(t)
	for path, want := range map[string]string{
		"Documents":                  user + "/Documents",
		"app/todo.md":                user + "/Documents",
		"downloads/x":                user + "/Downloads",
		"Library/Mobile Documents/a": user + "/Library/Mobile Documents",
		"/System/Volumes/Data" + user + "/Desktop/x": user + "/Desktop",
		"/Volumes/USB/app":                           "/Volumes",
		"Documents-old/x":                            "",
		"src/Documents/x":                            "",
		".nightledger":                               "",
	} {
		if got := MacProtected(path, user); got != want {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
}
