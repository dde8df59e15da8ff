package reader

import (
	"path"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/target"
)

// The bounds on files that source each other.
const (
	maxSourced     = 100
	maxSourceDepth = 3
)

// Source takes the assignments of the files that a path names. Where it can name several, as config/$ENV.sh does,
// each file is one arm.
func (r Reader) Source(name, arm string) {
	if r.depth++; r.depth > maxSourceDepth {
		return
	}
	var files []string
	for _, value := range r.Vars.Expand(name) {
		files = append(files, r.filesNamed(value.Text)...)
	}
	for _, file := range files {
		if r.Out.sourced++; r.Out.sourced > maxSourced || file == r.Path {
			continue
		}
		if len(files) > 1 {
			arm = path.Base(file)
		}
		if parsed, err := r.parseScript(r.Include(file)); err == nil {
			scriptWalk{Reader: r, arm: arm, onlyVars: true}.statements(parsed)
		}
	}
}

// filesNamed looks beside the script, and then from the root. An unknown part of a file's name fits any file.
func (r Reader) filesNamed(name string) (files []string) {
	name = strings.TrimPrefix(name, target.Unknown+"/") // the script's own folder, most often
	if name = strings.ReplaceAll(name, target.Unknown, "*"); name == "*" {
		return nil
	}
	for _, pattern := range []string{path.Join(path.Dir(r.Path), name), path.Clean(name)} {
		for _, file := range r.Repo.In(path.Dir(pattern)) {
			if table.Match(pattern, file) && (name[0] != '*' || name[1] != '.') {
				files = append(files, file)
			}
		}
		if len(files) > 0 {
			break
		}
	}
	return files
}

// Include returns the text of a file that gives values to this one's variables, or "" if there is no such file. A fault
// in it is reported where it is read for itself.
func (r Reader) Include(file string) string {
	if r.Repo.Has(file) {
		r.Out.Inputs = append(r.Out.Inputs, file)
	}
	text, _ := r.Repo.Read(file)
	return text
}
