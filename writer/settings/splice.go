package settings

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// WithList returns the document with a list set to the given entries. It is the one function that turns old bytes
// into new ones. An entry that was there keeps its spelling and the white space before it.
func (d *Document) WithList(name string, entries []string) (*Document, error) {
	var err error
	if !d.Has(Block) {
		d, err = d.withMember(&d.root, Block, "{}")
	}
	if err == nil && !d.Has(Block, name) {
		d, err = d.withMember(d.find(Block), name, "[]")
	}
	if err != nil {
		return nil, err
	}
	list := d.find(Block, name)
	return d.spliced(list.StartOffset+1, list.EndOffset-1, d.inside(list, entries))
}

func (d *Document) spliced(start, end int, text string) (*Document, error) {
	return Parse(slices.Concat(d.text[:start], []byte(text), d.text[end:]))
}

func (d *Document) between(start, end int) string { return string(d.text[start:end]) }

// inside returns what stands between a list's brackets.
func (d *Document) inside(list *hujson.Value, entries []string) string {
	old := elements(list)
	if len(entries) == 0 && len(old) == 0 {
		return d.between(list.StartOffset+1, list.EndOffset-1)
	} else if len(entries) == 0 {
		return ""
	}
	opening, closing := d.padding(list)
	last := len(old) - 1
	if last >= 0 {
		opening = d.between(list.StartOffset+1, old[0].StartOffset)
		closing = d.between(old[last].EndOffset, list.EndOffset-1)
	}
	separator := "," + opening
	if last > 0 {
		separator = d.between(old[last-1].EndOffset, old[last].StartOffset)
	} else if opening == "" && d.colon() != ":" {
		separator = ", "
	}
	unused := map[string][]int{}
	for i, element := range old {
		unused[textOf(element)] = append(unused[textOf(element)], i)
	}
	var out strings.Builder
	for position, entry := range entries {
		before, spelling := separator, Quote(entry)
		places := unused[entry]
		if len(places) > 0 {
			i := places[0]
			unused[entry] = places[1:]
			spelling = d.between(old[i].StartOffset, old[i].EndOffset)
			if i > 0 {
				before = d.between(old[i-1].EndOffset, old[i].StartOffset)
			}
		}
		if position == 0 {
			before = opening
		}
		out.WriteString(before + spelling)
	}
	return out.String() + closing
}

// Quote returns an entry as a JSON string, with <, > and & as they are.
func Quote(entry string) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(entry) // a string always encodes
	return strings.TrimSuffix(out.String(), "\n")
}

func (d *Document) withMember(object *hujson.Value, name, value string) (*Document, error) {
	member, all := Quote(name)+d.colon()+value, members(object)
	if len(all) == 0 {
		opening, closing := d.padding(object)
		return d.spliced(object.StartOffset+1, object.EndOffset-1, opening+member+closing)
	}
	last := all[len(all)-1]
	gap := string(last.Name.BeforeExtra)
	if gap == "" && d.colon() != ":" {
		gap = " "
	}
	return d.spliced(last.Value.EndOffset, last.Value.EndOffset, ","+gap+member)
}

// padding returns the white space to put after an empty container's opening bracket and before its closing one,
// in the manner of the rest of the file. White space that the container had stays.
func (d *Document) padding(container *hujson.Value) (opening, closing string) {
	blank := ""
	if len(members(container))+len(elements(container)) == 0 {
		blank = d.between(container.StartOffset+1, container.EndOffset-1)
	}
	unit, newline := "  ", "\n"
	if bytes.Contains(d.text, []byte("\r\n")) {
		newline = "\r\n"
	}
	top := members(&d.root)
	if len(top) > 0 {
		gap := string(top[0].Name.BeforeExtra)
		if !strings.Contains(gap, "\n") {
			return "", blank
		}
		unit = gap[strings.LastIndexByte(gap, '\n')+1:]
	}
	line := d.text[bytes.LastIndexByte(d.text[:container.StartOffset], '\n')+1 : container.StartOffset]
	indent := string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
	if !strings.Contains(blank, "\n") {
		blank += newline + indent
	}
	return newline + indent + unit, blank
}

// colon returns what the file puts between a key and its value.
func (d *Document) colon() string {
	top := members(&d.root)
	if len(top) > 0 && len(top[0].Value.BeforeExtra) == 0 {
		return ":"
	}
	return ": "
}

// WithoutEmpty returns the document without the member that a path leads to, if that is an empty list or object.
func (d *Document) WithoutEmpty(path ...string) (*Document, error) {
	parent := d.find(path[:len(path)-1]...)
	all, i := members(parent), indexOf(parent, path[len(path)-1])
	switch {
	case i < 0 || len(members(&all[i].Value))+len(elements(&all[i].Value)) > 0:
		return d, nil
	case i > 0:
		return d.spliced(all[i-1].Value.EndOffset, all[i].Value.EndOffset, "")
	case len(all) > 1:
		return d.spliced(all[0].Name.StartOffset, all[1].Name.StartOffset, "")
	}
	return d.spliced(parent.StartOffset+1, parent.EndOffset-1, "")
}

// Standalone returns a settings file that holds only the given lists.
func Standalone(lists map[string][]string) string {
	d, err := Parse(nil)
	for _, name := range Lists {
		if entries, ok := lists[name]; ok && err == nil {
			d, err = d.WithList(name, entries)
		}
	}
	if err != nil {
		panic(err) // quoted strings in an empty document are always valid
	}
	return string(d.text)
}
