package git

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strings"
)

// ReadBlobs calls read for each of some objects, in order, with its index, its size and its
// content as a stream. read need not read to the end.
func (d Dir) ReadBlobs(ctx context.Context, ids []string, read func(i int, size int64, content io.Reader)) error {
	if len(ids) == 0 {
		return nil
	}
	// For each object git prints "ID TYPE SIZE\n", its content and "\n".
	return d.Read(ctx, strings.Join(ids, "\n")+"\n", func(batch *bufio.Reader) error {
		for i := range ids {
			header, err := batch.ReadString('\n')
			if err != nil {
				return err
			}
			var id, kind string
			var size int64
			if _, err := fmt.Sscan(header, &id, &kind, &size); err != nil {
				return fmt.Errorf("git cat-file: %s", strings.TrimSpace(header))
			}
			content := io.LimitReader(batch, size)
			read(i, size, content)
			_, _ = io.Copy(io.Discard, content)
			_, _ = batch.Discard(1)
		}
		return nil
	}, "cat-file", "--batch")
}

// ReadPairs calls read with the two texts of each change. A side that is no file is empty.
// whole is false if either side has more than limit bytes, and was cut there.
func (d Dir) ReadPairs(ctx context.Context, changes []FileChange, limit int64, read func(change FileChange, before, after string, whole bool)) error {
	type side struct{ change, index int }
	var ids []string
	var sides []side
	for i, change := range changes {
		for index, blob := range []Blob{change.Old, change.New} {
			if blob.IsFile() {
				ids = append(ids, blob.ID)
				sides = append(sides, side{i, index})
			}
		}
	}
	var texts [2]string
	whole := true
	return d.ReadBlobs(ctx, ids, func(i int, size int64, content io.Reader) {
		var start strings.Builder
		start.Grow(int(min(size, limit)))
		_, _ = io.CopyN(&start, content, limit)
		texts[sides[i].index] = start.String()
		whole = whole && size <= limit
		if i+1 == len(ids) || sides[i+1].change != sides[i].change {
			read(changes[sides[i].change], texts[0], texts[1], whole)
			texts = [2]string{}
			whole = true
		}
	})
}
