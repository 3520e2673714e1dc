package attempt

import (
	"errors"
	"io/fs"
	"os"
	"syscall"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/text"
)

// workdirError says that a working folder is gone.
type workdirError string

func (e workdirError) Error() string { return string(e) }

// checkWorkdir returns a [workdirError] if dir is no folder. The system's own error for a
// start in such a folder names the program instead.
func checkWorkdir(lang text.Lang, dir string) error {
	if dir == "" {
		return nil
	}
	info, err := os.Stat(dir)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || err == nil && !info.IsDir() {
		return workdirError(lang.F("the working folder %s is gone; restore it, or correct the workdir",
			"作業フォルダ %s がありません。元に戻すか、workdir を直してください", dir))
	}
	return nil
}

// failIfWorkdirGone fails an attempt whose folder vanished while the agent ran, and reports
// whether it did. A worktree is exempt, because its commits outlive its folder.
func (a *attempt) failIfWorkdirGone() bool {
	err := checkWorkdir(a.rec.Config.Lang, a.work.Dir)
	keepsStatus := a.exit.Status == events.StatusInterrupted || a.exit.Status == events.StatusDeferred || a.exit.Reason == events.ReasonLaunch
	if err == nil || a.tree != nil || keepsStatus {
		return false
	}
	a.end(events.StatusFailure, events.ReasonError, err.Error())
	return true
}
