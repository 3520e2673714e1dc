package app

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/workspace"
)

// importBatch is how many events are held in memory at once.
const importBatch = 5000

// ImportFile is an export in which every line can be read.
type ImportFile struct {
	path   string
	total  int
	linked bool
	hosts  map[string]bool
}

// OpenImport reads a whole export, so that a file with a bad line adds nothing. It needs no home.
func OpenImport(path string) (ImportFile, error) {
	file := ImportFile{path: path, linked: true, hosts: map[string]bool{}}
	err := readExport(path, func(line events.Line) error {
		file.total++
		file.linked = file.linked && line.Linked
		file.hosts[line.Event.Host] = true
		return nil
	})
	if err != nil {
		return ImportFile{}, text.F("%v; nothing was imported", "%v。何も取り込んでいません", err)
	}
	return file, nil
}

// Imported is the result of [Import].
type Imported struct {
	// Known counts the events that the log already had.
	Added, Known int
	// OtherHosts lists the file's hosts, if this host is not among them.
	OtherHosts []string
	Warnings   []string
}

// Import adds the events of a file that the log does not have.
func Import(ctx context.Context, w *workspace.Workspace, file ImportFile) (Imported, error) {
	var result Imported
	var pending []events.Event
	flush := func() error {
		added, err := w.Log.Import(ctx, pending)
		result.Added += added
		pending = pending[:0]
		return err
	}
	err := readExport(file.path, func(line events.Line) error {
		pending = append(pending, line.Event)
		if len(pending) < importBatch {
			return nil
		}
		return flush()
	})
	if err == nil {
		err = flush()
	}
	if err != nil {
		return Imported{}, fmt.Errorf("%w; fix that and import again; no event is stored twice", err)
	}
	result.Known = file.total - result.Added
	if !file.linked {
		result.Warnings = []string{brokenChain(w, file.path)}
	}
	if !file.hosts[w.Config.Host] {
		result.OtherHosts = slices.Sorted(maps.Keys(file.hosts))
	}
	return result, nil
}
