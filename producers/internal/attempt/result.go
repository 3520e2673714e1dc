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
	// Question is raw, so that a file which has something else under this name still parses.
	Question json.RawMessage `json:"question"`
}

func (f *resultFile) question() string {
	var question string
	_ = json.Unmarshal(f.Question, &question)
	return strings.TrimSpace(question)
}

// UsedResults holds the result files that were read from outside a slot, with their times then.
type UsedResults map[string]time.Time

// resultSlot is where a child is to write its result: inside its working folder,
// since a sandboxed agent may write nowhere else.
type resultSlot struct {
	path string
	// spool takes its messages for the same reason, and proposals those of `ledger add`.
	spool, proposals *spool.Reader
	// proposed counts the lines that were read from proposals.
	proposed int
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
	since, err := prepareFolder(folder)
	if err != nil {
		slot.temporary, _ = os.MkdirTemp("", "nightledger-result-")
		if slot.temporary != "" {
			folder = slot.temporary
			since, _ = prepareFolder(folder)
		}
	}
	slot.since = since
	slot.path = filepath.Join(folder, attempt+agents.ResultSuffix)
	slot.spool = &spool.Reader{Path: filepath.Join(folder, attempt+".progress")}
	slot.proposals = &spool.Reader{Path: spool.ProposalsOf(slot.spool.Path)}
	return slot
}

const ignoreAll = "*\n"

// prepareFolder makes the result folder and the .gitignore that hides it. It writes that file
// anew, and returns its time. It follows no link, and changes no file of the user's.
func prepareFolder(folder string) (time.Time, error) {
	_ = os.Mkdir(folder, 0o700)
	if info, err := os.Lstat(folder); err != nil || !info.IsDir() {
		return time.Time{}, fs.ErrInvalid
	}
	ignore := filepath.Join(folder, ".gitignore")
	info, err := os.Lstat(ignore)
	switch {
	case err != nil:
	// Git would wait for ever on a pipe.
	case info.Mode()&fs.ModeNamedPipe != 0:
		_ = os.Remove(ignore)
	case !info.Mode().IsRegular():
		return time.Time{}, fs.ErrExist
	// Another tool may have changed the line's end, as git does on Windows.
	case info.Size() > int64(len(ignoreAll)):
		content, _ := text.ReadFile(ignore, maxResult)
		if strings.TrimSpace(content) != "*" {
			return time.Time{}, fs.ErrExist
		}
	}
	// The file is not truncated, which would make ext4 flush it on close.
	file, err := os.OpenFile(ignore, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return time.Time{}, err
	}
	_, err = file.WriteString(ignoreAll)
	if err = errors.Join(err, file.Close()); err != nil {
		return time.Time{}, err
	}
	if info, err = os.Lstat(ignore); err != nil {
		return time.Time{}, err
	}
	return info.ModTime(), nil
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
	if s.proposed > 0 {
		_ = os.Remove(s.proposals.Path)
	}
	if !s.unparsed {
		_ = os.Remove(s.path)
	}
	if s.temporary != "" {
		_ = os.RemoveAll(s.temporary)
	}
}
