package git

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"trustmap/internal/textfile"
)

// maxIncludes bounds the files read for one configuration, since includes can form a cycle.
const maxIncludes = 64

func (r *Repository) readConfig() {
	if r.gitDir != "" {
		r.readOwn("config", r.commonDir)
		if r.isTrue("extensions", "worktreeconfig") {
			r.readOwn("config.worktree", r.gitDir)
		}
	}
	// The repository's own options are in place by now, for includeIf "hasconfig:remote.*.url:...".
	var global []option
	for _, file := range r.user.configFiles {
		options, _ := r.load(file, new(maxIncludes)) // a fault in the user's file is none of the repository's
		global = append(global, options...)
	}
	r.options = append(global, r.options...)
}

func (r *Repository) readOwn(name, dir string) {
	options, err := r.load(filepath.Join(dir, name), new(maxIncludes))
	r.options = append(r.options, options...)
	r.Broken = errors.Join(r.Broken, err)
}

// load returns a file's options with its includes in their place. A missing file has none.
func (r *Repository) load(file string, budget *int) ([]option, error) {
	if *budget == 0 {
		return nil, nil
	}
	*budget--
	text, err := textfile.Read(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, textfile.Cause(err)
	}
	decoded, err := decode(text)
	var options []option
	for _, o := range decoded {
		options = append(options, o)
		if r.includes(o, file) {
			included, _ := r.load(relativeTo(filepath.Dir(file), r.user.expand(o.value)), budget)
			options = append(options, included...)
		}
	}
	return options, err
}

// includes reports whether an option of a file brings in another file.
func (r *Repository) includes(o option, file string) bool {
	if o.key != "path" {
		return false
	}
	return o.section == "include" || o.section == "includeif" && r.holds(o.subsection, file)
}

// holds evaluates the condition of an includeIf section.
func (r *Repository) holds(condition, file string) bool {
	kind, pattern, _ := strings.Cut(condition, ":")
	if strings.HasSuffix(pattern, "/") {
		pattern += "**"
	}
	switch kind {
	case "gitdir":
		return r.gitDirMatches(pattern, file, func(text string) string { return text })
	case "gitdir/i":
		return r.gitDirMatches(pattern, file, strings.ToLower)
	case "onbranch":
		return r.Branch != "" && matchesPath(pattern, r.Branch)
	case "hasconfig":
		pattern, ok := strings.CutPrefix(pattern, "remote.*.url:")
		fits := func(o option) bool { return matchesPath(pattern, o.value) }
		return ok && slices.ContainsFunc(r.named("remote", "url"), fits)
	}
	return false
}

func (r *Repository) gitDirMatches(pattern, file string, fold func(string) string) bool {
	if r.gitDir == "" {
		return false
	}
	pattern = r.user.expand(pattern)
	if strings.HasPrefix(pattern, "./") {
		pattern = filepath.Join(filepath.Dir(withoutLinks(file)), pattern)
	}
	if filepath.IsAbs(pattern) {
		pattern = withoutLeadingLinks(pattern)
	} else {
		pattern = "**/" + pattern
	}
	return matchesPath(fold(filepath.ToSlash(pattern)), fold(filepath.ToSlash(withoutLinks(r.gitDir))))
}

// withoutLeadingLinks resolves the folders before a pattern's first wildcard. git also matches the path by which the
// user came to a repository, which may lead through a link, and only the real one is known here.
func withoutLeadingLinks(pattern string) string {
	literal := pattern
	wildcard := strings.IndexAny(pattern, "*?[")
	if wildcard >= 0 {
		literal = pattern[:wildcard]
	}
	dir, _ := filepath.Split(literal)
	return filepath.Join(withoutLinks(dir), pattern[len(dir):])
}

func (r *Repository) named(section, key string) []option {
	var found []option
	for _, o := range r.options {
		if o.section == section && o.key == key {
			found = append(found, o)
		}
	}
	return found
}

// last returns the value in force of an option that has only one.
func (r *Repository) last(section, key string) (value string, set bool) {
	found := r.named(section, key)
	if len(found) == 0 {
		return "", false
	}
	return found[len(found)-1].value, true
}

// isTrue reads a boolean option. A key with no value is true.
func (r *Repository) isTrue(section, key string) bool {
	value, set := r.last(section, key)
	return set && (value == "" || meansTrue(value))
}

func meansTrue(value string) bool {
	return slices.Contains([]string{"true", "yes", "on", "1"}, strings.ToLower(value))
}
