package app

import (
	"errors"
	"fmt"
	"io"
	"os"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/workspace"
)

// readExport calls fn with each line of an export file.
func readExport(path string, fn func(events.Line) error) error {
	if info, err := os.Stat(path); err != nil {
		return text.F("%v; name a file that `ledger export` wrote",
			"%v。`ledger export` で書き出したファイルを指定してください", err)
	} else if !info.Mode().IsRegular() {
		return text.F("%s is not a file; save the export to one first",
			"%s はファイルではありません。先にエクスポートをファイルに保存してください", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	r := events.NewReader(file)
	for {
		line, err := r.Read()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("%s: %w (fix or remove that line, or export again)", path, err)
		}
		if err := fn(line); err != nil {
			return err
		}
	}
}

// brokenChain returns the warning for an export whose hash chain is broken.
func brokenChain(w *workspace.Workspace, path string) string {
	return words(w).F("the file's hash chain is broken; `ledger audit %s` shows where", "このファイルはハッシュの連鎖が切れています。場所は `ledger audit %s` で確認できます", path)
}
