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

// pattern is one of a format's paths.
type pattern struct {
	folder, name string
	start, end   string // of the name, before its first star and after its last
	longest      string // of the name's parts between stars
	rank         int    // among all patterns
	format       *Format
}

// patterns holds the patterns by the ending that they need. Those that fit several endings are under anyEnding.
var patterns = sync.OnceValue(func() map[string][]pattern {
	byEnding, rank := map[string][]pattern{}, 0
	for i := range All {
		for text := range strings.FieldsSeq(All[i].Paths) {
			p := newPattern(text)
			p.rank, p.format = rank, &All[i]
			byEnding[p.ending()] = append(byEnding[p.ending()], p)
			rank++
		}
	}
	return byEnding
})

func newPattern(text string) pattern {
	folder, name := path.Split(text)
	p := pattern{folder: "/" + folder, name: name, start: table.Before(name, "*")}
	for part := range strings.SplitSeq(name, "*") {
		p.end = part
		if len(part) > len(p.longest) {
			p.longest = part
		}
	}
	return p
}

const anyEnding = "*"

func (p *pattern) ending() string {
	switch {
	case p.name == anyFile:
		return ""
	case p.end == p.name || strings.Contains(p.end, "."):
		return path.Ext(p.end)
	}
	return anyEnding
}

// firstFit returns the first pattern that fits a file, or nil.
func firstFit(candidates []pattern, file, name string) *pattern {
	for i := range candidates {
		p := &candidates[i]
		mayFit := strings.HasSuffix(name, p.end) && strings.HasPrefix(name, p.start) && strings.Contains(name, p.longest)
		if mayFit && strings.Contains(file, p.folder) && table.Match(p.name, name) {
			return p
		}
	}
	return nil
}

// For returns the format of a file, or nil if it is not configuration.
func For(file string) *Format {
	if notConfiguration.Has(strings.ToLower(path.Ext(file))) {
		return nil
	}
	file = "/" + strings.ToLower(file)
	name := path.Base(file)
	best := firstFit(patterns()[path.Ext(name)], file, name)
	other := firstFit(patterns()[anyEnding], file, name)
	if best == nil || other != nil && other.rank < best.rank {
		best = other
	}
	if best == nil || isGenerated(name) {
		return nil
	}
	return best.format
}
