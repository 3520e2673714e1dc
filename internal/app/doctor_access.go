package app

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strings"

	"nightledger.example/ledger/deploy"
	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/sys/atomicfile"
	"nightledger.example/ledger/internal/sys/disk"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/timetable"
	"nightledger.example/ledger/internal/workspace"
	"nightledger.example/ledger/producers/batch"
)

// readableFile lists, one to a line, the paths that the last self-test's entry could read.
const readableFile = "readable-paths"

// onMac reports whether the entries run under macOS's rules.
func onMac(d *deploy.Description) bool {
	return d.Scheduler == deploy.Launchd || runtime.GOOS == "darwin"
}

// scheduledPaths returns the home, the TODO file and the working folders of items and tasks.
func scheduledPaths(ctx context.Context, w *workspace.Workspace) []string {
	paths := []string{string(w.Home)}
	request := batch.Request{Settings: w.Config.Night, Offline: true}
	if w.Config.Night.Enabled {
		paths = append(paths, w.Config.Night.Todo, request.Workdir())
		for _, source := range w.Config.Sources {
			dir, _ := request.PlaceOf(w.Config, source)
			paths = append(paths, dir, cmp.Or(source.Path, dir))
		}
		for _, project := range w.Config.Projects {
			paths = append(paths, project.Workdir)
		}
		plan, _ := batch.MakePlan(ctx, w, request) // Doctor reports a TODO file that cannot be read.
		for _, item := range plan.Items {
			paths = append(paths, cmp.Or(item.Workdir, request.Workdir()))
		}
	}
	if timetable.Used(w.Home) {
		for _, task := range timetable.Load(ctx, w).File.Tasks {
			if task.Enabled {
				paths = append(paths, w.Home.Resolve(cmp.Or(task.Workdir, request.Workdir())))
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// privacyProblems reports each protected folder of macOS that the entries need, unless the
// self-test has read it. Reading it here proves nothing: this process has the terminal's rights.
func privacyProblems(ctx context.Context, w *workspace.Workspace, d *deploy.Description) (problems []string) {
	if !onMac(d) {
		return nil
	}
	stored, _ := text.ReadFile(w.Home.State(readableFile), 1<<20)
	readable := strings.Split(stored, "\n")
	reported := map[string]bool{}
	for _, path := range scheduledPaths(ctx, w) {
		folder := disk.MacProtected(path, home.Tilde("~"))
		if folder == "" || reported[folder] || slices.Contains(readable, path) {
			continue
		}
		reported[folder] = true
		problems = append(problems, words(w).F(
			"The night needs %s, and macOS keeps scheduled programs out of %s. Move it elsewhere. If you have granted access, `ledger deploy status --self-test` confirms that.",
			"夜間の実行には %s が必要ですが、macOS はスケジューラから起動したプログラムに %s を読ませません。別の場所へ移してください。アクセスを許可済みなら `ledger deploy status --self-test` で確認できます。", path, folder))
	}
	return problems
}

// CheckAccess fails if a path that the entries need may not be read, and records those that can.
func CheckAccess(ctx context.Context, w *workspace.Workspace) error {
	var readable []string
	var denied error
	for _, path := range scheduledPaths(ctx, w) {
		err := tryRead(path)
		if err == nil {
			readable = append(readable, path)
		} else if errors.Is(err, fs.ErrPermission) {
			denied = errors.New(words(w).F("%v; move it to a folder that a scheduled program may read", "%v。スケジューラから起動したプログラムが読める場所へ移してください", err))
		}
	}
	return errors.Join(denied, atomicfile.Write(w.Home.State(readableFile), []byte(strings.Join(readable, "\n"))))
}

// tryRead opens a file, or lists a folder.
func tryRead(path string) error {
	info, err := os.Stat(path)
	if err != nil || !info.IsDir() && !info.Mode().IsRegular() {
		return err // Opening a named pipe would block.
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if !info.IsDir() {
		return nil
	}
	if _, err := file.Readdirnames(1); !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}
