package git

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"trustmap/internal/textfile"
	"trustmap/scanners/finding"
)

// Filter chooses what a walk looks at. Paths are relative to the root, with forward slashes.
type Filter struct {
	Folder func(path string) bool
	File   func(path string) bool
}

// Files returns, sorted, the wanted files that git would show: tracked, or untracked and not ignored. It enters no
// nested repository and no linked folder, and keeps a link only if it leads to another of these files.
func (r *Repository) Files(want Filter) (files []string, unreadable []finding.Skipped) {
	w := &walk{root: r.Root, want: want, tracked: sync.OnceValue(r.tracked)}
	w.group.SetLimit(runtime.GOMAXPROCS(0))
	w.folder("", r.baseRules(), false)
	_ = w.group.Wait() // no task returns an error
	slices.Sort(w.files)
	files = slices.Concat(w.files, slices.DeleteFunc(w.links, w.leadsElsewhere))
	slices.Sort(files)
	return files, w.unreadable
}

type walk struct {
	root    string
	want    Filter
	tracked func() trackedPaths // read only when something wanted is ignored
	group   errgroup.Group

	mutex        sync.Mutex
	files, links []string
	unreadable   []finding.Skipped
}

// leadsElsewhere reports whether a link leads to none of the walk's files, which must be sorted.
func (w *walk) leadsElsewhere(link string) bool {
	resolved, err := filepath.EvalSymlinks(filepath.Join(w.root, link))
	if err != nil {
		return true
	}
	inside, _ := filepath.Rel(w.root, resolved) // empty on another drive
	_, shown := slices.BinarySearch(w.files, filepath.ToSlash(inside))
	return !shown
}

// folder lists dir, which is empty or ends in a slash. In an ignored folder only what is tracked is shown.
func (w *walk) folder(dir string, rules *ignoreRules, ignored bool) {
	entries, err := os.ReadDir(filepath.Join(w.root, dir))
	if err != nil {
		w.skip(dir, err)
	}
	if dir != "" && find(entries, ".git") != nil {
		return
	}
	own := find(entries, ".gitignore")
	if own != nil && own.Type().IsRegular() {
		rules, err = rules.with(filepath.Join(w.root, dir, ".gitignore"), dir)
		if err != nil {
			w.skip(dir+".gitignore", err)
			ignored = true // without its rules, any untracked file here may be an ignored one
		}
	}
	var files, links []string
	for _, entry := range entries {
		path := dir + entry.Name()
		if !w.wants(path, entry) {
			continue
		}
		hidden := ignored || rules.ignores(path, entry.IsDir())
		switch {
		case hidden && !w.tracked().holds(path, entry.IsDir()):
		case entry.IsDir():
			w.enter(path+"/", rules, hidden)
		case entry.Type().IsRegular():
			files = append(files, path)
		case entry.Type()&fs.ModeSymlink != 0:
			links = append(links, path)
		}
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.files = append(w.files, files...)
	w.links = append(w.links, links...)
}

// find returns the entry of a name among sorted ones, or nil.
func find(entries []fs.DirEntry, name string) fs.DirEntry {
	byName := func(entry fs.DirEntry, name string) int { return strings.Compare(entry.Name(), name) }
	i, found := slices.BinarySearchFunc(entries, name, byName)
	if !found {
		return nil
	}
	return entries[i]
}

func (w *walk) wants(path string, entry fs.DirEntry) bool {
	switch {
	case entry.Name() == ".git":
		return false
	case entry.IsDir():
		return w.want.Folder(path)
	}
	return w.want.File(path)
}

// enter lists a folder on another core if one is free, and else on this one.
func (w *walk) enter(dir string, rules *ignoreRules, ignored bool) {
	started := w.group.TryGo(func() error {
		w.folder(dir, rules, ignored)
		return nil
	})
	if !started {
		w.folder(dir, rules, ignored)
	}
}

func (w *walk) skip(path string, err error) {
	skipped := finding.Skipped{File: cmp.Or(strings.TrimSuffix(path, "/"), "."), Reason: textfile.Cause(err).Error()}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.unreadable = append(w.unreadable, skipped)
}
