package console

import (
	"bufio"
	"context"
	"errors"
	"io"
	"strings"

	"nightledger.example/ledger/internal/app"
	"nightledger.example/ledger/internal/redact"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/view/term"
)

// PagePatch shows a patch in the user's pager: coloured, masked, and without a file's escape codes.
func PagePatch(ctx context.Context, out *term.Out, masker *redact.Masker, patch app.Patch) error {
	return out.Page(func(pager io.Writer) error {
		ctx, stop := context.WithCancel(ctx)
		from, to := io.Pipe()
		written := make(chan struct{})
		go func() {
			defer close(written)
			_ = to.CloseWithError(patch.Write(ctx, to, false))
		}()
		err := paintPatch(pager, out, masker, from)
		stop()
		_, _ = io.Copy(io.Discard, from)
		<-written
		return err
	})
}

// longestPatchLine is the most bytes of a line that are shown.
const longestPatchLine = 64 << 10

func paintPatch(to io.Writer, out *term.Out, masker *redact.Masker, from io.Reader) error {
	lines, buffered := bufio.NewReaderSize(from, longestPatchLine), bufio.NewWriter(to)
	defer buffered.Flush()
	inHunk := false
	for {
		raw, cut, err := lines.ReadLine()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		line := text.Plain(masker.Text(text.Decode(raw)))
		if cut {
			line += " …"
		}
		for cut {
			_, cut, _ = lines.ReadLine()
		}
		style := term.Plain
		switch {
		case strings.HasPrefix(line, "@@"):
			style, inHunk = term.Cyan, true
		case strings.HasPrefix(line, "diff ") || !inHunk:
			style, inHunk = term.Bold, false
		case strings.HasPrefix(line, "+"):
			style = term.Green
		case strings.HasPrefix(line, "-"):
			style = term.Red
		}
		// An error means that the person has left the pager.
		if _, err := buffered.WriteString(out.Paint(style, line) + "\n"); err != nil {
			return nil
		}
	}
}
