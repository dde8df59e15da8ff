// Package git reads what trustmap needs of a git repository without running git: where it is, its remotes, and which
// files git would show. It stays below go-git's PlainOpen, which rejects or misreads many ordinary repositories.
package git

import (
	"os"
	"path/filepath"
	"strings"

	"trustmap/internal/secret"
	"trustmap/internal/textfile"
	"trustmap/scanners/finding"
	"trustmap/scanners/target"
)

// Repository is a work tree and its configuration. A project without git is a Repository with no remotes.
type Repository struct {
	Root   string
	Branch string
	// Broken is set if part of the repository's own configuration could not be read.
	Broken error

	user      *User
	gitDir    string
	commonDir string
	options   []option
}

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
	text, err := textfile.Read(file)
	path, ok := strings.CutPrefix(text, prefix)
	if err != nil || !ok {
		return ""
	}
	return relativeTo(filepath.Dir(file), strings.TrimSpace(path))
}

func relativeTo(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// Open reads the configuration of the work tree at root.
func (u *User) Open(root string) *Repository {
	r := &Repository{Root: root, user: u, gitDir: gitDirOf(root)}
	if r.gitDir != "" {
		if r.commonDir = pointedTo(filepath.Join(r.gitDir, "commondir"), ""); r.commonDir == "" {
			r.commonDir = r.gitDir
		}
		head, _ := textfile.Read(filepath.Join(r.gitDir, "HEAD"))
		if branch, ok := strings.CutPrefix(strings.TrimSpace(head), "ref: refs/heads/"); ok {
			r.Branch = secret.RedactPath(branch)
		}
	}
	r.readConfig()
	return r
}

// Remotes returns the remotes that name an org, as `git remote -v` would give them and through the user's ssh
// aliases. Further URLs of a remote, and a push URL that leads elsewhere, are remotes of their own.
func (r *Repository) Remotes() []finding.Remote {
	var remotes []finding.Remote
	seen := map[string]bool{}
	add := func(o option, url string) {
		name := secret.RedactPath(o.subsection)
		repository := r.user.throughSSH(target.SplitGitURL(url)).Address()
		if seen[name+" "+repository.Org.Name] {
			return
		}
		seen[name+" "+repository.Org.Name] = true
		if seen[name] {
			name += " (push)"
		}
		if seen[name] = true; repository.Org.Valid() {
			remotes = append(remotes, finding.Remote{Name: name, Line: o.line, Address: repository})
		}
	}
	for _, o := range r.named("remote", "url") {
		add(o, r.rewritten(o.value, "insteadof"))
	}
	for _, o := range r.named("remote", "url") {
		if pushed := r.rewritten(o.value, "pushinsteadof"); pushed != o.value {
			add(o, pushed)
		}
	}
	for _, o := range r.named("remote", "pushurl") {
		add(o, r.rewritten(o.value, "insteadof"))
	}
	return remotes
}

// rewritten applies the longest matching insteadOf or pushInsteadOf rule.
func (r *Repository) rewritten(url, key string) string {
	var best option
	for _, o := range r.named("url", key) {
		if strings.HasPrefix(url, o.value) && len(o.value) > len(best.value) {
			best = o
		}
	}
	return best.subsection + url[len(best.value):]
}

// IsSubmodule reports whether a work tree keeps its history in another repository's modules folder.
func IsSubmodule(root string) bool {
	return strings.Contains(filepath.ToSlash(gitDirOf(root)), "/.git/modules/")
}
