package app

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"nightledger.example/ledger/internal/text"
	"nightledger.example/ledger/internal/workspace"
)

// InitOptions says what [Init] writes.
type InitOptions struct {
	// Samples holds samples/LANGUAGE.NAME for each file.
	Samples fs.FS
	// NoNight turns the night off, and leaves out the TODO file.
	NoNight bool
	// Dir is the current folder. If it is in a git repository, new settings land work there.
	Dir string
}

// Initialized is the result of [Init].
type Initialized struct {
	Files []InitFile
	// Proposal is set if new settings were written for a repository.
	Proposal *Proposal
	// Warnings may come with an error.
	Warnings []string
}

// InitFile is a file of a new home. Kept means that it existed, and was not changed.
type InitFile struct {
	Path string
	Kept bool
}

// Init writes the sample settings, secrets and TODO file into the home. It overwrites nothing.
func Init(ctx context.Context, w *workspace.Workspace, o InitOptions) (result Initialized, err error) {
	names := []string{"ledger.toml", "secrets.env"}
	if !o.NoNight {
		names = append(names, "todo.md")
	}
	say := words(w)
	for _, name := range names {
		sample, err := fs.ReadFile(o.Samples, "samples/"+string(say.Lang)+"."+name)
		if err != nil {
			return result, err
		}
		if o.NoNight {
			sample = bytes.Replace(sample, []byte("# enabled = true "), []byte("enabled = false  "), 1)
		}
		path, content := filepath.Join(string(w.Home), name), text.Respell(string(sample))
		var proposal *Proposal
		if path == w.Home.Settings() && !o.NoNight && o.Dir != "" {
			proposal = propose(ctx, w, o.Dir)
		}
		if proposal != nil {
			content = proposal.fill(content)
		}
		err = writeNew(path, []byte(content))
		kept := errors.Is(err, fs.ErrExist)
		if proposal != nil && err == nil {
			result.Proposal = proposal
		}
		if err != nil && !kept {
			return result, fmt.Errorf("%w; choose a home that you can write with --home", err)
		}
		if kept && o.NoNight && path == w.Home.Settings() && w.Config.Night.Enabled {
			result.Warnings = append(result.Warnings, say.F("the night batch is still on; write enabled = false under [night] in %s", "夜間バッチは有効のままです。%s の [night] の下に enabled = false と書いてください", path))
		}
		result.Files = append(result.Files, InitFile{path, kept})
	}
	return result, nil
}

func writeNew(path string, content []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Close())
}
