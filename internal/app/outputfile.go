package app

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"nightledger.example/ledger/deploy"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/sys/disk"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/workspace"
)

// WriteOutput writes a command's -o file, unless it is one of the inputs or of the home's own files.
func WriteOutput(w *workspace.Workspace, typed string, content []byte, inputs ...string) error {
	if err := checkOutput(w, typed, inputs...); err != nil {
		return err
	}
	if err := os.WriteFile(home.Tilde(typed), content, 0o600); err != nil {
		return unwritableOutput(err)
	}
	return nil
}

// createOutput is [WriteOutput] for content that is too large to hold in memory.
func createOutput(w *workspace.Workspace, typed string) (*os.File, error) {
	if err := checkOutput(w, typed); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(home.Tilde(typed), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, unwritableOutput(err)
	}
	return file, nil
}

func unwritableOutput(err error) error {
	return text.F("%v; give -o a file in a folder that you can write", "%v。-o には、書き込めるフォルダのファイルを指定してください", err)
}

// checkOutput refuses an -o file that is one of the command's inputs or one of the home's own
// files, under any spelling or link.
func checkOutput(w *workspace.Workspace, typed string, inputs ...string) error {
	say := words(w)
	path := home.Tilde(typed)
	for _, input := range inputs {
		if deploy.SameFile(path, input) {
			return Usagef("%s", say.F("-o %s would overwrite the input, %s; give -o another file",
				"-o %s は入力ファイル %s を上書きします。別のファイルを指定してください", typed, input))
		}
	}
	if deploy.SameFile(path, w.Config.Night.Todo) || inHomeFiles(w.Home, disk.RealPath(path)) || linkedToHomeFile(w.Home, path) {
		return Usagef("%s", say.F("-o %s would write to one of the files that ledger works with; give -o another file",
			"-o %s は ledger が使用するファイルです。別のファイルを指定してください", typed))
	}
	return nil
}

// isHomeFile reports whether ledger reads or writes a name at the top of the home. It ignores
// case, as Windows and macOS do.
func isHomeFile(dir home.Dir, name string) bool {
	path := filepath.Join(string(dir), strings.ToLower(name))
	fixed := []string{dir.Settings(), dir.Secrets(), dir.Schedule(), dir.Killswitch(), dir.Worktrees(), filepath.Dir(dir.Prompt("any"))}
	return dir.Owns(path) || slices.ContainsFunc(fixed, func(own string) bool { return strings.EqualFold(own, path) })
}

// inHomeFiles reports whether a real path, which need not exist, is or lies under a home file.
func inHomeFiles(dir home.Dir, path string) bool {
	for parent := filepath.Dir(path); parent != path; path, parent = parent, filepath.Dir(parent) {
		if deploy.SameFile(parent, string(dir)) && isHomeFile(dir, filepath.Base(path)) {
			return true
		}
	}
	return false
}

// linkedToHomeFile reports whether an existing file is a home file under another name: a hard
// link, or the target of a symbolic link in the home.
func linkedToHomeFile(dir home.Dir, path string) (linked bool) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	entries, _ := os.ReadDir(string(dir))
	for _, entry := range entries {
		top := filepath.Join(string(dir), entry.Name())
		// Worktrees hold whole repositories, which take too long to walk.
		if !isHomeFile(dir, entry.Name()) || top == dir.Worktrees() {
			continue
		}
		_ = filepath.WalkDir(disk.RealPath(top), func(own string, _ fs.DirEntry, _ error) error {
			linked = linked || deploy.SameFile(own, path)
			return nil
		})
	}
	return linked
}
