// Package textfile reads files as text, within the size limit that holds everywhere in trustmap.
package textfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"syscall"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxSize is the size of the largest file that is read.
const MaxSize = 16 << 20

// The ways in which a file that exists can be unfit to read.
var (
	ErrTooLarge   = errors.New("larger than 16 MiB")
	ErrNotRegular = errors.New("not a regular file")
)

// Bytes returns a regular file's content.
func Bytes(path string) ([]byte, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // opening a pipe would wait for a writer
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, ErrNotRegular
	case info.Size() > MaxSize:
		return nil, ErrTooLarge
	}
	content := make([]byte, info.Size())
	_, err = io.ReadFull(file, content)
	return content, err
}

// Read returns a file as UTF-8 text with LF line ends.
func Read(path string) (string, error) {
	content, err := Bytes(path)
	if err != nil {
		return "", err
	}
	content, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	text := strings.ToValidUTF8(string(content), "\uFFFD")
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n"), err
}

// Cause is an error without the path that package os puts in front of it.
func Cause(err error) error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		return inner.Err
	}
	return err
}
