package stream

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"os"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/sys/regularfile"
)

// A record in a block, as nats-server 2.15 writes it, begins with its length, its sequence, its time,
// the length of its subject, and the subject. The top bit of the length is a flag, and so are the top
// two bits of the sequence.
const (
	sequenceAt   = 4
	subjectAt    = sequenceAt + 8 + 8 + 2
	lengthMask   = 1<<31 - 1
	tombstone    = 1 << 62
	sequenceMask = tombstone - 1
	// maxLeap is more than a block has records, so no intact record is this far ahead of the one before.
	maxLeap = 1 << 19
	// maxSubject is more than the longest subject of an event.
	maxSubject = 256
)

// anyNight stands for records whose night cannot be read. Such a block may hold any night.
const anyNight = "*"

// vetBlock fixes each record whose sequence leaps, and returns how many bytes of each night the block
// holds. The fixed record gets the sequence after its predecessor's, which is the one it had, because
// nothing is ever deleted. If more of it is damaged, the server sees that from its checksum.
// An error means that a leap is left.
func vetBlock(path string, r *bufio.Reader) (nights map[string]int, err error) {
	nights = map[string]int{}
	block, err := regularfile.Open(path, os.O_RDONLY)
	if err != nil {
		return map[string]int{anyNight: 1}, nil // The server cannot load it either.
	}
	defer block.Close()
	r.Reset(block)
	var at int64
	var last uint64
	var night []byte // The night of the latest records, which hold size bytes.
	var size int
	count := func() {
		if events.ValidNight(string(night)) {
			nights[string(night)] += size
		} else if size > 0 {
			nights[anyNight] += size
		}
	}
	defer count()
	for {
		head, err := r.Peek(subjectAt + maxSubject)
		if len(head) == 0 && errors.Is(err, io.EOF) {
			return nights, nil
		}
		if len(head) < subjectAt {
			break
		}
		length := int(binary.LittleEndian.Uint32(head) & lengthMask)
		seq := binary.LittleEndian.Uint64(head[sequenceAt:])
		if next := nightIn(head[subjectAt:]); !bytes.Equal(next, night) {
			count()
			night = append(night[:0], next...)
			size = 0
		}
		size += length
		if skipped, _ := r.Discard(length); skipped < max(length, subjectAt) {
			break
		}
		switch {
		case seq&tombstone != 0:
		case last > 0 && seq&sequenceMask > last+maxLeap:
			last++
			if err := overwrite(path, at+sequenceAt, binary.LittleEndian.AppendUint64(nil, last)); err != nil {
				return nights, err
			}
		default:
			last = max(last, seq&sequenceMask)
		}
		at += int64(length)
	}
	nights[anyNight]++ // The rest cannot be read. The server stops here too.
	return nights, nil
}

// nightIn returns the third token of a subject or a filter, or nothing if it has fewer.
func nightIn(subject []byte) []byte {
	dot := []byte{'.'}
	_, rest, _ := bytes.Cut(subject, dot)
	_, rest, _ = bytes.Cut(rest, dot)
	night, _, _ := bytes.Cut(rest, dot)
	return night
}

func overwrite(path string, at int64, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = file.WriteAt(data, at)
	return errors.Join(err, file.Close())
}
