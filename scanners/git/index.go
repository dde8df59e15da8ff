package git

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"path/filepath"
	"slices"
	"strings"

	"trustmap/internal/textfile"
)

// trackedPaths is a sorted list of the paths in git's index.
type trackedPaths []string

// holds reports whether a file, or anything in a folder, is tracked.
func (t trackedPaths) holds(path string, isDir bool) bool {
	if !isDir {
		_, found := slices.BinarySearch(t, path)
		return found
	}
	i, _ := slices.BinarySearch(t, path+"/")
	return i < len(t) && strings.HasPrefix(t[i], path+"/")
}

// tracked reads the names in the index. go-git's decoder fails on sparse, split and SHA-256 ones. What cannot be read
// counts as untracked, which can only leave an ignored file unread.
func (r *Repository) tracked() trackedPaths {
	if r.gitDir == "" {
		return nil
	}
	paths, link := r.readIndex("index")
	if link == nil {
		return paths
	}
	// A split index holds the changes to a shared one.
	shared, _ := r.readIndex("sharedindex." + hex.EncodeToString(link.take(r.hashSize())))
	clearDeleted(shared, link)
	if !link.failed {
		paths = append(paths, shared...)
	}
	slices.Sort(paths)
	return paths
}

func (r *Repository) hashSize() int {
	format, _ := r.last("extensions", "objectformat")
	if format == "sha256" {
		return 32
	}
	return 20
}

// readIndex returns an index file's names, and its link to a shared index if it has one. See gitformat-index(5).
func (r *Repository) readIndex(name string) (paths []string, link *cursor) {
	content, _ := textfile.Bytes(filepath.Join(r.gitDir, name)) // a new repository has none
	in, hashSize := &cursor{rest: content}, r.hashSize()
	if string(in.take(4)) != "DIRC" {
		return nil, nil
	}
	version, count := in.number(4), in.number(4)
	path := ""
	for range count {
		path = in.entry(version, hashSize, path)
		if in.failed {
			return nil, nil
		}
		paths = append(paths, path)
	}
	for len(in.rest) > hashSize {
		signature := string(in.take(4))
		extension := in.take(int(in.number(4)))
		if signature == "link" {
			return paths, &cursor{rest: extension}
		}
	}
	return paths, nil
}

const (
	statSize     = 40
	extendedFlag = 0x4000
	longestPath  = 4096
)

// entry reads one entry's name. Version 4 gives it as a change to the one before.
func (in *cursor) entry(version uint64, hashSize int, previous string) string {
	start := len(in.rest)
	in.take(statSize + hashSize)
	if in.number(2)&extendedFlag != 0 {
		in.take(2)
	}
	if version < 4 {
		name := in.untilZero()
		in.take((8 - (start-len(in.rest))%8) % 8)
		return name
	}
	kept := len(previous) - in.varint()
	if kept < 0 || kept > longestPath {
		in.fail()
		return ""
	}
	return previous[:kept] + in.untilZero()
}

// clearDeleted empties the paths whose bits are set in an EWAH bitmap. That has a marker for each run of words that
// are all ones or all zeros, which also says how many literal words follow.
func clearDeleted(paths []string, in *cursor) {
	const wordBits = 64
	in.take(4) // the number of bits
	words := &cursor{rest: in.take(8 * int(in.number(4)))}
	for len(words.rest) > 0 && len(paths) > 0 {
		marker := words.number(8)
		isRunOfOnes, runWords, literalWords := marker&1 == 1, marker>>1&0xffffffff, marker>>33
		run := min(runWords*wordBits, uint64(len(paths)))
		if isRunOfOnes {
			clear(paths[:run])
		}
		paths = paths[run:]
		for ; literalWords > 0 && len(paths) > 0; literalWords-- {
			word, covered := words.number(8), min(wordBits, len(paths))
			for bit := range covered {
				if word>>bit&1 == 1 {
					paths[bit] = ""
				}
			}
			paths = paths[covered:]
		}
	}
}

// cursor reads a binary file. Once it has run off the end it gives nothing, so it is checked only once in a while.
type cursor struct {
	rest   []byte
	failed bool
}

func (in *cursor) fail() { in.rest, in.failed = nil, true }

func (in *cursor) take(length int) []byte {
	if length < 0 || length > len(in.rest) {
		in.fail()
		return nil
	}
	taken := in.rest[:length]
	in.rest = in.rest[length:]
	return taken
}

// number reads a big-endian number of up to eight bytes.
func (in *cursor) number(size int) uint64 {
	var padded [8]byte
	copy(padded[8-size:], in.take(size))
	return binary.BigEndian.Uint64(padded[:])
}

// varint reads git's number of seven bits to a byte, as far as the length of a path can go.
func (in *cursor) varint() int {
	c := int(in.number(1))
	if c < 0x80 {
		return c
	}
	return (c&0x7f+1)<<7 | int(in.number(1))
}

func (in *cursor) untilZero() string {
	text := string(in.take(bytes.IndexByte(in.rest, 0)))
	in.take(1)
	return text
}
