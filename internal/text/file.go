package text

import (
	"errors"
	"fmt"
	"io"
	"os"
)

// ErrTooBig is the error of a file that is over its limit.
var ErrTooBig = errors.New("it is too big")

// ReadFile reads a regular file of at most limit bytes through [DecodeFile]. A
// bigger one is refused unread, and so is a pipe, which could block a night.
func ReadFile(path string, limit int64) (string, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "", fmt.Errorf("%s: it is not a file", path)
	case info.Size() > limit:
		return "", fmt.Errorf("%s: %w (%d bytes; the limit is %d MiB)", path, ErrTooBig, info.Size(), limit>>20)
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	raw, err := io.ReadAll(io.LimitReader(file, limit))
	return DecodeFile(raw), err
}
