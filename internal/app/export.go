package app

import (
	"bufio"
	"context"
	"errors"
	"io"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/events/store"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/workspace"
)

// ExportOptions chooses the nights to export, and where they go.
type ExportOptions struct {
	Night, Since, Until string
	// Path is the file to write. With "-", the lines go to Out.
	Path string
	Out  io.Writer
	// Warn gets each warning as it arises.
	Warn func(...string)
}

// Export writes events as hash-chained JSON lines.
func Export(ctx context.Context, w *workspace.Workspace, o ExportOptions) (err error) {
	for _, night := range []*string{&o.Night, &o.Since, &o.Until} {
		*night, err = parseNight(w, *night)
		if err != nil {
			return err
		}
	}
	if o.Until != "" && o.Until < o.Since {
		return Usage(text.F("--until %s is before --since %s; swap them",
			"--until %s が --since %s より前です。入れ替えてください", o.Until, o.Since))
	}
	out := bufio.NewWriterSize(o.Out, 256<<10)
	if o.Path != "-" {
		file, createErr := createOutput(w, o.Path)
		if createErr != nil {
			return createErr
		}
		defer func() { err = errors.Join(err, file.Close()) }()
		out.Reset(file)
	}
	lines := events.NewWriter(out)
	err = w.Log.Scan(ctx, store.Filter{Night: o.Night, Since: o.Since, Envelopes: true}, func(e events.Event) error {
		if o.Until != "" && e.Night > o.Until {
			return nil
		}
		if e.Data.Type() == events.TypeLoss {
			o.Warn(words(w).F("events of the night %s are lost; see `ledger audit`", "%s の夜のイベントが失われています。`ledger audit` で確認してください", e.Night))
		}
		return lines.Write(e)
	})
	if _, down := w.Log.Health(); down != nil {
		o.Warn("read from the journal alone: " + down.Error())
	}
	return errors.Join(err, out.Flush())
}
