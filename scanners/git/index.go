package git

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/index"

	"trustmap/internal/textfile"
)

// trackedPaths is a sorted list of the paths in git's index.
type trackedPaths []string

// tracked reads the index, and the shared part of a split one. go-git fails on the extensions and checksums of sparse,
// split and skipHash indexes, but only after it has read the entries, so its error is of no interest. What it cannot
// read at all (SHA-256) counts as untracked, which can only leave an ignored file unread.
func (r *Repository) tracked() trackedPaths {
	if r.gitDir == "" {
		return nil
	}
	files, _ := filepath.Glob(filepath.Join(r.gitDir, "sharedindex.*"))
	var paths trackedPaths
	for _, file := range append(files, filepath.Join(r.gitDir, "index")) {
		for _, entry := range indexEntries(file) {
			paths = append(paths, entry.Name)
		}
	}
	slices.Sort(paths)
	return paths
}

func indexEntries(file string) (entries []*index.Entry) {
	var decoded index.Index
	defer func() {
		_ = recover() // a damaged index must not end the scan
		entries = decoded.Entries
	}()
	content, _ := textfile.Bytes(file)
	_ = index.NewDecoder(bytes.NewReader(content)).Decode(&decoded)
	return nil
}

// holds reports whether a file, or anything in a folder, is tracked.
func (t trackedPaths) holds(path string, isDir bool) bool {
	if !isDir {
		_, found := slices.BinarySearch(t, path)
		return found
	}
	i, _ := slices.BinarySearch(t, path+"/")
	return i < len(t) && strings.HasPrefix(t[i], path+"/")
}
