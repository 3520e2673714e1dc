package disk

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestWithin(t *testing.T) {
	top := t.TempDir()
	work := filepath.Join(top, "work")
	for _, dir := range []string{"work/sub/deep", "work2", "other/deep"} {
		if err := os.MkdirAll(filepath.Join(top, dir), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	cases := map[string]bool{
		work: true, ".": true, "new.txt": true, "new/folder/file": true, "sub/../a": true, "..a": true, "../work/a": true, work + "/sub/a": true,
		"": false, "..": false, "../a": false, "new/../../a": false, work + "2/a": false, work + "/../work2": false, top: false, "/a": false,
	}
	if runtime.GOOS == "windows" {
		for path, want := range map[string]bool{
			strings.ToUpper(work) + `\a`: true, `\\?\` + work + `\a`: true, `sub\a`: true, filepath.ToSlash(work) + "/a": true,
			`..\a`: false, `\a`: false, `C:a`: false, `NUL`: false, `.. \a`: false, `\\.\PhysicalDrive0`: false,
		} {
			cases[path] = want
		}
	} else {
		for link, target := range map[string]string{
			"work/out": "../other/deep", "work/in": "sub/deep", "work/dangling": top + "/other/new", "work/later": "sub/new", "work/loop": "loop", "work/chain": "out", "alias": "work",
		} {
			if err := os.Symlink(target, filepath.Join(top, link)); err != nil {
				t.Fatal(err)
			}
		}
		for path, want := range map[string]bool{
			"in/a": true, "later": true, top + "/alias/a": true,
			"out/a": false, "out/new/a": false, "chain/a": false, "dangling": false, "loop/a": false, "new/../out/a": false,
			// The first leaves through the link, and the second only if ".." is dropped first.
			"out/../a": false, "in/../../a": false,
		} {
			cases[path] = want
		}
		if alias := filepath.Join(top, "alias"); !Within(alias, alias, work+"/a") {
			t.Error("a folder that is named by a link does not hold its own file")
		}
	}
	for path, want := range cases {
		if got := Within(work, work, path); got != want {
			t.Errorf("%q: got %t", path, got)
		}
	}
}
