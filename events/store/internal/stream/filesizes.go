package stream

import (
	"fmt"
	"io/fs"
	"path/filepath"

	"nightledger.example/ledger/internal/text"
)

const (
	// maxStoreFile limits each file of the store and the block index. A block has at most 8 MiB,
	// and the server's index grows by about 350 bytes a night.
	maxStoreFile = 64 << 20
	// maxAddress limits the file that holds the path of the host's socket.
	maxAddress = 4 << 10
)

// checkFiles returns [ErrBroken] if the store has a file that is too big, or a pipe. The server
// reads its files whole, so it would run out of memory or block.
func checkFiles(dir string) error {
	return filepath.WalkDir(filepath.Join(dir, storeName, "jetstream"), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || entry.Type() == fs.ModeSymlink {
			return nil //nolint:nilerr // The server reports what it cannot open.
		}
		info, err := entry.Info()
		if err != nil {
			return nil //nolint:nilerr // The same.
		}
		if err := text.CheckFile(path, info, maxStoreFile); err != nil {
			return fmt.Errorf("%w: %w", ErrBroken, err)
		}
		return nil
	})
}
