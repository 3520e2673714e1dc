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

// resultFile is what a child says of its own work.
type resultFile struct {
	Completed *bool  `json:"completed"`
	Summary   string `json:"summary"`
}

// UsedResults holds the result files that were read from outside a slot, with their times then.
type UsedResults map[string]time.Time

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
	// unparsed keeps the file for a person to look at. Otherwise it goes: it is not masked.
	unparsed bool
}

// newResultSlot cannot fail: with nowhere to write, the agent may still show its
// work in other ways.
func newResultSlot(dir, attempt string) *resultSlot {
	slot := &resultSlot{}
	folder := filepath.Join(dir, resultFolder)
	stamp := attempt + ".start"
	if !prepareFolder(folder) || createFile(filepath.Join(folder, stamp), "") != nil {
		slot.temporary, _ = os.MkdirTemp("", "nightledger-result-")
		if slot.temporary != "" {
			folder = slot.temporary
			_ = createFile(filepath.Join(folder, stamp), "")
		}
	}
	if info, err := os.Lstat(filepath.Join(folder, stamp)); err == nil {
		slot.since = info.ModTime()
		_ = os.Remove(filepath.Join(folder, stamp))
	}
	slot.path = filepath.Join(folder, attempt+agents.ResultSuffix)
	slot.spool = &spool.Reader{Path: filepath.Join(folder, attempt+".progress")}
	return slot
}

// prepareFolder makes the result folder and the .gitignore that hides it, and reports whether
// both are in place. It follows no link, and changes no file that has content.
func prepareFolder(folder string) bool {
	_ = os.Mkdir(folder, 0o700)
	if info, err := os.Lstat(folder); err != nil || !info.IsDir() {
		return false
	}
	ignore := filepath.Join(folder, ".gitignore")
	info, err := os.Lstat(ignore)
	switch {
	case err != nil:
	// Git would wait for ever on a pipe, and a power cut can leave an empty file.
	case info.Mode()&fs.ModeNamedPipe != 0, info.Mode().IsRegular() && info.Size() == 0:
		_ = os.Remove(ignore)
	case !info.Mode().IsRegular():
		return false
	}
	if createFile(ignore, "*\n") == nil {
		return true
	}
	content, _ := text.ReadFile(ignore, maxResult)
	return slices.Contains(strings.Fields(content), "*")
}

// createFile writes a new file. It fails if anything, even a link, is at the path.
func createFile(path, content string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(content)
	return errors.Join(err, file.Close())
}

// read returns the result in the slot, or else in a file that the child named and
// wrote during this attempt. It returns nil if there is neither.
func (s *resultSlot) read(mentions []string, paths pathmap.Mapper, used UsedResults) (*resultFile, error) {
	if info, err := os.Lstat(s.path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is a link, a folder or a pipe; have the agent write a plain file there", s.path)
	}
	r, err := readResult(s.path)
	if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
		s.unparsed = err != nil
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
		at = strings.LastIndex(s[:at], agents.ResultSuffix)
		if at < 0 {
			return found
		}
		for start := range at {
			if path := paths.ToHost(s[start : at+len(agents.ResultSuffix)]); filepath.IsAbs(path) {
				found = append(found, path)
			}
		}
	}
}

func readResult(path string) (*resultFile, error) {
	content, err := text.ReadFile(path, maxResult)
	if errors.Is(err, text.ErrTooBig) {
		return nil, fmt.Errorf("%w; have the agent put long text in a file of its own", err)
	} else if err != nil {
		return nil, err
	}
	var r resultFile
	if err = json.Unmarshal([]byte(content), &r); err == nil && r.Completed == nil {
		err = errors.New(`"completed" is missing`)
	}
	if err != nil {
		return nil, fmt.Errorf(`%s is not {"completed": true or false, "summary": "…"} (%w); have it written in that form`, path, err)
	}
	return &r, nil
}

func (s *resultSlot) close() {
	_ = os.Remove(s.spool.Path)
	if !s.unparsed {
		_ = os.Remove(s.path)
	}
	if s.temporary != "" {
		_ = os.RemoveAll(s.temporary)
	}
}
