package reader

import (
	"path"
	"slices"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/target"
)

// maxIncluded is how many files one name can stand for.
const maxIncluded = 16

// FilesNamed returns the other files that a path with variables can name, as config/$STAGE.sh names several.
func (r Reader) FilesNamed(name string) (files []string) {
	for _, value := range r.Vars.Expand(name) {
		files = append(files, r.FilesLike(r.Path, value.Text)...)
	}
	files = slices.DeleteFunc(files, func(file string) bool { return file == r.Path })
	return files[:min(len(files), maxIncluded)]
}

// FilesLike looks beside the file that has the name, and then from the root. An unknown part of a file's name fits any file.
func (r Reader) FilesLike(from, name string) (files []string) {
	name = strings.TrimPrefix(name, target.Unknown+"/") // the script's own folder, most often
	name = strings.ReplaceAll(name, target.Unknown, "*")
	if name == "" || name == "*" || strings.HasPrefix(name, "*.") {
		return nil
	}
	for _, pattern := range []string{path.Join(path.Dir(from), name), path.Clean(name)} {
		for _, file := range r.Repo.In(path.Dir(pattern)) {
			if table.Match(pattern, file) {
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
