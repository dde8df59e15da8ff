package formats

import (
	"slices"

	"trustmap/scanners/code"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
)

// gemfile reads sources and git dependencies. A Gemfile's only source replaces rubygems.org.
var gemfile = &framework{
	language: code.Ruby,
	rules:    []rule{fetches("**/gem/git **/git/0", reader.Git)},
	more: func(r reader.Reader, file *code.Program) {
		sources, as := slices.Collect(file.Tree.All("**/source/0", "**/gem/source")), reader.Packages
		if len(sources) == 1 {
			as = reader.DefaultRegistry("Ruby")
		}
		for _, source := range sources {
			r.Mark(source, as, finding.Uses)
		}
		r.Mark(file.Tree, reader.Anything, finding.Uses)
	},
}

func readGemfile(r reader.Reader) error { return gemfile.read(r) }
