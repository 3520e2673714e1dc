package disk

import "golang.org/x/sys/unix"

// Stat describes the file system of a folder.
func Stat(dir string) (Info, error) {
	var fs unix.Statfs_t
	err := unix.Statfs(dir, &fs)
	info := Info{Free: fs.Bavail * uint64(fs.Bsize)}
	if fs.Flags&unix.MNT_LOCAL == 0 {
		info.Network = unix.ByteSliceToString(fs.Fstypename[:])
	}
	return info, err
}
