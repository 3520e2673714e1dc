package attempt

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"nightledger.example/ledger/internal/sys/spool"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/producers/internal/agents"
	"nightledger.example/ledger/producers/internal/pathmap"
)

const (
	resultFolder = ".delegation"
	maxResult    = 1 << 20
)

// result is what a child says of its own work.
type result struct {
	Completed *bool  `json:"completed"`
	Summary   string `json:"summary"`
}

// resultSlot is where a child is to write its result: inside its working folder,
// since a sandboxed agent may write nowhere else.
type resultSlot struct {
	path string
	// spool takes its messages for the same reason.
	spool *spool.Reader
	// since is the attempt's start by the file system's clock, which is not ours.
	since time.Time
	// temporary is set when the working folder could not be written.
	temporary string
	// garbled keeps the file for a person to look at. Otherwise it goes: it is not masked.
	garbled bool
}

// newResultSlot cannot fail: with nowhere to write, the agent may still show its
// work in other ways.
func newResultSlot(dir, attempt string) *resultSlot {
	slot := &resultSlot{}
	folder := filepath.Join(dir, resultFolder)
	// Written anew each time: its date is the start, and an agent may clean it away.
	stamp := filepath.Join(folder, ".gitignore")
	_ = os.Mkdir(folder, 0o700)
	if overwrite(stamp, "*\n") != nil {
		if slot.temporary, _ = os.MkdirTemp("", "nightledger-result-"); slot.temporary != "" {
			folder = slot.temporary
		}
		stamp = slot.temporary
	}
	if info, err := os.Stat(stamp); err == nil {
		slot.since = info.ModTime()
	}
	slot.path, slot.spool = filepath.Join(folder, attempt+agents.ResultSuffix), &spool.Reader{Path: filepath.Join(folder, attempt+".progress")}
	return slot
}

// overwrite does not truncate first, which makes ext4 flush the file at its close.
func overwrite(path, content string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(content)
	return errors.Join(err, file.Close())
}

// read returns the result in the slot, or else in a file that the child named and
// wrote during this attempt. It returns nil if there is neither.
func (s *resultSlot) read(mentions []string, paths pathmap.Mapper, used map[string]time.Time) (*result, error) {
	r, err := readResult(s.path)
	if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
		s.garbled = err != nil
		return r, err
	}
	for _, mention := range slices.Backward(mentions) {
		for _, path := range pathsIn(mention, paths) {
			// Two quick attempts may fall within one tick of the file system's clock.
			if info, err := os.Stat(path); err == nil && !s.since.IsZero() && !info.ModTime().Before(s.since) && !info.ModTime().Equal(used[path]) {
				used[path] = info.ModTime()
				return readResult(path)
			}
		}
	}
	return nil, nil
}

// pathsIn returns each absolute path in s that ends in the result suffix. A path
// may hold spaces, so every place where one could begin is tried, longest first.
func pathsIn(s string, paths pathmap.Mapper) (found []string) {
	for at := len(s); ; {
		if at = strings.LastIndex(s[:at], agents.ResultSuffix); at < 0 {
			return found
		}
		for start := range at {
			if path := paths.ToHost(s[start : at+len(agents.ResultSuffix)]); filepath.IsAbs(path) {
				found = append(found, path)
			}
		}
	}
}

func readResult(path string) (*result, error) {
	content, err := text.ReadFile(path, maxResult)
	if errors.Is(err, text.ErrTooBig) {
		return nil, fmt.Errorf("%w; have the agent put long text in a file of its own", err)
	} else if err != nil {
		return nil, err
	}
	var r result
	if err = json.Unmarshal([]byte(content), &r); err == nil && r.Completed == nil {
		err = errors.New(`"completed" is missing`)
	}
	if err != nil {
		return nil, fmt.Errorf(`%s is not {"completed": true or false, "summary": "…"} (%w); have it written in that form`, path, err)
	}
	return &r, nil
}

func (s *resultSlot) close() {
	if _ = os.Remove(s.spool.Path); !s.garbled {
		_ = os.Remove(s.path)
	}
	if s.temporary != "" {
		_ = os.RemoveAll(s.temporary)
	}
}
