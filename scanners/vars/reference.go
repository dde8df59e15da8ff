package vars

import (
	"strings"

	"trustmap/internal/table"
)

// A blanked template action is kept between these two characters, which any YAML or shell parser takes for letters.
const (
	openMark  = "\uE001"
	closeMark = "\uE002"
	markByte  = 0xEE // starts both
)

// maxReference bounds the search for a reference's end, so that a text of openings alone takes linear time.
const maxReference = 400

// Reference is a variable or a template action in a text.
type Reference struct {
	Start, End int
	Opening    string // "$" for $NAME
	Inner      string
}

type brackets struct {
	open, close string
	onlyName    bool // the brackets mean other things too, unless they hold nothing but a name
}

// bracketsAt lists, by their first byte and longest first, the syntaxes that tools use for references.
var bracketsAt = [256][]brackets{
	'$':      {{"${{", "}}", false}, {"$[[", "]]", false}, {"$${", "}", false}, {"${", "}", false}, {"$(", ")", false}},
	'{':      {{"{{", "}}", false}},
	'#':      {{"#{", "}", false}},
	'%':      {{"%{", "}", false}, {"%(", ")s", true}},
	'<':      {{"<%", "%>", false}, {"<<", ">>", true}},
	'(':      {{"((", "))", true}},
	'@':      {{"@", "@", true}},
	markByte: {{openMark, closeMark, false}},
}

// Next finds the first reference at or after an offset.
func Next(text string, from int) (Reference, bool) {
	for i := from; i+1 < len(text); i++ {
		if bracketsAt[text[i]] == nil {
			continue
		}
		if ref, ok := bracketed(text, i); ok {
			return ref, true
		}
		if ref, ok := bare(text, i); ok {
			return ref, true
		}
	}
	return Reference{}, false
}

func bracketed(text string, at int) (Reference, bool) {
	if text[at] == '@' && at > 0 && strings.IndexByte(" \t\n\"'=/.-[,", text[at-1]) < 0 { // user@host, or $@
		return Reference{}, false
	}
	for _, b := range bracketsAt[text[at]] {
		if !strings.HasPrefix(text[at:], b.open) {
			continue
		}
		start := at + len(b.open)
		length := closing(text[start:min(len(text), start+maxReference)], b.close)
		if length < 0 {
			continue
		}
		inner := text[start : start+length]
		if b.open != "@" {
			inner = strings.TrimSpace(inner)
		}
		if !b.onlyName || table.IsName(inner) {
			return Reference{at, start + length + len(b.close), b.open, inner}, true
		}
	}
	return Reference{}, false
}

// bare finds $NAME, or the $$NAME with which Make and compose pass it on.
func bare(text string, at int) (Reference, bool) {
	if text[at] != '$' {
		return Reference{}, false
	}
	start := at + 1
	if text[start] == '$' {
		start++
	}
	end := start + nameLength(text[start:])
	return Reference{at, end, "$", text[start:end]}, end > start
}

// closing returns the offset of the bracket that ends a reference, past any that are nested in it.
func closing(text, bracket string) int {
	var opener byte
	switch bracket {
	case ")":
		opener = '('
	case "}":
		opener = '{'
	default:
		return strings.Index(text, bracket)
	}
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case opener:
			depth++
		case bracket[0]:
			if depth == 0 {
				return i
			}
			depth--
		}
	}
	return -1
}

func nameLength(text string) int {
	for i := range len(text) {
		if !table.IsAlphanumeric(text[i]) && text[i] != '_' {
			return i
		}
	}
	return len(text)
}

// Replace rewrites each reference in a text.
func Replace(text string, with func(Reference) string) string {
	var out strings.Builder
	at := 0
	for ref, ok := Next(text, 0); ok; ref, ok = Next(text, at) {
		if at == 0 {
			out.Grow(len(text))
		}
		out.WriteString(text[at:ref.Start])
		out.WriteString(with(ref))
		at = ref.End
	}
	if at == 0 {
		return text
	}
	out.WriteString(text[at:])
	return out.String()
}
