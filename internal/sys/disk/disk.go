// Package disk inspects folders: their file system, real path and access rules.
package disk

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// Info describes the file system of a folder.
type Info struct {
	Free uint64
	// Network names the file system if it is remote, where locks and appends may be unreliable.
	Network string
}

// Enterable returns why dir cannot be a working folder, or nil. The error omits the path.
func Enterable(dir string) error {
	// With the dot, a file fails, and so does a folder that may not be searched.
	_, err := os.Stat(dir + string(os.PathSeparator) + ".")
	return errors.Unwrap(err)
}

// Synced returns the part of a path that belongs to a file sync program, or "". Such a program
// may lock or restore part of the log.
func Synced(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	for name := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '/' || r == '\\' }) {
		// "OneDrive - Company", "Dropbox (Team)", "GoogleDrive-someone".
		first, _, _ := strings.Cut(strings.NewReplacer(" - ", "-", " (", "-").Replace(strings.ToLower(name)), "-")
		switch first {
		case "onedrive", "dropbox", "google drive", "googledrive", "my drive", "マイドライブ", "iclouddrive", "icloud drive",
			"mobile documents", "cloudstorage", "nextcloud", "owncloud", "box sync":
			return name
		}
	}
	return ""
}
