// Package formats lists the formats that trustmap reads. Each is a row in the table below and a small file, which says
// only what is particular to the format; the reader's general rules do the rest.
package formats

import (
	"path"
	"slices"
	"strings"
	"sync"

	"trustmap/internal/table"
	"trustmap/scanners/reader"
)

// Format is a kind of file.
type Format struct {
	Name string
	// Paths are patterns for a file's lower-case name, separated by spaces. One with a slash also needs the folder
	// before it to be among the file's folders.
	Paths string
	// Read reads the file that the reader has open. An error lists the file as skipped.
	Read func(reader.Reader) error
	// Unless, if set, passes over a file before it is opened.
	Unless func(reader.Reader) bool
	// Self, in place of Read, opens what it needs itself.
	Self func(reader.Reader)
	// Folder says that the files of one folder are read together, by one call of Self.
	Folder bool
}

// All lists the formats. The first whose paths fit a file reads it.
var All = slices.Concat(terraformFormats, cloudFormats, toolFormats, programFormats, generalFormats)

type pattern struct {
	folder, name string
	format       *Format
}

// patterns holds, by a file's ending, the patterns that a file with that ending can fit.
var patterns = sync.OnceValue(func() map[string][]pattern {
	var all []pattern
	byEnding := map[string][]pattern{"": nil}
	for i := range All {
		for text := range strings.FieldsSeq(All[i].Paths) {
			folder, name := path.Split(text)
			all = append(all, pattern{"/" + folder, name, &All[i]})
			byEnding[path.Ext(name)] = nil
		}
	}
	for ending := range byEnding {
		for _, p := range all {
			if own := path.Ext(p.name); own == ending || strings.Contains(own, "*") || strings.HasSuffix(p.name, "*") {
				byEnding[ending] = append(byEnding[ending], p)
			}
		}
	}
	return byEnding
})

// For returns the format of a file, or nil if it is not configuration.
func For(file string) *Format {
	file = "/" + strings.ToLower(file)
	name := path.Base(file)
	ending := path.Ext(name)
	if notConfiguration.Has(ending) {
		return nil
	}
	candidates, known := patterns()[ending]
	if !known {
		candidates = patterns()[""]
	}
	for _, p := range candidates {
		if table.Match(p.name, name) && strings.Contains(file, p.folder) && (p.name != "*" || ending == "") && !isGenerated(name) {
			return p.format
		}
	}
	return nil
}
