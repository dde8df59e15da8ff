// Package atomicfile replaces a file so that a kill or a full disk leaves the old content or the new.
package atomicfile

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Write puts content in a temporary file, syncs it, asks ready once more, and renames it over path, which must not be
// a link. The file keeps its mode and owner; a new one, and its new folders, are private.
func Write(path string, content []byte, ready func() error) (err error) {
	dir, prefix := filepath.Dir(path), "."+filepath.Base(path)+".trustmap-"
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	removeLeftovers(dir, prefix)
	temporary, err := os.CreateTemp(dir, prefix)
	if err != nil {
		return err
	}
	defer func() {
		if err != nil {
			_ = os.Remove(temporary.Name()) // the first error is the one to report
		}
	}()
	if err := errors.Join(fill(temporary, content, path), temporary.Close()); err != nil {
		return err
	}
	if ready != nil {
		if err := ready(); err != nil {
			return err
		}
	}
	return rename(temporary.Name(), path)
}

// fill writes and syncs a file, and gives it the mode and owner of the one that it is to replace.
func fill(file *os.File, content []byte, replaced string) error {
	if _, err := file.Write(content); err != nil {
		return err
	}
	if info, err := os.Stat(replaced); err == nil {
		keepOwner(file, info)
		if err := file.Chmod(info.Mode().Perm()); err != nil {
			return err
		}
	}
	return file.Sync()
}

// removeLeftovers deletes the temporary files of runs that were killed. They are copies of the settings.
func removeLeftovers(dir, prefix string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), prefix) {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > time.Minute {
			_ = os.Remove(filepath.Join(dir, entry.Name())) // the next write tries again
		}
	}
}
