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

// PagePatch is [WritePatch] into the user's pager.
func PagePatch(ctx context.Context, out *term.Out, masker *redact.Masker, patch app.Patch) error {
	return out.Page(func(pager io.Writer) error { return WritePatch(ctx, pager, out, masker, patch) })
}

// WritePatch writes a patch in the colours of out: masked, and without a file's escape codes. It ends
// early, with no error, when the writer takes no more.
func WritePatch(ctx context.Context, to io.Writer, out *term.Out, masker *redact.Masker, patch app.Patch) error {
	ctx, stop := context.WithCancel(ctx)
	from, pipe := io.Pipe()
	written := make(chan struct{})
	go func() {
		defer close(written)
		_ = pipe.CloseWithError(patch.Write(ctx, pipe, false))
	}()
	err := paintPatch(to, out, masker.Lines(), from)
	stop()
	_, _ = io.Copy(io.Discard, from)
	<-written
	return err
}

// longestPatchLine is the most bytes of a line that are shown.
const longestPatchLine = 64 << 10

func paintPatch(to io.Writer, out *term.Out, masker *redact.Lines, from io.Reader) error {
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
		// The mark would hide that a line goes on with a private key.
		mark := 0
		if inHunk && len(raw) > 0 && strings.ContainsRune("+- ", rune(raw[0])) {
			mark = 1
		}
		line := string(raw[:mark]) + masker.Mask(text.Decode(raw[mark:]))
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
		if _, err := buffered.WriteString(out.Paint(style, line) + "\n"); err != nil {
			return nil
		}
	}
}
