package text

import "nightledger.example/ledger/internal/sys/regularfile"

// ErrTooBig is the error of a file that is over its limit.
var ErrTooBig = regularfile.ErrTooBig

// ReadFile is [regularfile.Read] followed by [DecodeFile].
func ReadFile(path string, limit int64) (string, error) {
	raw, err := regularfile.Read(path, limit)
	return DecodeFile(raw), err
}
