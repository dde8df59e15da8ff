//go:build windows

package atomicfile

import (
	"io/fs"
	"os"
	"syscall"
	"time"
)

// keepOwner has nothing to do: a new file takes its access rights from its folder.
func keepOwner(*os.File, fs.FileInfo) {}

// rename tries for a second, since Windows refuses to replace a file that Claude Code or a virus scanner has open.
func rename(from, to string) (err error) {
	for range 20 {
		err = os.Rename(from, to)
		if err == nil {
			return nil
		}
		time.Sleep(50 * time.Millisecond)
	}
	return err
}

// HasTwin reports whether a file has another name, as a hard link gives it.
func HasTwin(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	var info syscall.ByHandleFileInformation
	return syscall.GetFileInformationByHandle(syscall.Handle(file.Fd()), &info) == nil && info.NumberOfLinks > 1
}
