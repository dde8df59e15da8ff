package atomicfile

import (
	"bytes"
	"errors"
	"os"
)

// Overwrite is Write for a JSON file with a twin, which a rename would split it from. The file is first grown with
// spaces and then written in one call, so that a full disk leaves the old value and a kill the old or the new.
func Overwrite(path string, content []byte, ready func() error) (err error) {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	if err := ready(); err != nil {
		return err
	}
	info, err := file.Stat()
	if err != nil {
		return err
	}
	padded := bytes.Repeat([]byte(" "), max(len(content), int(info.Size())))
	if _, err := file.WriteAt(padded[info.Size():], info.Size()); err != nil {
		return errors.Join(err, file.Truncate(info.Size()))
	}
	copy(padded, content)
	if _, err := file.WriteAt(padded, 0); err != nil {
		return err
	}
	return errors.Join(file.Truncate(int64(len(content))), file.Sync())
}
