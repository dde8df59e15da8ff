package git

import (
	"path/filepath"
	"strings"

	"trustmap/internal/secret"
	"trustmap/internal/textfile"
)

// maxSymbolicRefs is how many refs git follows from one to the next.
const maxSymbolicRefs = 5

// reftableStub is what HEAD holds where the refs are in a reftable, which is not read.
const reftableStub = "ref: refs/heads/.invalid"

func (r *Repository) readHead() {
	head := lineOf(filepath.Join(r.gitDir, "HEAD"))
	if head == reftableStub {
		return
	}
	if branch, ok := strings.CutPrefix(head, "ref: refs/heads/"); ok {
		r.Branch = secret.RedactPath(branch)
	}
	r.Detached = isObjectID(head)
	r.Commit = r.resolve(head)
}

// resolve follows the value of a ref to an object's id. It gives "" for a branch that has no commit yet.
func (r *Repository) resolve(value string) string {
	for range maxSymbolicRefs {
		if isObjectID(value) {
			return value
		}
		name, ok := strings.CutPrefix(value, "ref: ")
		if !ok || !filepath.IsLocal(name) {
			return ""
		}
		value = lineOf(filepath.Join(r.commonDir, name))
		if value == "" {
			value = r.packedRef(name)
		}
	}
	return ""
}

func (r *Repository) packedRef(name string) string {
	content, _ := textfile.Bytes(filepath.Join(r.commonDir, "packed-refs")) // a repository need not have any
	before, _, found := strings.Cut(string(content), " "+name+"\n")
	if !found {
		return ""
	}
	return before[strings.LastIndexByte(before, '\n')+1:]
}

// isObjectID accepts SHA-1 and SHA-256.
func isObjectID(text string) bool {
	return (len(text) == 40 || len(text) == 64) && strings.Trim(text, "0123456789abcdef") == ""
}

// lineOf returns the content of a one-line file, or "" if it cannot be read.
func lineOf(file string) string {
	text, _ := textfile.Read(file)
	return strings.TrimSpace(text)
}
