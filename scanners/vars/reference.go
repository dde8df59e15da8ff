package vars

import (
	"strings"

	"trustmap/internal/table"
)

// A blanked template action is kept between these two characters, which any YAML or shell parser takes for letters.
const (
	openMark  = "\uE001"
	closeMark = "\uE002"
)

// maxReference bounds the search for a reference's end, so that a text of openings alone takes linear time.
const maxReference = 400

// Reference is a variable or a template action in a text.
type Reference struct {
	Start, End int
	Opening    string // "$" for $NAME
	Inner      string
}

// brackets are the syntaxes that tools use for references, longest first.
var brackets = []struct{ open, close string }{
	{"${{", "}}"}, {"$[[", "]]"}, {"$${", "}"}, {"${", "}"}, {"$(", ")"}, {"{{", "}}"}, {"#{", "}"}, {"%{", "}"}, {"<%", "%>"},
	{"<<", ">>"}, {"((", "))"}, {openMark, closeMark},
}

var canOpen = [256]bool{'$': true, '{': true, '#': true, '%': true, '<': true, '(': true, 0xEE: true} // 0xEE starts openMark

// Next finds the first reference at or after an offset.
func Next(text string, from int) (Reference, bool) {
	for i := from; i+1 < len(text); i++ {
		if !canOpen[text[i]] {
			continue
		}
		for _, b := range brackets {
			if !strings.HasPrefix(text[i:], b.open) {
				continue
			}
			start := i + len(b.open)
			if length := closing(text[start:min(len(text), start+maxReference)], b.close); length >= 0 {
				if inner := strings.TrimSpace(text[start : start+length]); b.open != "<<" && b.open != "((" || isPath(inner) {
					return Reference{i, start + length + len(b.close), b.open, inner}, true
				}
			}
		}
		if text[i] == '$' {
			start := i + 1
			if text[start] == '$' {
				start++
			}
			if length := nameLength(text[start:]); length > 0 {
				return Reference{i, start + length, "$", text[start : start+length]}, true
			}
		}
	}
	return Reference{}, false
}

// closing returns the offset of the bracket that ends a reference, past any that are nested in it.
func closing(text, bracket string) int {
	opener, depth := byte('{'), 0
	if bracket == ")" {
		opener = '('
	} else if bracket != "}" {
		return strings.Index(text, bracket)
	}
	for i := range len(text) {
		switch text[i] {
		case opener:
			depth++
		case bracket[0]:
			if depth--; depth < 0 {
				return i
			}
		}
	}
	return -1
}

func nameLength(text string) int {
	for i := range len(text) {
		if c := text[i]; !table.IsAlphanumeric(c) && c != '_' {
			return i
		}
	}
	return len(text)
}

// isPath reports whether a text is names joined by dots and dashes, as in parameters.image-name.
func isPath(text string) bool {
	for rest := text; rest != ""; rest = rest[max(nameLength(rest), 1):] {
		if nameLength(rest) == 0 && rest[0] != '.' && rest[0] != '-' {
			return false
		}
	}
	return text != ""
}

// Replace rewrites each reference in a text.
func Replace(text string, with func(Reference) string) string {
	var out strings.Builder
	at := 0
	for ref, ok := Next(text, 0); ok; ref, ok = Next(text, at) {
		out.WriteString(text[at:ref.Start])
		out.WriteString(with(ref))
		at = ref.End
	}
	if at == 0 {
		return text
	}
	return out.String() + text[at:]
}
