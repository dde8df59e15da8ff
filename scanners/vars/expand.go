package vars

import (
	"slices"
	"strings"

	"trustmap/scanners/finding"
	"trustmap/scanners/reader/keys"
	"trustmap/scanners/target"
)

// The bounds of one expansion, against variables that double each other.
const (
	maxResults = 32
	maxLookups = 200
	maxGrowth  = 4096
)

var unknown = []Value{{Text: target.Unknown}}

// Expand returns each text that the scope's variables can make of a text.
func (s *Scope) Expand(text string) []Value {
	e := expansion{scope: s}
	return e.text(text)
}

// One returns the text with its variables expanded, if that gives exactly one text.
func (s *Scope) One(text string) (string, bool) {
	values := s.Expand(text)
	return values[0].Text, !slices.ContainsFunc(values, func(v Value) bool { return v.Text != values[0].Text })
}

type expansion struct {
	scope   *Scope
	active  []definition
	lookups int
}

type definition struct {
	scope *Scope
	name  string
}

func (e *expansion) text(text string) []Value {
	ref, ok := Next(text, 0)
	if !ok {
		return []Value{{Text: text}}
	}
	results, at := []Value{{}}, 0
	for count := 0; ok; ref, ok = Next(text, at) {
		if count++; count > maxLookups {
			return product(results, text[at:ref.Start], unknown)
		}
		results, at = product(results, text[at:ref.Start], e.reference(ref.Inner)), ref.End
		if len(results[0].Text) > at+maxGrowth {
			return unknown
		}
	}
	for i := range results {
		results[i].Text += text[at:]
	}
	return results
}

// product appends a literal, and then each value that can go with it, to each start.
func product(starts []Value, literal string, values []Value) []Value {
	var results []Value
	for _, start := range starts {
		start.Text += literal
		before := len(results)
		for _, value := range values {
			if result, ok := joined(start, value); ok {
				results = append(results, result)
			}
		}
		if len(results) == before {
			start.Text += target.Unknown
			results = append(results, start)
		}
	}
	return results[:min(len(results), maxResults)]
}

// reference resolves what stands between a reference's brackets: a name, or alternatives of which the first known
// one counts.
func (e *expansion) reference(inner string) []Value {
	if e.lookups++; e.lookups > maxLookups {
		return unknown
	}
	if first, rest, isText := splitDefault(inner); rest != "" {
		if values := e.reference(first); slices.ContainsFunc(values, func(v Value) bool { return v.Text != target.Unknown }) {
			return values
		}
		if isText {
			return e.text(rest)
		}
		return e.reference(rest)
	}
	if len(inner) > 2 && (inner[0] == '\'' || inner[0] == '"') && strings.IndexByte(inner[1:], inner[0]) == len(inner)-2 {
		return e.text(inner[1 : len(inner)-1])
	}
	var results []Value
	for _, name := range e.text(strings.TrimSuffix(inner, ",,")) {
		results = append(results, product([]Value{{When: name.When}}, "", e.variable(name.Text))...)
	}
	return results
}

// splitDefault separates a name from its default in ${A:-x}, ${A-x}, Spring's ${a.b:x}, GitHub's a || 'x' and
// Serverless' ${opt:a, 'x'}. The default is a text in the first three, and another reference in the others.
func splitDefault(inner string) (first, rest string, isText bool) {
	if strings.Contains(inner, "&&") {
		return inner, "", false
	}
	name := inner[:strings.IndexAny(inner+" ", ":-|, $")]
	after := inner[len(name):]
	upper := name != "" && name == strings.ToUpper(name)
	switch {
	case strings.HasPrefix(after, ":-") || strings.HasPrefix(after, ":="):
		return name, strings.Trim(after[2:], `"'`), true
	case strings.HasPrefix(after, ":?"):
		return name, target.Unknown, true
	case upper && len(after) > 1 && after[0] == '-' && after != strings.ToUpper(after):
		return name, after[1:], true
	}
	if name, text, ok := strings.Cut(inner, ":"); ok && isPath(name) && (upper || strings.Contains(name, ".")) &&
		text != "" && !strings.ContainsAny(text[:1], ":+ ") && strings.Trim(text, "0123456789:") != "" {
		return name, text, true
	}
	separator := "||"
	if name == "opt" || name == "self" || name == "env" || name == "param" || name == "sls" {
		separator = ","
	}
	for i, depth := 0, 0; i < len(inner); i++ {
		switch inner[i] {
		case '{', '(':
			depth++
		case '}', ')':
			depth--
		}
		if depth == 0 && strings.HasPrefix(inner[i:], separator) {
			return strings.TrimSpace(inner[:i]), strings.TrimSpace(inner[i+len(separator):]), false
		}
	}
	return inner, "", false
}

// variable expands a variable's values. One that refers to itself means the variable of that name further out.
// An empty value is a blank to be filled in elsewhere, so it is unknown.
func (e *expansion) variable(name string) []Value {
	name = strings.TrimPrefix(strings.TrimPrefix(name, "env."), "variables.") // as CI systems qualify their variables
	values, owner := e.scope.find(name)
	for owner != nil && slices.Contains(e.active, definition{owner, name}) {
		values, owner = owner.outer.find(name)
	}
	e.active = append(e.active, definition{owner, name})
	defer func() { e.active = e.active[:len(e.active)-1] }()
	var results []Value
	for _, value := range values {
		if value.Text == "" || len(value.Text) > maxGrowth {
			value.Text = target.Unknown
		}
		results = append(results, product([]Value{{When: value.When, Foreign: value.Foreign}}, "", e.text(value.Text))...)
	}
	if len(results) > 0 && keys.PartyOf(name) == finding.OtherParty {
		for i := range results {
			results[i].Foreign = " " + results[i].Text
		}
	}
	if len(results) == 0 {
		return unknown
	}
	return results[:min(len(results), maxResults)]
}
