package git

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/go-git/go-git/v5/plumbing/format/config"

	"trustmap/internal/textfile"
)

// maxIncludes bounds the files read for one repository, since includes can form a cycle.
const maxIncludes = 64

// option is one setting. The section and the key are in lower case.
type option struct {
	section, subsection, key, value string
	line                            int // of its section
}

var sectionStart = regexp.MustCompile(`(?m)^[ \t]*\[`)

// decode reads one section at a time, because go-git's decoder gives up on a whole file over a section that git
// accepts, such as [credential ""]. The error is for the first section that trustmap needs and could not read.
func decode(text string) (options []option, err error) {
	starts := append(sectionStart.FindAllStringIndex(text, -1), []int{len(text)})
	line := 1 + strings.Count(text[:starts[0][0]], "\n")
	for i := range len(starts) - 1 {
		part := text[starts[i][0]:starts[i+1][0]]
		var decoded config.Config
		if config.NewDecoder(strings.NewReader(part)).Decode(&decoded) != nil && err == nil && isNeeded(part) {
			err = fmt.Errorf("line %d: not valid git configuration", line)
		}
		for _, section := range decoded.Sections {
			for _, sub := range append(section.Subsections, &config.Subsection{Options: section.Options}) {
				for _, o := range sub.Options {
					options = append(options, option{strings.ToLower(section.Name), sub.Name, strings.ToLower(o.Key), o.Value, line})
				}
			}
		}
		line += strings.Count(part, "\n")
	}
	return options, err
}

func isNeeded(section string) bool {
	section = strings.ToLower(strings.TrimLeft(section, " \t["))
	return strings.HasPrefix(section, "remote") || strings.HasPrefix(section, "submodule")
}

func (r *Repository) readConfig() {
	var own []option
	budget := maxIncludes
	if r.gitDir != "" {
		own, r.Broken = r.load(filepath.Join(r.commonDir, "config"), &budget)
		r.options = own
		if r.isTrue("extensions", "worktreeconfig") {
			more, err := r.load(filepath.Join(r.gitDir, "config.worktree"), &budget)
			own, r.Broken = append(own, more...), errors.Join(r.Broken, err)
		}
	}
	// The repository's own options are in place by now, for includeIf "hasconfig:remote.*.url:...".
	var global []option
	for _, file := range r.user.configFiles {
		options, _ := r.load(file, &budget)
		global = append(global, options...)
	}
	r.options = slices.Concat(global, own)
}

// load returns a file's options with its includes in their place. A missing file has none.
func (r *Repository) load(file string, budget *int) ([]option, error) {
	if *budget--; *budget < 0 {
		return nil, nil
	}
	text, err := textfile.Read(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, textfile.Cause(err)
	}
	decoded, err := decode(text)
	var options []option
	for _, o := range decoded {
		options = append(options, o)
		if o.key == "path" && (o.section == "include" || o.section == "includeif" && r.holds(o.subsection, file)) {
			included, _ := r.load(relativeTo(filepath.Dir(file), r.user.expand(o.value)), budget)
			options = append(options, included...)
		}
	}
	return options, err
}

// holds evaluates the condition of an includeIf section.
func (r *Repository) holds(condition, file string) bool {
	kind, pattern, _ := strings.Cut(condition, ":")
	if strings.HasSuffix(pattern, "/") {
		pattern += "**"
	}
	switch kind {
	case "gitdir", "gitdir/i":
		if strings.HasPrefix(pattern, "./") {
			pattern = filepath.Join(filepath.Dir(file), pattern)
		}
		if pattern = r.user.expand(pattern); !filepath.IsAbs(pattern) {
			pattern = "**/" + pattern
		}
		pattern, dir := filepath.ToSlash(pattern), filepath.ToSlash(r.gitDir)
		if kind == "gitdir/i" {
			pattern, dir = strings.ToLower(pattern), strings.ToLower(dir)
		}
		return doublestar.MatchUnvalidated(pattern, dir)
	case "onbranch":
		return doublestar.MatchUnvalidated(pattern, r.Branch)
	case "hasconfig":
		pattern, ok := strings.CutPrefix(pattern, "remote.*.url:")
		return ok && slices.ContainsFunc(r.named("remote", "url"), func(o option) bool { return doublestar.MatchUnvalidated(pattern, o.value) })
	}
	return false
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
	for _, o := range r.named(section, key) {
		value, set = o.value, true
	}
	return value, set
}

func (r *Repository) isTrue(section, key string) bool {
	value, set := r.last(section, key)
	return set && slices.Contains([]string{"", "true", "yes", "on", "1"}, strings.ToLower(value))
}

// Submodule is an entry of .gitmodules.
type Submodule struct {
	URL  string
	Line int
}

// Submodules reads the text of a .gitmodules file.
func Submodules(text string) ([]Submodule, error) {
	options, err := decode(text)
	var submodules []Submodule
	for _, o := range options {
		if o.section == "submodule" && o.key == "url" {
			submodules = append(submodules, Submodule{o.value, o.line})
		}
	}
	return submodules, err
}
