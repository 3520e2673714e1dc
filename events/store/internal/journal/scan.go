package journal

import (
	"bytes"
	"errors"
	"io"
	"os"
	"slices"
	"sync"

	"nightledger.example/ledger/internal/sys/regularfile"
)

const scanBuffer = 128 << 10

var buffers = sync.Pool{New: func() any { return new([scanBuffer]byte) }}

// Scan is [Dir.Read] for a reader that keeps few frames: it holds only a part of the file in memory.
// A frame's payload is valid only until visit returns.
func (d Dir) Scan(k Key, offset int64, visit func(Frame)) (damage []Span, err error) {
	file, err := regularfile.Open(d.Path(k), os.O_RDONLY)
	if missing(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	return scan(file, offset, visit)
}

func scan(file *os.File, offset int64, visit func(Frame)) (damage []Span, err error) {
	pooled := buffers.Get().(*[scanBuffer]byte)
	defer buffers.Put(pooled)
	data := pooled[:0]
	for {
		n, err := file.ReadAt(data[len(data):cap(data)], offset+int64(len(data)))
		data = data[:len(data)+n]
		if errors.Is(err, io.EOF) {
			return append(damage, parse(data, offset, visit)...), nil
		} else if err != nil {
			return nil, err
		}
		// The last frame may continue in the next read.
		last := bytes.LastIndex(data, magic)
		if last <= 0 && endsInDamage(data) {
			// The damage may be of any length, so it is skipped and not kept in memory.
			damage = append(damage, parse(data, offset, visit)...)
			offset, err = findMagic(file, offset+int64(len(data)-len(magic)), data)
			if err != nil {
				return nil, err
			}
			damage[len(damage)-1].End = offset
			data = data[:0]
			continue
		}
		if last <= 0 {
			data = slices.Grow(data, len(data))
			continue
		}
		damage = append(damage, parse(data[:last], offset, visit)...)
		offset += int64(last)
		data = data[:copy(data, data[last:])]
	}
}

// endsInDamage reports whether a piece with no magic after its start runs well past the end of its
// frame, or is no frame at all.
func endsInDamage(piece []byte) bool {
	length, _, ok := header(piece)
	return !ok || len(piece) > 2*headerSize+length
}

// findMagic returns the offset of the first magic from offset on, or else the end of the file.
func findMagic(file *os.File, offset int64, buffer []byte) (int64, error) {
	for {
		offset = skipHole(file, offset)
		n, err := file.ReadAt(buffer, offset)
		if at := bytes.Index(buffer[:n], magic); at >= 0 {
			return offset + int64(at), nil
		}
		if errors.Is(err, io.EOF) {
			return offset + int64(n), nil
		} else if err != nil {
			return 0, err
		}
		offset += int64(n - len(magic))
	}
}
