// Package disk tells what kind of place a folder is.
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
	// Network names its kind, if it is another machine's, where locks and appends may not hold.
	Network string
}

// Enterable returns why dir cannot be a working folder, without its name, or nil.
func Enterable(dir string) error {
	// With the dot, a file fails, and so does a folder that may not be searched.
	_, err := os.Stat(dir + string(os.PathSeparator) + ".")
	return errors.Unwrap(err)
}

// Synced returns the part of a path that belongs to a program which copies files as they
// change, or "". Such a program may hold, or put back, half of the log.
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
