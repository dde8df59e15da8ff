package vars

import (
	"slices"
	"strings"

	"trustmap/internal/table"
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

func unknown() []Value { return []Value{{Text: target.Unknown}} }

// Expand returns each text that the scope's variables can make of a text.
func (s *Scope) Expand(text string) []Value {
	return s.appendExpanded(make([]Value, 0, 1), text) // short enough to be inlined, so that one value stays on the stack
}

func (s *Scope) appendExpanded(values []Value, text string) []Value {
	if isLiteral(text) {
		return append(values, Value{Text: text})
	}
	e := expansion{scope: s}
	return e.text(text)
}

func isLiteral(text string) bool {
	_, hasReference := Next(text, 0)
	return !hasReference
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
	for count := 0; ok; count++ {
		if count == maxLookups {
			return e.product(results, text[at:ref.Start], unknown())
		}
		results = e.product(results, text[at:ref.Start], e.reference(ref))
		at = ref.End
		if len(results[0].Text) > at+maxGrowth {
			return unknown()
		}
		ref, ok = Next(text, at)
	}
	for i := range results {
		results[i].Text += text[at:]
	}
	e.scope.Spend(workOf(results))
	return results
}

// product appends a literal, and then each value that can go with it, to each start. It uses the values up.
func (e *expansion) product(starts []Value, literal string, values []Value) []Value {
	var results []Value
	if len(starts) == 1 { // each value is needed only once, so its result can take its place
		results = values[:0]
	}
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
		if len(results) >= maxResults {
			break
		}
	}
	e.scope.Spend(workOf(results))
	return results[:min(len(results), maxResults)]
}

func (e *expansion) reference(ref Reference) []Value {
	if ref.Opening == "$(" && strings.ContainsAny(ref.Inner, ": ") { // a command, or one of Make's functions
		return unknown()
	}
	return e.alternatives(ref.Inner)
}

// alternatives resolves what stands between a reference's brackets: a name, or several of which the first known one
// counts.
func (e *expansion) alternatives(inner string) []Value {
	e.lookups++
	if e.lookups > maxLookups || e.scope.IsSpent() {
		return unknown()
	}
	if c, ok := cutCondition(inner); ok {
		return e.chosen(c)
	}
	if name, edit, ok := cutEdit(inner); ok {
		return e.edited(name, edit)
	}
	if table.Match("format(*)", inner) {
		return e.text(formatted(inner))
	}
	if name, text, ok := cutDefault(inner); ok {
		return e.firstKnown(name, func() []Value { return e.text(text) })
	}
	if first, rest, ok := cutAlternative(inner); ok {
		return e.firstKnown(first, func() []Value { return e.alternatives(rest) })
	}
	if isQuoted(inner) {
		return e.text(inner[1 : len(inner)-1])
	}
	inner = strings.TrimSuffix(inner, ",,")
	if isLiteral(inner) {
		return e.product([]Value{{}}, "", e.variable(inner))
	}
	var results []Value
	for _, name := range e.text(inner) {
		results = append(results, e.product([]Value{{When: name.When}}, "", e.variable(name.Text))...)
	}
	return results
}

func (e *expansion) firstKnown(name string, fallback func() []Value) []Value {
	values := e.alternatives(name)
	if slices.ContainsFunc(values, func(v Value) bool { return v.Text != target.Unknown }) {
		return values
	}
	if e.lookups > maxLookups || e.scope.IsSpent() { // the variable may well be set
		return values
	}
	return markForeign(name, fallback())
}

// variable expands a variable's values. One that refers to itself means the variable of that name further out.
// An empty value is a blank to be filled in elsewhere, so it is unknown.
func (e *expansion) variable(name string) []Value {
	name = strings.TrimPrefix(strings.TrimPrefix(name, "env."), "variables.") // as CI systems qualify their variables
	e.scope.Spend(workOfLookup)
	values, owner := e.scope.find(name)
	for owner != nil && slices.Contains(e.active, definition{owner, name}) {
		values, owner = owner.outer.find(name)
	}
	if e.scope.IsSpent() { // the search may have stopped short of the value that holds
		return unknown()
	}
	e.active = append(e.active, definition{owner, name})
	values = values[:min(len(values), maxResults)]
	results := make([]Value, 0, len(values))
	for _, value := range values {
		results = e.appendMeanings(results, value)
	}
	e.active = e.active[:len(e.active)-1]
	if len(results) == 0 {
		return unknown()
	}
	return markForeign(name, results[:min(len(results), maxResults)])
}

// appendMeanings appends what one of a variable's values expands to.
func (e *expansion) appendMeanings(results []Value, value Value) []Value {
	if value.Text == "" || len(value.Text) > maxGrowth {
		value.Text = target.Unknown
	}
	if isLiteral(value.Text) {
		value.When = slices.Clip(value.When)
		e.scope.Spend(workOf([]Value{value}))
		return append(results, value)
	}
	start := Value{When: value.When, Foreign: value.Foreign}
	return append(results, e.product([]Value{start}, "", e.text(value.Text))...)
}

// markForeign notes that values are another party's, if the name of their variable says so.
func markForeign(name string, values []Value) []Value {
	if keys.PartyOf(name) == finding.OtherParty {
		for i := range values {
			values[i].Foreign = " " + values[i].Text
		}
	}
	return values
}
