package flags

import (
	"context"
	"path"
	"slices"
	"strconv"
	"strings"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/sys/git"
	"nightledger.example/ledger/internal/text"
)

var (
	secretFile = text.Pattern(`(?i)(^|/)(\.env([.-][^/]+)?|[^/]+\.env|id_(rsa|dsa|ecdsa|ed25519)|[^/]+\.(p12|pfx|jks|keystore|ppk|tfstate)|[._]netrc|` +
		`\.(pgpass|pypirc|htpasswd|git-credentials)|\.aws/credentials|credentials\.json|master\.key)$`)
	// sampleFile matches the files that show which settings there are, and source files with such a name.
	sampleFile = text.Pattern(`(?i)(example|sample|template|tmpl|dist|defaults?|schema)(\.env)?$|\.(js|ts|py|go|rb|md)$`)
)

// readName finds what a file's name alone shows.
func (r *reader) readName(file git.FileChange) {
	if name := file.New.Path; name != file.Old.Path && secretFile().MatchString(name) && !sampleFile().MatchString(name) {
		r.add(events.Finding{Flag: events.FlagSecret, Reason: events.ReasonSecretFile, Path: name})
	}
}

// largestFile is the most bytes that a change may add in one file.
const largestFile = 10 << 20

func (r *reader) readSize(name string, before, after int64) {
	if before <= largestFile && after > largestFile {
		r.add(events.Finding{Flag: events.FlagBulk, Reason: events.ReasonLargeFile, Path: name, Detail: strconv.FormatInt((after+1<<20-1)>>20, 10)})
	}
}

var dependencyFolders = []string{
	"node_modules", "bower_components", "jspm_packages", ".pnpm-store", "vendor", "Pods", ".venv", "venv", "site-packages", ".tox", ".gradle", ".m2", ".terraform",
}

// inNewDependencies reports whether a file lies in a folder of dependencies that the change adds, and flags that folder.
func (r *reader) inNewDependencies(ctx context.Context, name string) bool {
	folders := strings.Split(path.Dir(name), "/")
	at := slices.IndexFunc(folders, func(folder string) bool { return slices.Contains(dependencyFolders, folder) })
	if at < 0 {
		return false
	}
	folder := strings.Join(folders[:at+1], "/")
	if _, known := r.folders[folder]; !known {
		r.folders[folder] = r.repo.Resolve(ctx, r.from+":"+folder) == ""
	}
	if r.folders[folder] {
		r.add(events.Finding{Flag: events.FlagBulk, Reason: events.ReasonDependencies, Path: folder + "/"})
	}
	return r.folders[folder]
}
