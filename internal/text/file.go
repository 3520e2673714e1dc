package text

import (
	"io"
	"io/fs"
	"os"
)

// ErrTooBig is the error of a file that is over its limit.
var ErrTooBig = error(F("it is too big", "大きすぎます"))

// CheckFile returns an error that names the path, unless info is of a regular file of at most limit bytes.
func CheckFile(path string, info fs.FileInfo, limit int64) error {
	switch {
	case !info.Mode().IsRegular():
		return F("%s: it is not a file", "%s: ファイルではありません", path)
	case info.Size() > limit:
		return F("%s: %v (%d bytes; the limit is %g MiB)", "%s: %v（%d バイト。上限は %g MiB）", path, ErrTooBig, info.Size(), float64(limit)/(1<<20))
	}
	return nil
}

// ReadBytes reads a regular file of at most limit bytes. A bigger one is refused unread, and
// so is a pipe, which could block a night.
func ReadBytes(path string, limit int64) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if err := CheckFile(path, info, limit); err != nil {
		return nil, err
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, limit))
}

// ReadFile is [ReadBytes] followed by [DecodeFile].
func ReadFile(path string, limit int64) (string, error) {
	raw, err := ReadBytes(path, limit)
	return DecodeFile(raw), err
}
