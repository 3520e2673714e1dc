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
	var proposal *Proposal
	if !o.NoNight {
		names = append(names, "todo.md")
		proposal = propose(ctx, w, o.Dir)
	}
	say := words(w)
	for _, name := range names {
		path, sampleName := filepath.Join(string(w.Home), name), name
		// An example that runs would cost money, and put its work in the user's project.
		if name == "todo.md" && proposal != nil {
			sampleName = "empty.todo.md"
		}
		sample, err := fs.ReadFile(o.Samples, "samples/"+string(say.Lang)+"."+sampleName)
		if err != nil {
			return result, err
		}
		if o.NoNight {
			sample = bytes.Replace(sample, []byte("# enabled = true "), []byte("enabled = false  "), 1)
		}
		content, isSettings := text.Respell(string(sample)), path == w.Home.Settings()
		if isSettings && proposal != nil {
			content = proposal.fill(content)
		}
		err = writeNew(path, []byte(content))
		kept := errors.Is(err, fs.ErrExist)
		switch {
		case err != nil && !kept:
			return result, fmt.Errorf("%w; choose a home that you can write with --home", err)
		case !isSettings:
		case !kept && proposal != nil:
			result.Proposal, result.Warnings = proposal, proposal.obstacles
		case kept && o.NoNight && w.Config.Night.Enabled:
			result.Warnings = append(result.Warnings, say.F("the night batch is still on; write enabled = false under [night] in %s", "夜間バッチは有効のままです。%s の [night] の下に enabled = false と書いてください", path))
		case proposal != nil && !isSetUp(w.Config, projectRoot(o.Dir)):
			result.Warnings = append(result.Warnings, say.F("%s exists, and does not name this repository; to work here, add this at its end:\n%s",
				"%s は既にありますが、このリポジトリの設定がありません。ここで作業するには、末尾に次を追加してください:\n%s", path, proposal.asProject(w.Config)))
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
