package item

import (
	"context"
	"fmt"
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/producers/internal/attempt"
)

// plainFolder is a folder outside git. It also serves the work that is not a night's, which gets no proof.
type plainFolder struct {
	*try
	// before is the folder's digest at the start of a fix round.
	before uint64
}

func (p *plainFolder) startingPoint() (string, bool)            { return "", true }
func (p *plainFolder) check(_ context.Context, run func())      { run() }
func (p *plainFolder) prepare(context.Context) error            { return nil }
func (p *plainFolder) change(context.Context) change            { return change{} }
func (p *plainFolder) watched(context.Context) []events.Finding { return nil }
func (p *plainFolder) finish(context.Context)                   { p.noteBaseline() }
func (p *plainFolder) close()                                   {}

// beginRound reads the folder only for a fix round, which needs to know whether it changed anything.
func (p *plainFolder) beginRound(_ context.Context, options *attempt.AgentOptions) error {
	if p.it.Source == events.SourceNight && p.it.folder.root == "" {
		options.Changed = func() bool { return false }
	}
	if p.Work.Fix.Round > 0 {
		p.before = p.digest()
	}
	return nil
}

func (p *plainFolder) save(context.Context) bool {
	return p.Work.Fix.Round == 0 || p.before == 0 || p.digest() != p.before
}

// digest sums up the folder's files: small ones by their content, and the others by size and time.
// It returns 0 for a folder with too many.
func (p *plainFolder) digest() uint64 {
	const mostFiles, small = 20_000, 64 << 10
	sum, files := fnv.New64(), 0
	_ = filepath.WalkDir(p.Work.Dir+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && (entry.Name() == ".delegation" || p.rec.Home.Owns(path)) {
			return filepath.SkipDir
		}
		info, statErr := os.Lstat(path)
		switch {
		case statErr != nil || info.IsDir() || p.rec.Home.Owns(path):
		case info.Mode().IsRegular() && info.Size() <= small:
			content, _ := os.ReadFile(path)
			_, _ = fmt.Fprint(sum, path, info.Mode(), string(content))
		default:
			_, _ = fmt.Fprint(sum, path, info.Size(), info.ModTime().UnixNano())
		}
		files++
		if files > mostFiles {
			return filepath.SkipAll
		}
		return nil
	})
	if files > mostFiles {
		return 0
	}
	return sum.Sum64()
}
