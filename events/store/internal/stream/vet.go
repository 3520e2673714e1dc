package stream

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"nightledger.example/ledger/events"
)

// When the server loads a block, it lists every sequence that a record skips before it checks the
// record's checksum. One flipped bit can therefore make it take all memory and end the hosting process,
// which may be running a night. So each block is vetted before the server loads it.
//
// Reading all blocks takes too long for every start, and a block that decays keeps its size and its
// modification time. A start therefore vets the newest block, and each request first vets the old
// blocks that the server may load to answer it.

const (
	// vettedFor is how long a process trusts a block that it has vetted.
	vettedFor = time.Minute
	// onePage is a size up to which a night surely fits one page: no record is under 128 bytes.
	onePage = pageMessages * 128
	// cleanStopName is a file that exists from a server's clean stop to the next start.
	cleanStopName = "blocks.vetted"
)

// vetter vets the blocks of the store in dir. It is safe for concurrent use.
type vetter struct {
	dir string

	mu sync.Mutex
	// blocks is the latest listing, oldest first. It and vetted count only while current is set.
	blocks  []blockID
	vetted  map[blockID]bool
	current atomic.Bool
	index   map[blockID]nightList
	buffer  *bufio.Reader
}

// beforeStart vets the newest block. After a crash it vets all, because the server then reads all.
func (v *vetter) beforeStart() error {
	v.mu.Lock()
	defer v.mu.Unlock()
	if err := v.list(); err != nil {
		return err
	}
	if err := os.Remove(filepath.Join(v.dir, cleanStopName)); err != nil {
		return v.vet(v.blocks)
	}
	return v.vet(v.blocks[len(v.old()):])
}

// afterStop records a clean stop.
func (v *vetter) afterStop() {
	v.mu.Lock()
	defer v.mu.Unlock()
	if len(v.old()) > 0 {
		_ = os.WriteFile(filepath.Join(v.dir, cleanStopName), nil, 0o600) // Without it the next start is only slower.
	}
}

// beforeRequest vets the old blocks that the server may load for a request about the subjects of filter,
// from the sequence after on. The server loads the blocks from the first that holds such a subject to
// the one behind the last. To count what is left after a page, it loads all later blocks too.
func (v *vetter) beforeRequest(filter string, after uint64) error {
	if v == nil {
		return nil // A cluster's servers keep their own blocks.
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	if !v.current.Load() {
		if err := v.list(); err != nil {
			return err
		}
	}
	night := string(nightIn([]byte(filter)))
	if !events.ValidNight(night) {
		return v.vet(v.old())
	}
	holds := func(id blockID) bool { return v.index[id].bytesOf(night) > 0 }
	first := slices.IndexFunc(v.old(), holds)
	if first < 0 || !slices.ContainsFunc(v.old()[first:], func(id blockID) bool { return !v.vetted[id] }) {
		return nil
	}
	// The night may have got a late event since the listing.
	if err := v.list(); err != nil {
		return err
	}
	if err := v.vet(v.blocks[len(v.old()):]); err != nil {
		return err
	}
	first = len(v.blocks)
	last, size := 0, 0
	for i, id := range v.blocks {
		if holds(id) {
			first = min(first, i)
			last = i
			size += v.index[id].bytesOf(night)
		}
	}
	if after > 0 || size > onePage {
		return v.vet(v.blocks[first:])
	}
	return v.vet(v.blocks[first:max(first, min(last+2, len(v.blocks)))])
}

// Vet vets every block, for a reader that checks the whole store.
func (l *Link) Vet() {
	if l.cluster != nil {
		return
	}
	v := l.vetter
	v.mu.Lock()
	defer v.mu.Unlock()
	err := v.list()
	if err == nil {
		err = v.vet(v.blocks)
	}
	if err != nil {
		_ = os.Remove(filepath.Join(v.dir, cleanStopName)) // The next start then fails with ErrBroken.
	}
}

func (v *vetter) old() []blockID { return v.blocks[:max(0, len(v.blocks)-1)] }

// list renews the listing, and adds to the index the old blocks that it lacks.
func (v *vetter) list() error {
	v.blocks = listBlocks(v.dir)
	if !v.current.Load() {
		v.vetted = map[blockID]bool{}
		v.index = readIndex(v.dir)
		v.current.Store(true)
		time.AfterFunc(vettedFor, func() { v.current.Store(false) })
	}
	unknown := slices.DeleteFunc(slices.Clone(v.old()), func(id blockID) bool { return v.index[id] != "" })
	if len(unknown) == 0 {
		return nil
	}
	if err := v.vet(unknown); err != nil {
		v.current.Store(false)
		return err
	}
	writeIndex(v.dir, v.old(), v.index)
	return nil
}

// vet vets those of the blocks that are not vetted yet.
func (v *vetter) vet(blocks []blockID) error {
	for _, id := range blocks {
		if v.vetted[id] {
			continue
		}
		if v.buffer == nil {
			v.buffer = bufio.NewReaderSize(nil, 64<<10)
		}
		nights, err := vetBlock(filepath.Join(blocksDir(v.dir), id.fileName()), v.buffer)
		if err != nil {
			return fmt.Errorf("%w: %w", ErrBroken, err)
		}
		v.vetted[id] = true
		v.index[id] = listNights(nights)
	}
	return nil
}
