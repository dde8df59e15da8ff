package vars

import (
	"slices"
	"strconv"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/target"
)

// maxEdited is the length of the longest value that is edited: each of its starts or ends is tried.
const maxEdited = 256

// cutEdit separates the name from the shell's edit in ${A%x}, ${A#x} and ${A/x/y}.
func cutEdit(inner string) (name, edit string, ok bool) {
	name, edit = inner[:nameLength(inner)], inner[nameLength(inner):]
	return name, edit, name != "" && edit != "" && strings.IndexByte("%#/", edit[0]) >= 0
}

func (e *expansion) edited(name, edit string) []Value {
	values := e.variable(name)
	for i := range values {
		values[i].Text = applyEdit(values[i].Text, edit)
		e.scope.Spend(len(values[i].Text))
		if values[i].Foreign != "" {
			values[i].Foreign = " " + values[i].Text
		}
	}
	return values
}

func applyEdit(text, edit string) string {
	operator := edit[:1]
	pattern, isGreedy := strings.CutPrefix(edit[1:], operator)
	switch {
	case len(text) > maxEdited || strings.Contains(text+edit, target.Unknown) || strings.ContainsAny(pattern, `$?[\ `):
		return target.Unknown
	case operator != "/":
		return withoutEnd(text, pattern, operator == "#", isGreedy)
	}
	old, with, _ := strings.Cut(pattern, "/")
	switch {
	case old == "" || strings.ContainsAny(old, "*#%"):
		return target.Unknown
	case isGreedy:
		return strings.ReplaceAll(text, old, with)
	}
	return strings.Replace(text, old, with, 1)
}

// withoutEnd takes the shortest or the longest match of a pattern off the start or the end of a text.
func withoutEnd(text, pattern string, atStart, longest bool) string {
	result := text
	for length := range len(text) + 1 {
		cut, rest := text[len(text)-length:], text[:len(text)-length]
		if atStart {
			cut, rest = text[:length], text[length:]
		}
		if table.Match(pattern, cut) {
			result = rest
			if !longest {
				break
			}
		}
	}
	return result
}

// formatted rewrites GitHub's format('{0}-x', a) as ${{ a }}-x.
func formatted(call string) string {
	arguments := strings.Split(call[len("format("):len(call)-1], ",")
	text := strings.TrimSpace(arguments[0])
	isNested := func(argument string) bool { return strings.ContainsAny(argument, "(){") }
	if !isQuoted(text) || slices.ContainsFunc(arguments[1:], isNested) {
		return target.Unknown
	}
	var pairs []string
	for i, argument := range arguments[1:] {
		pairs = append(pairs, "{"+strconv.Itoa(i)+"}", "${{"+argument+"}}")
	}
	return strings.NewReplacer(pairs...).Replace(text[1 : len(text)-1])
}
