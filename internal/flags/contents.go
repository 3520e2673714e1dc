package flags

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"maps"
	"slices"
	"strconv"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/sys/git"
)

// hazards is what one version of a file holds.
type hazards struct {
	size int64
	// secrets holds the first line of each secret, by its hash.
	secrets map[[sha256.Size]byte]int
	// conflicts has the first line of each conflict's markers.
	conflicts []int
}

// readContents finds large files, and the secrets and conflict markers that a file did not have before.
func (r *reader) readContents(ctx context.Context, files []git.FileChange) error {
	files = slices.DeleteFunc(slices.Clone(files), func(file git.FileChange) bool { return !file.New.IsFile() || file.Old.ID == file.New.ID })
	var ids []string
	for _, file := range files {
		ids = append(ids, file.New.ID)
	}
	var edited []git.FileChange
	var found []hazards
	buffer := bufio.NewReaderSize(nil, longestLine)
	err := r.repo.ReadBlobs(ctx, ids, func(i int, size int64, content io.Reader) {
		buffer.Reset(content)
		now := r.scan(buffer, size)
		if files[i].Old.IsFile() && (size > largestFile || len(now.secrets)+len(now.conflicts) > 0) {
			edited = append(edited, files[i])
			found = append(found, now)
		} else {
			r.compare(files[i].New.Path, hazards{}, now)
		}
	})
	if err != nil {
		return err
	}
	ids = nil
	for _, file := range edited {
		ids = append(ids, file.Old.ID)
	}
	return r.repo.ReadBlobs(ctx, ids, func(i int, size int64, content io.Reader) {
		buffer.Reset(content)
		r.compare(edited[i].New.Path, r.scan(buffer, size), found[i])
	})
}

func (r *reader) compare(name string, before, now hazards) {
	r.readSize(name, before.size, now.size)
	for hash := range before.secrets {
		delete(now.secrets, hash)
	}
	if len(now.secrets) > 0 {
		line := slices.Min(slices.Collect(maps.Values(now.secrets)))
		r.add(events.Finding{Flag: events.FlagSecret, Reason: events.ReasonSecretValue, Path: name, Detail: strconv.Itoa(line)})
	}
	if len(now.conflicts) > len(before.conflicts) {
		r.add(events.Finding{Flag: events.FlagConflictMarkers, Reason: events.ReasonMarkers, Path: name, Detail: strconv.Itoa(now.conflicts[0])})
	}
}

const (
	// A longer line is read in pieces of longestLine, which overlap by more than any key's length.
	longestLine = 64 << 10
	overlap     = 1 << 10
	// mostHazards is how many secrets, and how many conflicts, are noted in one file.
	mostHazards = 1000
)

func (r *reader) scan(content *bufio.Reader, size int64) hazards {
	h := hazards{size: size}
	start, _ := content.Peek(8000)
	binary := bytes.IndexByte(start, 0) >= 0
	var carried string
	// opened is the line of a "<<<<<<<" that has no ">>>>>>>" yet.
	opened := 0
	for number := 1; ; {
		line, err := content.ReadSlice('\n')
		if number == 1 {
			line = bytes.TrimPrefix(line, []byte("\ufeff"))
		}
		for _, key := range r.Masker.Keys(carried + string(line)) {
			h.noteSecret(key, number)
		}
		switch {
		case binary || carried != "" || len(h.conflicts) == mostHazards:
		case isMarker(line, "<<<<<<<"):
			opened = number
		case isMarker(line, ">>>>>>>") && opened > 0:
			h.conflicts = append(h.conflicts, opened)
			opened = 0
		}
		switch {
		case err == nil:
			carried = ""
			number++
		case errors.Is(err, bufio.ErrBufferFull):
			carried = string(line[len(line)-overlap:])
		default:
			return h
		}
	}
}

func (h *hazards) noteSecret(key string, line int) {
	if h.secrets == nil {
		h.secrets = map[[sha256.Size]byte]int{}
	}
	if hash := sha256.Sum256([]byte(key)); h.secrets[hash] == 0 && len(h.secrets) < mostHazards {
		h.secrets[hash] = line
	}
}

func isMarker(line []byte, marker string) bool {
	rest, found := bytes.CutPrefix(line, []byte(marker))
	return found && (len(bytes.TrimSpace(rest)) == 0 || rest[0] == ' ')
}
