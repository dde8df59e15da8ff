package scanners

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"trustmap/internal/textfile"
	"trustmap/scanners/git"
)

// Place is what a path on the command line stands for.
type Place struct {
	Roots []string
	// IsFolder says that the roots were found below the path, so that nobody has vouched for any of them.
	IsFolder bool
}

// Locate resolves a path. One that is not itself a repository and holds some is a folder of repositories, even inside
// a repository such as a home of dotfiles. Otherwise it means the repository that it is in, or a project without git.
func Locate(path string) (Place, error) {
	dir, err := Resolve(path)
	if err != nil {
		return Place{}, fmt.Errorf("%s: %w", path, textfile.Cause(err))
	}
	if git.IsRoot(dir) {
		return Place{Roots: []string{dir}}, nil
	}
	below := repositoriesIn(dir)
	if len(below) > 0 {
		return Place{Roots: below, IsFolder: true}, nil
	}
	return Place{Roots: []string{cmp.Or(git.Root(dir), dir)}}, nil
}

// Resolve returns the real, absolute path of a folder, or of the folder that a file is in.
func Resolve(path string) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	path, err = filepath.Abs(path)
	if err != nil {
		return "", err
	}
	path, err = filepath.EvalSymlinks(path)
	if !info.IsDir() {
		path = filepath.Dir(path)
	}
	return path, err
}

// repositoriesIn passes over hidden folders, where tools keep their own clones, and over submodules, which are part of
// the repository around them.
func repositoriesIn(dir string) []string {
	var roots []string
	entries, _ := os.ReadDir(dir) // a folder that cannot be listed holds nothing to scan
	for _, entry := range entries {
		if !entry.IsDir() || strings.HasPrefix(entry.Name(), ".") || unread.Has(entry.Name()) {
			continue
		}
		child := filepath.Join(dir, entry.Name())
		switch {
		case !git.IsRoot(child):
			roots = append(roots, repositoriesIn(child)...)
		case !git.IsSubmodule(child):
			roots = append(roots, child)
		}
	}
	return roots
}
