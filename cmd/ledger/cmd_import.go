package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/workspace"
)

// importBatch is how many events are held in memory at once.
const importBatch = 5000

func (c *cli) importCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "import FILE",
		Short: "Add the events of an export that the log does not have",
		Long: "Add the events of an export that the log does not have. A file with a bad line adds\n" +
			"nothing. A broken hash chain is only warned of; `ledger audit FILE` shows where.",
		Example: "  ledger import january.jsonl",
		Args:    cobra.ExactArgs(1),
		RunE:    func(cmd *cobra.Command, args []string) error { return c.importFile(cmd.Context(), args[0]) },
	}
}

func (c *cli) importFile(ctx context.Context, path string) error {
	total, added, linked := 0, 0, true
	hosts := map[string]bool{}
	err := readExport(path, func(line events.Line) error {
		total, linked, hosts[line.Event.Host] = total+1, linked && line.Linked, true
		return nil
	})
	if err != nil {
		return fmt.Errorf("%w; nothing was imported", err)
	}
	w := c.open()
	var batch []events.Event
	flush := func() error {
		n, err := w.Log.Import(ctx, batch)
		added, batch = added+n, batch[:0]
		return err
	}
	err = readExport(path, func(line events.Line) error {
		if batch = append(batch, line.Event); len(batch) < importBatch {
			return nil
		}
		return flush()
	})
	if err == nil {
		err = flush()
	}
	if err != nil {
		return fmt.Errorf("%w; mend that and import again, which doubles nothing", err)
	}
	say := words(w)
	c.out.Print(say.F("Imported %s; the log already had %d.", "イベントを%s取り込みました（%d件は既にありました）。", say.Count(added, "event"), total-added))
	if !linked {
		c.warnOfChain(w, path)
	}
	if names := slices.Sorted(maps.Keys(hosts)); len(names) > 0 && !hosts[w.Config.Host] {
		c.out.Print(say.F(
			"They are from %s, and this home's host is %s. `replay` and `report` show them as they are.\nFor `stats` and `web`, import them into a home of their own, with host = %q in its ledger.toml.",
			"これらは %s の記録で、このホームのホストは %s です。`replay` と `report` ではそのまま見られます。\n`stats` や `web` で見るには、ledger.toml に host = %q と書いた専用のホームに取り込んでください。",
			strings.Join(names, ", "), w.Config.Host, names[0]))
	}
	return nil
}

func (c *cli) warnOfChain(w *workspace.Workspace, path string) {
	c.warn(words(w).F("the file's hash chain is broken; `ledger audit %s` shows where", "このファイルはハッシュの連鎖が切れています。場所は `ledger audit %s` で確認できます", path))
}

// readExport calls fn with each line of an export file.
func readExport(path string, fn func(events.Line) error) error {
	if info, err := os.Stat(path); err != nil {
		return fmt.Errorf("%w; name a file that `ledger export` wrote", err)
	} else if !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a file; save the export to one first", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	for r := events.NewReader(file); ; {
		line, err := r.Read()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("%s: %w (mend or remove that line, or export again)", path, err)
		}
		if err := fn(line); err != nil {
			return err
		}
	}
}
