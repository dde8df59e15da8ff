package terraform

import (
	"iter"

	"github.com/zclconf/go-cty/cty"

	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
)

// HCL carries a value's marks into everything that is made of it. trustmap marks a value with its finding.Party, and
// with the two marks below.

// notUnderstood marks a value that is unknown because of a function, and not because it differs from run to run.
type notUnderstood struct{}

// blank marks an empty default. It is there to be filled in, and would leave only the remainder of a name.
type blank struct{}

func markBlank(value cty.Value) cty.Value {
	if value.RawEquals(cty.StringVal("")) {
		return value.Mark(blank{})
	}
	return value
}

func partyOf(marks cty.ValueMarks) finding.Party {
	party := finding.NoParty
	for mark := range marks {
		if marked, ok := mark.(finding.Party); ok {
			party = max(party, marked)
		}
	}
	return party
}

// otherPartyIn returns OtherParty for a name that speaks of a partner, a customer or a vendor. That a name speaks of
// letting in says nothing of where else its value goes: allowed_account_ids is the account that a provider works in.
func otherPartyIn(name string) finding.Party {
	if reader.PartyOf(name) == finding.OtherParty {
		return finding.OtherParty
	}
	return finding.NoParty
}

// markParties marks a named value, or the parts of it under a key, where the name speaks of someone else.
func markParties(name string, value cty.Value) cty.Value {
	if isOthers(name, value) {
		return value.Mark(finding.OtherParty)
	}
	if !hasOthersKey(value) {
		return value
	}
	marked, _ := cty.Transform(value, func(path cty.Path, part cty.Value) (cty.Value, error) { // it returns no error
		if isOthers(lastKey(path), part) {
			return part.Mark(finding.OtherParty), nil
		}
		return part, nil
	})
	return marked
}

// isOthers leaves out switches: that enable_partner_feed picks a name does not make the name a partner's.
func isOthers(name string, value cty.Value) bool {
	return value.Type() != cty.Bool && otherPartyIn(name) == finding.OtherParty
}

func hasOthersKey(value cty.Value) bool {
	value, _ = value.Unmark()
	if !isCollection(value) {
		return false
	}
	for key, element := range unordered(value) {
		if key != "" && isOthers(key, element) || hasOthersKey(element) {
			return true
		}
	}
	return false
}

func lastKey(path cty.Path) string {
	if len(path) == 0 {
		return ""
	}
	switch step := path[len(path)-1].(type) {
	case cty.GetAttrStep:
		return step.Name
	case cty.IndexStep:
		return textOf(step.Key)
	}
	return ""
}

// isCollection reports whether an unmarked value has elements to go through.
func isCollection(value cty.Value) bool {
	return value.IsKnown() && !value.IsNull() && value.CanIterateElements()
}

// unordered yields a collection's elements, each with its key or else "". It spares an object the sorting of its keys.
func unordered(collection cty.Value) iter.Seq2[string, cty.Value] {
	return func(yield func(string, cty.Value) bool) {
		if collection.Type().IsObjectType() {
			for name := range collection.Type().AttributeTypes() {
				if !yield(name, collection.GetAttr(name)) {
					return
				}
			}
			return
		}
		for elements := collection.ElementIterator(); elements.Next(); {
			key, element := elements.Element()
			if !hasKeys(collection) {
				key = cty.DynamicVal
			}
			if !yield(textOf(key), element) {
				return
			}
		}
	}
}

func hasKeys(value cty.Value) bool { return value.Type().IsMapType() || value.Type().IsObjectType() }

// textOf returns a known string, or else "".
func textOf(value cty.Value) string {
	value, _ = value.Unmark()
	if !value.IsKnown() || value.IsNull() || value.Type() != cty.String {
		return ""
	}
	return value.AsString()
}
