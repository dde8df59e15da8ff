package git

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/objfile"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
)

// The bounds on reading the commits of one repository.
const (
	maxPacks       = 64 // git repacks at 50
	maxCommitSize  = 1 << 20
	maxInflated    = 8 << 20
	maxPackEntries = 3000 // commits, and the bases of their deltas
)

var errNoCommit = errors.New("the commit cannot be read")

// objects reads commits through go-git's decoders. Its storage is not used, since that loads the whole index of every
// pack, which may be hundreds of megabytes.
type objects struct {
	dir      string
	packs    []*pack
	entries  int
	inflated int
}

func openObjects(dir string) *objects {
	store := &objects{dir: dir}
	files, _ := os.ReadDir(filepath.Join(dir, "pack")) // without it, all objects are loose
	for _, file := range files {
		if name, ok := strings.CutSuffix(file.Name(), ".idx"); ok && len(store.packs) < maxPacks {
			store.addPack(filepath.Join(dir, "pack", name))
		}
	}
	return store
}

func (store *objects) addPack(path string) {
	index, err := openPackIndex(path + ".idx")
	if err == nil {
		store.packs = append(store.packs, &pack{path: path + ".pack", index: index, read: map[int64][]byte{}})
	}
}

func (store *objects) close() {
	for _, p := range store.packs {
		p.index.file.Close()
		p.file.Close()
	}
}

// commit returns the text of a commit.
func (store *objects) commit(id plumbing.Hash) ([]byte, error) {
	for i, p := range store.packs {
		if offset, ok := p.index.find(id); ok {
			store.packs[0], store.packs[i] = p, store.packs[0] // its parent is most likely in the same pack
			return store.packed(p, offset)
		}
	}
	return store.loose(id.String())
}

func (store *objects) loose(id string) ([]byte, error) {
	file, err := openWithoutWaiting(filepath.Join(store.dir, id[:2], id[2:]))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	object, err := objfile.NewReader(io.LimitReader(file, maxCommitSize))
	if err != nil {
		return nil, err
	}
	defer func() { _ = object.Close() }() // it was only read
	kind, size, err := object.Header()
	if err != nil || kind != plumbing.CommitObject || !store.admits(size) {
		return nil, errNoCommit
	}
	content := make([]byte, size)
	_, err = io.ReadFull(object, content)
	return content, err
}

// admits counts an object against the bounds.
func (store *objects) admits(size int64) bool {
	if size < 0 || size > maxCommitSize {
		return false
	}
	store.entries++
	store.inflated += int(size)
	return store.entries <= maxPackEntries && store.inflated <= maxInflated
}

type pack struct {
	path    string
	index   *packIndex
	file    *os.File // opened when it is first needed
	scanner *packfile.Scanner
	read    map[int64][]byte // commits are often deltas of the ones after them
}

func (store *objects) packed(p *pack, offset int64) ([]byte, error) {
	if content, ok := p.read[offset]; ok {
		return content, nil
	}
	header, err := p.seek(offset)
	if err != nil || !store.admits(header.Length) {
		return nil, errNoCommit
	}
	buffer := bytes.NewBuffer(make([]byte, 0, header.Length))
	if _, _, err := p.scanner.NextObject(buffer); err != nil {
		return nil, err
	}
	content := buffer.Bytes()
	if header.Type != plumbing.CommitObject {
		content, err = store.patched(p, header, content)
	}
	if err == nil {
		p.read[offset] = content
	}
	return content, err
}

func (p *pack) seek(offset int64) (*packfile.ObjectHeader, error) {
	if p.file == nil {
		file, err := openWithoutWaiting(p.path)
		if err != nil {
			return nil, err
		}
		p.file = file
		p.scanner = packfile.NewScanner(io.NewSectionReader(file, 0, math.MaxInt64)) // which seeks without a system call
	}
	return p.scanner.SeekObjectHeader(offset)
}

// patched applies a delta to its base.
func (store *objects) patched(p *pack, header *packfile.ObjectHeader, delta []byte) ([]byte, error) {
	var base []byte
	err := errNoCommit
	switch header.Type {
	case plumbing.OFSDeltaObject:
		base, err = store.packed(p, header.OffsetReference)
	case plumbing.REFDeltaObject:
		base, err = store.commit(header.Reference)
	}
	if err != nil || !store.admits(sizeAfter(delta)) {
		return nil, errNoCommit
	}
	return packfile.PatchDelta(base, delta)
}

// sizeAfter returns the size of a delta's result, which it states after that of its base.
func sizeAfter(delta []byte) int64 {
	_, length := binary.Uvarint(delta)
	size, _ := binary.Uvarint(delta[max(length, 0):])
	return int64(size)
}

// openWithoutWaiting is os.Open, except that it does not wait for the writer of a pipe.
func openWithoutWaiting(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}
