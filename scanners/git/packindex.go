package git

import (
	"bytes"
	"encoding/binary"
	"errors"
	"os"

	"github.com/go-git/go-git/v5/plumbing"
)

// packIndex looks objects up in a pack's index without loading it. See gitformat-pack(5), version 2.
type packIndex struct {
	file   *os.File
	fanout []byte // for each first byte, how many ids start with it or with less
}

const (
	packIndexHeader = "\xfftOc\x00\x00\x00\x02"
	idsStart        = int64(len(packIndexHeader) + 256*4)
	idSize          = int64(len(plumbing.ZeroHash))
	idsPerRead      = 128
	largeOffsetFlag = 1 << 31
)

func openPackIndex(path string) (*packIndex, error) {
	file, err := openWithoutWaiting(path)
	if err != nil {
		return nil, err
	}
	start := make([]byte, idsStart)
	_, err = file.ReadAt(start, 0)
	fanout, ok := bytes.CutPrefix(start, []byte(packIndexHeader))
	if err != nil || !ok {
		file.Close()
		return nil, errors.New("not a pack's index")
	}
	return &packIndex{file, fanout}, nil
}

// countBelow returns how many ids have a first byte that is less than the given one.
func (index *packIndex) countBelow(first int) int64 {
	if first == 0 {
		return 0
	}
	return int64(binary.BigEndian.Uint32(index.fanout[(first-1)*4:]))
}

// find returns where an object starts in the pack.
func (index *packIndex) find(id plumbing.Hash) (offset int64, ok bool) {
	position, ok := index.positionOf(id)
	if !ok {
		return 0, false
	}
	count := index.countBelow(256)
	offsetsStart := idsStart + count*(idSize+4) // after the ids and their checksums
	offset, ok = index.numberAt(offsetsStart+position*4, 4)
	if ok && offset >= largeOffsetFlag {
		return index.numberAt(offsetsStart+count*4+(offset-largeOffsetFlag)*8, 8)
	}
	return offset, ok
}

// positionOf halves the range of ids until one read covers it.
func (index *packIndex) positionOf(id plumbing.Hash) (position int64, ok bool) {
	var buffer [idsPerRead * idSize]byte
	low, high := index.countBelow(int(id[0])), index.countBelow(int(id[0])+1)
	for high-low > idsPerRead {
		middle := (low + high) / 2
		if _, err := index.file.ReadAt(buffer[:idSize], idsStart+middle*idSize); err != nil {
			return 0, false
		}
		if bytes.Compare(id[:], buffer[:idSize]) < 0 {
			high = middle
		} else {
			low = middle
		}
	}
	ids := buffer[:max(high-low, 0)*idSize]
	if _, err := index.file.ReadAt(ids, idsStart+low*idSize); err != nil {
		return 0, false
	}
	start := int64(bytes.Index(ids, id[:]))
	return low + start/idSize, start >= 0
}

func (index *packIndex) numberAt(offset int64, size int) (int64, bool) {
	var padded [8]byte
	_, err := index.file.ReadAt(padded[8-size:], offset)
	return int64(binary.BigEndian.Uint64(padded[:])), err == nil
}
