package journal

import (
	"bytes"
	"errors"
	"io"
	"os"
	"slices"
	"sync"
)

const scanBuffer = 128 << 10

var buffers = sync.Pool{New: func() any { return new([scanBuffer]byte) }}

// Scan is [Dir.Read] for a reader that keeps few frames: it holds only a part of the file in memory.
// A frame's payload is valid only until visit returns.
func (d Dir) Scan(k Key, offset int64, visit func(Frame)) (damage []Span, err error) {
	file, err := os.Open(d.Path(k))
	if missing(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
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
		if last <= 0 {
			data = slices.Grow(data, len(data))
			continue
		}
		damage = append(damage, parse(data[:last], offset, visit)...)
		offset += int64(last)
		data = data[:copy(data, data[last:])]
	}
}
