// Package textfile reads files as text, within the size limit that holds everywhere in trustmap.
package textfile

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"syscall"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxSize is the size of the largest file that is read.
const MaxSize = 16 << 20

// The ways in which a file that exists can be unfit to read.
var (
	ErrTooLarge   = errors.New("larger than 16 MiB")
	ErrNotRegular = errors.New("not a regular file")
	ErrEncrypted  = errors.New("encrypted with git-crypt")
)

// Bytes returns a regular file's content.
func Bytes(path string) ([]byte, error) {
	file, size, err := open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if size > MaxSize {
		return nil, ErrTooLarge
	}
	content := make([]byte, size)
	_, err = io.ReadFull(file, content)
	return content, err
}

func open(path string) (file *os.File, size int64, err error) {
	file, err = os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // opening a pipe would wait for a writer
	if err != nil {
		return nil, 0, err
	}
	info, err := file.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = ErrNotRegular
	}
	if err != nil {
		file.Close()
		return nil, 0, err
	}
	return file, info.Size(), nil
}

// Read returns a file as UTF-8 text with LF line ends.
func Read(path string) (string, error) {
	content, err := Bytes(path)
	if err != nil {
		return "", err
	}
	if bytes.HasPrefix(content, []byte("\x00GITCRYPT")) {
		return "", ErrEncrypted
	}
	return decode(content)
}

// FirstLine returns the start of a file's first line, or "" if the file cannot be read.
func FirstLine(path string) string {
	file, _, err := open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	start := make([]byte, 128)
	length, _ := file.Read(start)
	text, _ := decode(start[:length])
	line, _, _ := strings.Cut(text, "\n")
	return line
}

// decode takes the content for its own: nothing else may keep or change it.
func decode(content []byte) (string, error) {
	var err error
	isPlain := utf8.Valid(content) && !bytes.HasPrefix(content, []byte("\uFEFF"))
	if !isPlain {
		content, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), content)
		content = bytes.ToValidUTF8(content, []byte("\uFFFD"))
	}
	text := unsafe.String(unsafe.SliceData(content), len(content)) // a copy would double the memory that files take
	if strings.Contains(text, "\r") {
		text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	}
	return text, err
}

// Cause is an error without the path that package os puts in front of it.
func Cause(err error) error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		return inner.Err
	}
	return err
}
