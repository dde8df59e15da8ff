// Package table reads the embedded text tables that hold trustmap's knowledge of the outside world.
//
// A table has [sections]. Each line below one lists words, and may end in "= value", which all its words share.
// A line that starts with # is a comment.
package table

import (
	"iter"
	"strings"
	"sync"
)

// Row is one word of a table.
type Row struct{ Section, Word, Value string }

// Rows yields a table's words in order.
func Rows(text string) iter.Seq[Row] {
	return func(yield func(Row) bool) {
		section := ""
		for line := range strings.Lines(text) {
			line = strings.TrimSpace(line)
			if strings.HasPrefix(line, "#") {
				continue
			}
			if strings.HasPrefix(line, "[") {
				section = strings.Trim(line, "[]")
				continue
			}
			words, value, _ := strings.Cut(line, " = ")
			for word := range strings.FieldsSeq(words) {
				if !yield(Row{section, word, value}) {
					return
				}
			}
		}
	}
}

// Section returns a function that gives one section as a map from word to value. It is built on first use, so that
// a command pays only for the tables that it needs.
func Section(text, name string) func() Words {
	return sync.OnceValue(func() Words {
		_, rest, _ := strings.Cut(text, "["+name+"]")
		rest, _, _ = strings.Cut(rest, "\n[")
		words := make(Words, strings.Count(rest, " "))
		for row := range Rows(rest) {
			words[row.Word] = row.Value
		}
		return words
	})
}

// Words maps each word of a section to its value.
type Words map[string]string

// Set makes Words of a list that is separated by white space.
func Set(list string) Words {
	words := make(Words, strings.Count(list, " "))
	for word := range strings.FieldsSeq(list) {
		words[word] = ""
	}
	return words
}

// Has reports whether any of the words is listed.
func (w Words) Has(words ...string) bool {
	for _, word := range words {
		if _, ok := w[word]; ok {
			return true
		}
	}
	return false
}

// HasDomain reports whether the host, or a domain above it, is listed.
func (w Words) HasDomain(host string) bool {
	for more := true; more; _, host, more = strings.Cut(host, ".") {
		if w.Has(host) {
			return true
		}
	}
	return false
}
