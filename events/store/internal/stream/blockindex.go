package stream

import (
	"bytes"
	"cmp"
	"fmt"
	"hash/crc32"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"nightledger.example/ledger/internal/order"
	"nightledger.example/ledger/internal/sys/atomicfile"
	"nightledger.example/ledger/internal/text"
)

// indexName is the file that lists the nights in each old block. It can be deleted at any time.
// Its first line is a checksum of the rest. Each other line is a [blockID], a tab and a [nightList].
const indexName = "blocks.nights"

func blocksDir(dir string) string {
	return filepath.Join(dir, storeName, "jetstream", "$G", "streams", Name, "msgs")
}

// blockID is a block's file name, size and modification time. Any write to the block changes it.
type blockID string

func (id blockID) fileName() string {
	name, _, _ := strings.Cut(string(id), " ")
	return name
}

// listBlocks returns the store's blocks, oldest first. It leaves out empty ones, so the last holds the last message.
func listBlocks(dir string) []blockID {
	entries, _ := os.ReadDir(blocksDir(dir)) // The server reports what is wrong with the folder.
	order.By(entries, func(a, b fs.DirEntry) int {
		return cmp.Or(cmp.Compare(len(a.Name()), len(b.Name())), cmp.Compare(a.Name(), b.Name()))
	})
	var blocks []blockID
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.Size() > 0 && filepath.Ext(info.Name()) == ".blk" {
			blocks = append(blocks, blockID(fmt.Sprint(info.Name(), " ", info.Size(), " ", info.ModTime().UnixNano())))
		}
	}
	return blocks
}

// nightList says how many bytes of each night a block holds, as " 2026-01-01=1234 2026-01-02=567".
// It stays text because a command searches it for only a few nights.
type nightList string

func listNights(nights map[string]int) nightList {
	var list []byte
	for _, night := range slices.Sorted(maps.Keys(nights)) {
		list = fmt.Appendf(list, " %s=%d", night, nights[night])
	}
	return nightList(list)
}

// bytesOf returns how many of the block's bytes may belong to a night.
func (l nightList) bytesOf(night string) (total int) {
	for _, name := range []string{night, anyNight} {
		if _, rest, found := strings.Cut(string(l), " "+name+"="); found {
			digits, _, _ := strings.Cut(rest, " ")
			n, _ := strconv.Atoi(digits)
			total += n
		}
	}
	return total
}

// readIndex returns an empty index if the file is missing or damaged.
func readIndex(dir string) map[blockID]nightList {
	index := map[blockID]nightList{}
	data, _ := text.ReadBytes(filepath.Join(dir, indexName), maxStoreFile)
	sum, lines, _ := bytes.Cut(data, []byte("\n"))
	if string(sum) != fmt.Sprint(crc32.ChecksumIEEE(lines)) {
		return index
	}
	for line := range strings.Lines(string(lines)) {
		id, nights, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
		index[blockID(id)] = nightList(nights)
	}
	return index
}

func writeIndex(dir string, blocks []blockID, index map[blockID]nightList) {
	var lines []byte
	for _, id := range blocks {
		lines = fmt.Appendf(lines, "%s\t%s\n", id, index[id])
	}
	data := fmt.Appendf(nil, "%d\n%s", crc32.ChecksumIEEE(lines), lines)
	_ = atomicfile.Write(filepath.Join(dir, indexName), data) // Without it the next start is only slower.
}
