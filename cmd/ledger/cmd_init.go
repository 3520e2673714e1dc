package main

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/view/term"
)

//go:embed samples
var samples embed.FS

func (c *cli) initCommand() *cobra.Command {
	var noNight bool
	cmd := &cobra.Command{
		Use:     "init",
		Short:   "Write commented settings and a sample TODO file; never overwrites",
		Example: "  ledger init\n  ledger init --no-night",
		Args:    cobra.NoArgs,
		RunE:    func(*cobra.Command, []string) error { return c.initHome(noNight) },
	}
	cmd.Flags().BoolVar(&noNight, "no-night", false, "for recurring tasks or jobs alone: turn the night batch off, and write no TODO file")
	return cmd
}

func (c *cli) initHome(noNight bool) error {
	w := c.open()
	say := words(w)
	names := []string{"ledger.toml", "secrets.env", "todo.md"}
	next := say.F(
		"Next: set night.workdir and a [[notify]] channel in ledger.toml, write your tasks\nin todo.md, and check them with `ledger plan`.",
		"次は、ledger.toml に night.workdir と通知先 [[notify]] を設定し、todo.md にタスクを書いて、\n`ledger plan` で確認してください。")
	if noNight {
		names, next = names[:2], say.F(
			"Next: set a [[notify]] channel in ledger.toml, add your tasks with `ledger schedule add`,\nand run `ledger deploy install`.",
			"次は、ledger.toml に通知先 [[notify]] を設定し、`ledger schedule add` でタスクを追加して、\n`ledger deploy install` を実行してください。")
	}
	var rows [][]string
	for _, name := range names {
		sample, err := samples.ReadFile("samples/" + string(say.Lang) + "." + name)
		if err != nil {
			return err
		}
		if noNight {
			sample = bytes.Replace(sample, []byte("# enabled = true "), []byte("enabled = false  "), 1)
		}
		path, outcome := filepath.Join(string(w.Home), name), say.F("wrote", "作成")
		if err := writeNew(path, []byte(text.Respell(string(sample)))); errors.Is(err, fs.ErrExist) {
			outcome = say.F("kept", "既存のまま")
			if noNight && path == w.Home.Settings() && w.Config.Night.Enabled {
				c.warn(say.F("the night batch is still on; write enabled = false under [night] in %s", "夜間バッチは有効のままです。%s の [night] の下に enabled = false と書いてください", path))
			}
		} else if err != nil {
			return fmt.Errorf("%w; choose a home that you can write with --home", err)
		}
		rows = append(rows, []string{outcome, path})
	}
	c.out.Print(append(term.Table(rows), "", next)...)
	return nil
}

func writeNew(path string, content []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Close())
}
