package settings

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"trustmap/internal/textfile"
	"trustmap/writer/atomicfile"
)

// The ways in which a write is refused.
var (
	ErrReadOnly = errors.New("the file is read-only")
	ErrChanged  = errors.New("another program keeps changing the file")
)

// Content returns the file's bytes; a missing file has none.
func (f File) Content() ([]byte, error) {
	content, err := textfile.Bytes(f.Real)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w", f, textfile.Cause(err))
	}
	return content, nil
}

// Exists reports whether the file is there.
func (f File) Exists() bool {
	_, err := os.Stat(f.Real)
	return !errors.Is(err, fs.ErrNotExist)
}

// Read returns the file's bytes and what they say.
func (f File) Read() ([]byte, *Document, error) {
	content, err := f.Content()
	if err != nil {
		return nil, nil, err
	}
	document, err := Parse(content)
	if err != nil {
		return nil, nil, fmt.Errorf("%s:%w", f, err)
	}
	return content, document, nil
}

// CheckWritable refuses a file without the owner's write bit, even for root: someone meant it to stay as it is.
func (f File) CheckWritable() error {
	if info, err := os.Stat(f.Real); err == nil && info.Mode().Perm()&0o200 == 0 {
		return fmt.Errorf("%s: %w", f, ErrReadOnly)
	}
	return nil
}

// Replace swaps the file's content, unless it is no longer the old one. Claude Code takes no lock, so the file is
// compared at the last moment before the rename.
func (f File) Replace(old, content []byte) error {
	if err := f.CheckWritable(); err != nil {
		return err
	}
	write := atomicfile.Write
	if atomicfile.HasTwin(f.Real) {
		write = atomicfile.Overwrite
	}
	err := write(f.Real, content, func() error {
		if now, err := f.Content(); err != nil || !bytes.Equal(now, old) {
			return ErrChanged
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("%s: %w", f, textfile.Cause(err))
	}
	return nil
}
