package settings

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"trustmap/scanners/git"
)

// ConfigDir returns Claude Code's folder for the user.
func ConfigDir() (string, error) {
	dir := os.Getenv("CLAUDE_CONFIG_DIR")
	if dir != "" {
		return filepath.Abs(dir)
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".claude"), err
}

// File is a settings file, which need not exist yet.
type File struct {
	Path string // as given
	Real string // at the end of all links
	// IsUsers says that it is the file that Claude Code reads for the user.
	IsUsers bool
}

// Locate returns the file at a path, or the user's own if the path is empty.
func Locate(path string) (File, error) {
	dir, err := ConfigDir()
	own := filepath.Join(dir, "settings.json")
	if path == "" && err != nil {
		return File{}, err
	}
	path, err = filepath.Abs(cmp.Or(path, own))
	if err != nil {
		return File{}, err
	}
	real := followLinks(path, 0)
	return File{Path: path, Real: real, IsUsers: real == followLinks(own, 0)}, nil
}

// followLinks is filepath.EvalSymlinks for a path whose end may not exist yet. A loop is left for the read to report.
func followLinks(path string, depth int) string {
	if real, err := filepath.EvalSymlinks(path); err == nil {
		return real
	}
	if depth > 255 || filepath.Dir(path) == path {
		return path
	}
	dir := followLinks(filepath.Dir(path), depth+1)
	path = filepath.Join(dir, filepath.Base(path))
	next, err := os.Readlink(path)
	_, loop := os.Stat(path)
	if err != nil || !errors.Is(loop, os.ErrNotExist) {
		return path
	}
	if !filepath.IsAbs(next) {
		next = filepath.Join(dir, next)
	}
	return followLinks(next, depth+1)
}

// ProjectFiles are the names, in a project's .claude folder, of the files whose block Claude Code ignores.
var ProjectFiles = []string{"settings.json", "settings.local.json"}

// IsIgnored reports whether the file is one that Claude Code takes no block from: a project's settings, in a git
// work tree or in one of the given folders, or any settings.local.json in a .claude folder.
func (f File) IsIgnored(projects []string) bool {
	home, _ := os.UserHomeDir()
	if f.IsUsers || f.Real == followLinks(filepath.Join(home, ".claude", "settings.json"), 0) {
		return false
	}
	for _, path := range []string{f.Path, f.Real} {
		dir, name := filepath.Dir(path), strings.ToLower(filepath.Base(path))
		if !strings.EqualFold(filepath.Base(dir), ".claude") {
			continue
		}
		if name == ProjectFiles[1] || name == ProjectFiles[0] && (git.Root(dir) != "" || Inside(path, projects)) {
			return true
		}
	}
	return false
}

// Inside reports whether a path lies in one of the folders.
func Inside(path string, folders []string) bool {
	for _, folder := range folders {
		if below, err := filepath.Rel(folder, path); err == nil && filepath.IsLocal(below) {
			return true
		}
	}
	return false
}

// WorkTree returns the git work tree that the real file lies in, or "". Dotfiles are often public.
func (f File) WorkTree() string { return git.Root(filepath.Dir(f.Real)) }

// Managed returns the managed settings files, in the order in which Claude Code reads them.
func Managed() []File {
	dir := os.Getenv("TRUSTMAP_MANAGED_DIR")
	switch {
	case dir != "":
	case runtime.GOOS == "darwin":
		dir = "/Library/Application Support/ClaudeCode"
	case runtime.GOOS == "windows":
		dir = `C:\Program Files\ClaudeCode`
	default:
		dir = "/etc/claude-code"
	}
	paths := []string{filepath.Join(dir, "managed-settings.json")}
	parts, _ := os.ReadDir(filepath.Join(dir, "managed-settings.d")) // most machines have none
	for _, part := range parts {
		if strings.HasSuffix(part.Name(), ".json") && !strings.HasPrefix(part.Name(), ".") {
			paths = append(paths, filepath.Join(dir, "managed-settings.d", part.Name()))
		}
	}
	files := make([]File, len(paths))
	for i, path := range paths {
		files[i] = File{Path: path, Real: path}
	}
	return files
}

// Short returns a path with ~ for the user's home.
func Short(path string) string {
	if home, err := os.UserHomeDir(); err == nil && len(home) > 1 && strings.HasPrefix(path, home+string(filepath.Separator)) {
		return "~" + path[len(home):]
	}
	return path
}

func (f File) String() string { return Short(f.Path) }
