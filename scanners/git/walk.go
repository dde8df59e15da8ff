package git

import (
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
	w.links = slices.DeleteFunc(w.links, func(link string) bool {
		real, err := filepath.EvalSymlinks(filepath.Join(r.Root, link))
		inside, _ := filepath.Rel(r.Root, real)
		_, shown := slices.BinarySearch(w.files, filepath.ToSlash(inside))
		return err != nil || !shown
	})
	w.files = append(w.files, w.links...)
	slices.Sort(w.files)
	return w.files, w.unreadable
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

// folder lists dir, which is empty or ends in a slash. In an ignored folder only what is tracked is shown.
func (w *walk) folder(dir string, rules *ignoreRules, ignored bool) {
	entries, err := os.ReadDir(filepath.Join(w.root, dir))
	if err != nil {
		w.skip(dir, err)
	}
	for _, entry := range entries {
		if entry.Name() == ".git" && dir != "" {
			return
		}
	}
	if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == ".gitignore" && e.Type().IsRegular() }) {
		if rules, err = rules.with(filepath.Join(w.root, dir, ".gitignore"), dir); err != nil {
			w.skip(dir+".gitignore", err)
			ignored = true // without its rules, any untracked file here may be an ignored one
		}
	}
	var files, links []string
	for _, entry := range entries {
		path, isDir := dir+entry.Name(), entry.IsDir()
		if entry.Name() == ".git" || isDir && !w.want.Folder(path) || !isDir && !w.want.File(path) {
			continue
		}
		hidden := ignored || rules.ignores(path, isDir)
		switch {
		case hidden && !w.tracked().holds(path, isDir):
		case isDir:
			visit := func() error { w.folder(path+"/", rules, hidden); return nil }
			if !w.group.TryGo(visit) {
				_ = visit()
			}
		case entry.Type().IsRegular():
			files = append(files, path)
		case entry.Type()&fs.ModeSymlink != 0:
			links = append(links, path)
		}
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.files, w.links = append(w.files, files...), append(w.links, links...)
}

func (w *walk) skip(path string, err error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if path == "" {
		path = "./"
	}
	w.unreadable = append(w.unreadable, finding.Skipped{File: strings.TrimSuffix(path, "/"), Reason: textfile.Cause(err).Error()})
}
