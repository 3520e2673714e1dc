//go:build unix

package attempt

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"nightledger.example/ledger/internal/sys/spool"
	"nightledger.example/ledger/producers/internal/pathmap"
)

func TestOddFilesInTheResultFolderNeitherBlockNorChangeAUsersFile(t *testing.T) {
	const content = `{"completed": true}`
	for _, name := range []string{"", ".gitignore", "a.result.json", "a.progress"} {
		for kind, create := range map[string]func(users, path string) error{
			"pipe":           func(_, path string) error { return syscall.Mkfifo(path, 0o600) },
			"folder":         func(_, path string) error { return os.Mkdir(path, 0o700) },
			"link":           os.Symlink,
			"link to folder": func(users, path string) error { return os.Symlink(filepath.Dir(users), path) },
		} {
			dir := t.TempDir()
			users := filepath.Join(dir, ".gitignore")
			path := filepath.Join(dir, resultFolder, name)
			_ = os.MkdirAll(filepath.Dir(path), 0o700)
			_ = os.WriteFile(users, []byte(content), 0o600)
			if err := create(users, path); err != nil {
				t.Fatal(err)
			}
			slot := newResultSlot(dir, "a")
			appendErr := spool.Append(slot.spool.Path, "half way")
			messages := slot.spool.Next(true)
			result, readErr := slot.read(nil, pathmap.Mapper{}, nil)
			slot.close()
			after, _ := os.ReadFile(users)
			if string(after) != content || result != nil || (readErr != nil) != (name == "a.result.json") ||
				(appendErr != nil) != (name == "a.progress") || (len(messages) == 0) != (name == "a.progress") {
				t.Errorf("%q as a %s: the user's file has %q; %v, %v, %v, %v", name, kind, after, result, readErr, appendErr, messages)
			}
		}
	}
}
