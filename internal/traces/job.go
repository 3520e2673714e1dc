package traces

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/sys/regularfile"
)

// JobLock names a lock of a job. The ID is hashed, since file names may ignore case.
func JobLock(id, purpose string) string {
	return fmt.Sprintf("job-%.8x-%s", sha256.Sum256([]byte(id)), purpose)
}

func aliveLockPath(dir home.Dir, id string) string { return dir.State(JobLock(id, "alive") + ".lock") }

// JobAlive takes the shared lock that shows that a job's process is alive. The Lock may be nil.
func JobAlive(dir home.Dir, id string) *Lock {
	path := aliveLockPath(dir, id)
	_ = os.MkdirAll(filepath.Dir(path), 0o700)
	file := regularfile.Lock(path, os.O_CREATE|os.O_RDONLY)
	if err := file.RLock(); err != nil {
		return nil
	}
	return &Lock{file}
}

// JobRunning reports whether any process runs a job.
func JobRunning(dir home.Dir, id string) bool {
	probe := regularfile.Lock(aliveLockPath(dir, id), os.O_RDWR)
	defer probe.Close()
	free, err := probe.TryLock()
	return err == nil && !free
}
