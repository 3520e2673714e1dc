package disk

import (
	"path/filepath"

	"golang.org/x/sys/windows"
)

// Stat describes the file system of a folder.
func Stat(dir string) (info Info, err error) {
	path, err := windows.UTF16PtrFromString(dir)
	if err != nil {
		return info, err
	}
	if root, err := windows.UTF16PtrFromString(filepath.VolumeName(dir) + `\`); err == nil && windows.GetDriveType(root) == windows.DRIVE_REMOTE {
		info.Network = filepath.VolumeName(dir)
	}
	err = windows.GetDiskFreeSpaceEx(path, &info.Free, nil, nil)
	return info, err
}
