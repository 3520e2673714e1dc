package disk

import "golang.org/x/sys/unix"

// Stat describes the file system of a folder.
func Stat(dir string) (Info, error) {
	var fs unix.Statfs_t
	err := unix.Statfs(dir, &fs)
	// 9P is how WSL reaches Windows' drives.
	remote := map[uint32]string{
		unix.NFS_SUPER_MAGIC: "NFS", unix.SMB_SUPER_MAGIC: "SMB", unix.SMB2_SUPER_MAGIC: "SMB", unix.CIFS_SUPER_MAGIC: "SMB",
		unix.V9FS_MAGIC: "9P", unix.CEPH_SUPER_MAGIC: "Ceph", unix.AFS_SUPER_MAGIC: "AFS", unix.FUSE_SUPER_MAGIC: "FUSE",
	}
	return Info{fs.Bavail * uint64(fs.Bsize), remote[uint32(fs.Type)]}, err
}
