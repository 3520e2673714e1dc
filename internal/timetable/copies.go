package timetable

import (
	"bytes"
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"nightledger.example/ledger/internal/home"
	"nightledger.example/ledger/internal/schedule"
	"nightledger.example/ledger/internal/sys/atomicfile"
	"nightledger.example/ledger/internal/sys/regularfile"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/traces"
)

// The log has the accepted schedule only masked, and a masked command cannot run. So state/
// keeps an exact copy, encrypted with AES-GCM. The key is in state/ too: this keeps a secret
// out of searches and pasted files, and does not stop someone who can read the whole home.
const (
	copiesFolder = "schedules"
	keyFile      = "schedules.key"
	keyBytes     = 32
	encryptedExt = ".enc"
	// clearExt marks the unencrypted copies that earlier releases wrote.
	clearExt = ".json"
	// maxCopy leaves room for the largest schedule, encrypted.
	maxCopy = 2 * schedule.MaxSize
)

const lockName = "schedule"

// Lock takes the lock that guards schedule.json and its copies. It returns nil in a home that
// cannot be written, where the write that follows reports the error.
func Lock(ctx context.Context, dir home.Dir) *traces.Lock {
	lock, _ := traces.Acquire(ctx, dir, lockName, 5*time.Minute)
	return lock
}

func copyPath(dir home.Dir, file string) string { return dir.State(filepath.Join(copiesFolder, file)) }

func newCipher(key []byte) (cipher.AEAD, error) {
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}

// readCopy returns a copy, or nil if it is missing or cannot be decrypted.
func readCopy(dir home.Dir, name string) []byte {
	// The clear copy comes first, since EncryptCopies may replace it at any moment.
	if raw, err := text.ReadBytes(copyPath(dir, name+clearExt), maxCopy); err == nil {
		return raw
	}
	return decryptCopy(dir, name)
}

func decryptCopy(dir home.Dir, name string) []byte {
	key, _ := regularfile.ReadStart(dir.State(keyFile), keyBytes)
	aead, err := newCipher(key)
	if err != nil {
		return nil
	}
	encrypted, _ := text.ReadBytes(copyPath(dir, name+encryptedExt), maxCopy)
	raw, _ := aead.Open(nil, nil, encrypted, nil)
	return raw
}

// writeCopy stores a copy, and makes the key if there is none. The caller holds the [Lock].
func writeCopy(dir home.Dir, name string, raw []byte) error {
	if bytes.Equal(decryptCopy(dir, name), raw) {
		return nil
	}
	key, _ := regularfile.ReadStart(dir.State(keyFile), keyBytes)
	if len(key) != keyBytes {
		key = make([]byte, keyBytes)
		_, _ = rand.Read(key) // It never fails.
		if err := atomicfile.Write(dir.State(keyFile), key); err != nil {
			return err
		}
	}
	aead, err := newCipher(key)
	if err != nil {
		return err
	}
	return atomicfile.Write(copyPath(dir, name+encryptedExt), aead.Seal(nil, nil, raw, nil))
}

func removeCopy(dir home.Dir, name string) {
	_ = os.Remove(copyPath(dir, name+encryptedExt))
	_ = os.Remove(copyPath(dir, name+clearExt))
}

// EncryptCopies replaces the clear copies of earlier releases with encrypted ones, and removes
// half-written ones. If the [Lock] is held or a write fails, the next call tries again.
func EncryptCopies(ctx context.Context, dir home.Dir) {
	files, _ := os.ReadDir(dir.State(copiesFolder))
	files = slices.DeleteFunc(files, func(file os.DirEntry) bool { return filepath.Ext(file.Name()) == encryptedExt })
	if len(files) == 0 {
		return
	}
	lock, err := traces.Acquire(ctx, dir, lockName, time.Second)
	if err != nil {
		return
	}
	defer lock.Release()
	atomicfile.Sweep(dir.State(copiesFolder))
	for _, file := range files {
		name, isClear := strings.CutSuffix(file.Name(), clearExt)
		raw, err := text.ReadBytes(copyPath(dir, file.Name()), maxCopy)
		if !isClear || err != nil {
			continue
		}
		if err := writeCopy(dir, name, raw); err == nil {
			_ = os.Remove(copyPath(dir, file.Name()))
		}
	}
}
