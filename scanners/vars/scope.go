// Package vars resolves a repository's variables from the repository's own literals. It never reads the environment
// of the process. What it cannot resolve becomes target.Unknown, which no target's name may hold.
package vars

import (
	"errors"
	"slices"
	"strings"
	"sync/atomic"
)

// Choice is the arm that a value comes from, among alternatives: one case of a script, one row of a matrix, one
// values file. Values from different arms of a group are never combined, which would make up a name.
type Choice struct{ Group, Arm string }

// Value is a text, and the choices that lead to it.
type Value struct {
	Text string
	When []Choice
	// Foreign lists, separated by spaces, the parts of the text that came through a variable that speaks of another party.
	Foreign string
}

// Scope holds variables, on top of an outer scope. A nil Scope holds none.
type Scope struct {
	outer  *Scope
	values map[string][]Value
	spent  *atomic.Int64 // the work that expansions have taken, which scopes share with those on top of them
	// Lookup, if set, is asked for the names that the scope does not hold.
	Lookup Lookup
}

// Lookup finds the values of variables that are too many to list, such as every key of a document.
type Lookup func(name string) []Value

// NewScope returns an empty scope in which the work of all expansions together is bounded.
func NewScope() *Scope { return &Scope{spent: new(atomic.Int64)} }

// Inner returns a new scope on top of this one.
func (s *Scope) Inner() *Scope {
	if s == nil {
		return NewScope()
	}
	return &Scope{outer: s, spent: s.spent}
}

// The work of one file's expansions is bounded. A unit is one value that is made, or 32 bytes of it.
const (
	maxWork      = 1_000_000
	workOfLookup = 10
)

// ErrSpent is the reason why a file's later variables are unknown.
var ErrSpent = errors.New("its variables expand to too much; the rest of them were not read")

// IsSpent reports whether expansions have taken all the work that they may.
func (s *Scope) IsSpent() bool { return s != nil && s.spent != nil && s.spent.Load() > maxWork }

// Spend counts work, which a Lookup that searches does too.
func (s *Scope) Spend(work int) {
	if s != nil && s.spent != nil {
		s.spent.Add(int64(work))
	}
}

func workOf(values []Value) (work int) {
	for _, value := range values {
		work += 1 + len(value.When) + len(value.Text)/32
	}
	return work
}

// Set gives a variable its values, which may refer to other variables.
func (s *Scope) Set(name string, values ...Value) {
	if s.values == nil {
		s.values = map[string][]Value{}
	}
	s.values[name] = values
}

// SetText gives a variable one value.
func (s *Scope) SetText(name, text string) { s.Set(name, Value{Text: text}) }

// Add gives a variable the values that it has in one arm. What it had before holds in the other arms.
func (s *Scope) Add(name string, arm Choice, values ...Value) {
	before := s.Values(name)
	all := make([]Value, 0, len(before)+len(values))
	inGroup := func(c Choice) bool { return c.Group == arm.Group }
	for _, value := range before {
		if !slices.ContainsFunc(value.When, inGroup) {
			value.When = append(slices.Clip(value.When), Choice{Group: arm.Group})
		}
		if !slices.Contains(value.When, arm) {
			all = append(all, value)
		}
	}
	for _, value := range values {
		if len(value.When) != 1 || value.When[0] != arm {
			value.When = append(slices.DeleteFunc(slices.Clone(value.When), inGroup), arm)
		}
		all = append(all, value)
	}
	s.Set(name, all[:min(len(all), maxResults)]...)
}

// Values returns a variable's values as they were set.
func (s *Scope) Values(name string) []Value {
	values, _ := s.find(name)
	return values
}

// Has reports whether a variable is defined.
func (s *Scope) Has(name string) bool {
	_, owner := s.find(name)
	return owner != nil
}

func (s *Scope) find(name string) ([]Value, *Scope) {
	for ; s != nil; s = s.outer {
		if values, ok := s.values[name]; ok {
			return values, s
		}
		if s.Lookup == nil {
			continue
		}
		values := s.Lookup(name)
		if len(values) > 0 {
			return values, s
		}
	}
	return nil, nil
}

// Arms returns the names of the arms that lead to the value, which often name an environment.
func (v Value) Arms() string {
	var arms strings.Builder
	for _, choice := range v.When {
		arms.WriteString(choice.Arm + " ")
	}
	return arms.String()
}

// joined returns one value after another, unless they come from different arms of a group.
func joined(a, b Value) (Value, bool) {
	when, ok := together(a.When, b.When)
	if !ok {
		return Value{}, false
	}
	foreign := a.Foreign
	if len(foreign) < maxGrowth {
		foreign += b.Foreign
	}
	return Value{Text: a.Text + b.Text, When: when, Foreign: foreign}, true
}

func together(a, b []Choice) (both []Choice, ok bool) {
	if len(a) == 0 && len(b) == 1 {
		return slices.Clip(b), true
	}
	both = slices.Clip(a)
	for _, choice := range b {
		i := slices.IndexFunc(both, func(c Choice) bool { return c.Group == choice.Group })
		if i < 0 {
			both = append(both, choice)
		} else if both[i] != choice {
			return nil, false
		}
	}
	return both, true
}

// Branches is the group of all of a file's branches. Two separate `if`s often test the same thing, so values from
// different branches never combine.
const Branches = "branch"

// Drop takes away the values that a variable has in one arm.
func (s *Scope) Drop(name string, arm Choice) {
	s.Set(name, slices.DeleteFunc(s.values[name], func(v Value) bool { return slices.Contains(v.When, arm) })...)
}
