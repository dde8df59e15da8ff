package formats

import (
	"errors"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/target"
	"trustmap/scanners/tree"
)

// readGoMod reads the file's syntax, which ParseLax keeps whole, although it drops the meaning of replace.
func readGoMod(r reader.Reader) error {
	file, err := modfile.ParseLax("go.mod", []byte(r.Text), nil)
	list, _ := errors.AsType[modfile.ErrorList](err)
	if len(list) > 0 {
		return tree.Invalid(list[0].Pos.Line, "go.mod syntax")
	}
	if err != nil {
		return tree.Invalid(0, "go.mod syntax")
	}
	for _, statement := range file.Syntax.Stmt {
		switch s := statement.(type) {
		case *modfile.Line:
			readDirective(r, s.Token[0], s.Token[1:], s.Start.Line)
		case *modfile.LineBlock:
			for _, line := range s.Line {
				readDirective(r, s.Token[0], line.Token, line.Start.Line)
			}
		}
	}
	return nil
}

func readDirective(r reader.Reader, verb string, words []string, line int) {
	switch {
	case len(words) == 0:
	case verb == "module":
		readModulePath(r, words[0], finding.Uses, line)
		if r.Path == "go.mod" {
			noteHome(r, withoutMajorVersion(strings.Trim(words[0], `"`)))
		}
	case verb == "require" || verb == "replace":
		for _, word := range words {
			readModulePath(r, word, finding.Fetches, line)
		}
	}
}

func readModulePath(r reader.Reader, word string, role finding.Role, line int) {
	name := strings.Trim(word, `"`)
	if !strings.Contains(name, "/") {
		return
	}
	r.Sign("dependency:" + name)
	t := target.FromURL(name)
	if t.Kind == target.Domain && t.Name == r.Repo.Remote.Org.Host() {
		t = target.FromGit(name).Org
	}
	r.Found(t, role, line)
}

func withoutMajorVersion(name string) string {
	prefix, _, _ := module.SplitPathVersion(name)
	return prefix
}
