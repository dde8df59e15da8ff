// Package git reads what trustmap needs of a git repository without running git: where it is, its remotes, which files
// git would show, and who has worked on it lately. It stays below go-git's PlainOpen, which rejects or misreads many
// ordinary repositories.
package git

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
)

// Repository is a work tree and its configuration. A project without git is a Repository with no remotes.
type Repository struct {
	Root   string
	Branch string
	// Commit is the id of the commit that is checked out. It is empty where there is none, or it cannot be told.
	Commit string
	// Detached says that HEAD is at a commit, and on no branch.
	Detached bool
	// Broken is set if part of the repository's own configuration could not be read or understood.
	Broken error

	user      *User
	gitDir    string
	commonDir string
	options   []option
}

// Open reads the configuration of the work tree at root.
func (u *User) Open(root string) *Repository {
	r := &Repository{Root: root, user: u, gitDir: gitDirOf(root)}
	if r.gitDir != "" {
		r.commonDir = cmp.Or(pointedTo(filepath.Join(r.gitDir, "commondir"), ""), r.gitDir)
		r.readHead()
	}
	r.readConfig()
	r.Broken = cmp.Or(r.Broken, r.checkAliases())
	return r
}

// IsSparse reports whether the work tree is a sparse checkout, which lacks some of the repository's files.
func (r *Repository) IsSparse() bool { return r.isTrue("core", "sparsecheckout") }

// IsRoot reports whether a folder is the top of a work tree.
func IsRoot(dir string) bool { return gitDirOf(dir) != "" }

// Root returns the top of the work tree that holds a path, or "" if there is none.
func Root(path string) string {
	for !IsRoot(path) {
		parent := filepath.Dir(path)
		if parent == path {
			return ""
		}
		path = parent
	}
	return path
}

// IsSubmodule reports whether a work tree keeps its history in another repository's modules folder.
func IsSubmodule(root string) bool {
	dir := filepath.ToSlash(gitDirOf(root))
	_, inWorktrees, _ := strings.Cut(dir, "/.git/worktrees/")
	return strings.Contains(dir, "/.git/modules/") || strings.Contains(inWorktrees, "/modules/")
}

// gitDirOf follows the .git file of a linked worktree or a submodule.
func gitDirOf(root string) string {
	dir := filepath.Join(root, ".git")
	info, err := os.Stat(dir)
	if err != nil {
		return ""
	}
	if !info.IsDir() {
		return pointedTo(dir, "gitdir:")
	}
	return dir
}

// pointedTo returns the path that a one-line file gives after a prefix.
func pointedTo(file, prefix string) string {
	path, ok := strings.CutPrefix(lineOf(file), prefix)
	if !ok || path == "" {
		return ""
	}
	return relativeTo(filepath.Dir(file), strings.TrimSpace(path))
}

func relativeTo(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	if strings.HasPrefix(path, "..") {
		dir = withoutLinks(dir) // the system goes up from where a link leads, not from where it stands
	}
	return filepath.Join(dir, path)
}

// withoutLinks returns the real path, or the path itself if it leads nowhere.
func withoutLinks(path string) string {
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		return path
	}
	return resolved
}
