package reader

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"trustmap/internal/textfile"
	"trustmap/scanners/target"
)

// Repo is the files of one repository that the walk chose. Formats reach other files only through it, so none can
// open a file that is ignored or lies outside the repository.
type Repo struct {
	Root    string
	Remote  target.Address
	files   []string
	folders map[string]*folder
	shared  sync.Map // the results of Once
}

// NewRepo takes the sorted paths of a walk.
func NewRepo(root string, remote target.Address, files []string) *Repo {
	repo := &Repo{Root: root, Remote: remote, files: files, folders: map[string]*folder{}}
	for _, file := range files {
		in := repo.describe(Dir(file))
		in.files = append(in.files, file)
	}
	return repo
}

// Has reports whether the walk chose a file.
func (r *Repo) Has(file string) bool {
	_, found := slices.BinarySearch(r.files, file)
	return found
}

// In returns the files right in a folder; the root is ".".
func (r *Repo) In(dir string) []string { return r.folder(dir).files }

var noFolder folder

func (r *Repo) folder(dir string) *folder { return cmp.Or(r.folders[dir], &noFolder) }

// Below returns the files at any depth in a folder.
func (r *Repo) Below(dir string) []string {
	if dir == "." {
		return r.files
	}
	start, _ := slices.BinarySearch(r.files, dir+"/")
	end, _ := slices.BinarySearch(r.files, dir+"0") // "0" follows "/"
	return r.files[start:end]
}

// Read returns a file's text.
func (r *Repo) Read(file string) (string, error) {
	if !r.Has(file) {
		return "", fs.ErrNotExist
	}
	text, err := textfile.Read(r.pathOf(file))
	return text, textfile.Cause(err)
}

func (r *Repo) pathOf(file string) string { return r.Root + "/" + file }

// FirstLine returns the start of a file's first line, without reading the rest.
func (r *Repo) FirstLine(file string) string {
	if !r.Has(file) {
		return ""
	}
	return textfile.FirstLine(r.pathOf(file))
}

// Size returns a file's length in bytes, or 0 if it cannot be told.
func (r *Repo) Size(file string) int64 {
	info, err := os.Stat(r.pathOf(file))
	if err != nil {
		return 0
	}
	return info.Size()
}

// Once works out what several files of a repository need, once for each key. Jobs share the result, so none may
// change it.
func Once[T any](repo *Repo, key string, build func() T) T {
	result, ok := repo.shared.Load(key)
	if !ok {
		result, _ = repo.shared.LoadOrStore(key, sync.OnceValue(build))
	}
	return result.(func() T)()
}

// Dir is path.Dir for a path that is clean already, as the walk's are.
func Dir(file string) string {
	slash := strings.LastIndexByte(file, '/')
	if slash < 0 {
		return "."
	}
	return file[:slash]
}

// Base is a file's name in lower case.
func Base(file string) string { return strings.ToLower(path.Base(file)) }
