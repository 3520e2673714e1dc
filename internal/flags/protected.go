package flags

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/sys/git"
)

// readProtected has git match the paths against night.protect. It does so in an empty
// repository, where no other ignore rule applies.
func (r *reader) readProtected(ctx context.Context, files []git.FileChange) error {
	if len(r.Protect) == 0 || len(files) == 0 {
		return nil
	}
	folder, err := os.MkdirTemp("", "nightledger-protect-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	patterns := filepath.Join(folder, ".git", "protect")
	empty := git.Dir{Path: folder, Env: r.repo.Env, Options: []string{"-c", "core.excludesFile=" + patterns}}
	if _, err := empty.Run(ctx, "init", "--quiet", "--template="); err != nil {
		return err
	}
	if err := os.WriteFile(patterns, []byte(strings.Join(r.Protect, "\n")+"\n"), 0o600); err != nil {
		return err
	}
	var paths strings.Builder
	for _, file := range files {
		for _, name := range []string{file.Old.Path, file.New.Path} {
			if name != "" {
				paths.WriteString("./" + name + "\x00") // With "./", a name that starts with a colon is no pathspec.
			}
		}
	}
	// Git prints the source, the line, the pattern and the path. It exits 1 if nothing matches.
	matches, err := empty.Pipe(ctx, paths.String(), "check-ignore", "--no-index", "--verbose", "--non-matching", "-z", "--stdin")
	fields := strings.Split(matches, "\x00")
	if len(fields) < 4 {
		return err
	}
	for ; len(fields) >= 4; fields = fields[4:] {
		if pattern := fields[2]; pattern != "" && !strings.HasPrefix(pattern, "!") {
			r.add(events.Finding{Flag: events.FlagProtected, Reason: events.ReasonPattern, Path: strings.TrimPrefix(fields[3], "./"), Detail: pattern})
		}
	}
	return nil
}
