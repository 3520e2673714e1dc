package git

import (
	"bufio"
	"context"
	"errors"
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
	from, to := io.Pipe()
	ended := make(chan error, 1)
	go func() {
		ended <- d.Stream(ctx, strings.NewReader(strings.Join(ids, "\n")+"\n"), to, "cat-file", "--batch")
		_ = to.Close()
	}()
	err := splitBatch(bufio.NewReader(from), len(ids), read)
	_, _ = io.Copy(io.Discard, from)
	return errors.Join(<-ended, err)
}

// splitBatch reads the output of `git cat-file --batch`: for each object "ID TYPE SIZE\n", its content and "\n".
func splitBatch(batch *bufio.Reader, count int, read func(int, int64, io.Reader)) error {
	for i := range count {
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
}
