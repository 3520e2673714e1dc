package main

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/internal/term"
)

//go:embed samples
var samples embed.FS

func (a *app) initCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "init",
		Short:   "Write commented settings and a sample TODO file; never overwrites",
		Example: "  ledger init",
		Args:    cobra.NoArgs,
		RunE:    func(*cobra.Command, []string) error { return a.initHome() },
	}
}

func (a *app) initHome() error {
	w := a.open()
	say := words(w)
	var rows [][]string
	for _, name := range []string{"ledger.toml", "secrets.env", "todo.md"} {
		sample, err := samples.ReadFile("samples/" + string(say.Lang) + "." + name)
		if err != nil {
			return err
		}
		path, outcome := filepath.Join(string(w.Home), name), say.F("wrote", "作成")
		if err := writeNew(path, sample); errors.Is(err, fs.ErrExist) {
			outcome = say.F("kept", "既存のまま")
		} else if err != nil {
			return fmt.Errorf("%w; choose a home that you can write with --home", err)
		}
		rows = append(rows, []string{outcome, path})
	}
	a.out.Print(append(term.Table(rows), "", say.F(
		"Next: set night.workdir and a [[notify]] channel in ledger.toml, write your tasks\nin todo.md, and check them with `ledger plan`.",
		"次は、ledger.toml に night.workdir と通知先 [[notify]] を設定し、todo.md にタスクを書いて、\n`ledger plan` で確認してください。"))...)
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
