// Package stack holds what the evaluators of the clouds' own templates share. Each of them works a template out for
// one deployment, and gives plain trees with no function left in them.
//
// A value is a *tree.Node, and nil is null. Values are shared and never changed. What cannot be known is
// target.Unknown, alone or as a part of a text. A value with no line takes that of the place where it is used.
package stack

import (
	"strconv"
	"strings"

	"trustmap/scanners/target"
	"trustmap/scanners/tree"
	"trustmap/scanners/vars"
)

// Unknown returns a value of which nothing is known, not even whether it is a text.
func Unknown() *tree.Node { return Text(target.Unknown) }

// IsUnknown reports whether nothing is known of a value.
func IsUnknown(value *tree.Node) bool { return value != nil && value.Text == target.Unknown }

// Text returns a text. Numbers and truth values are texts too.
func Text(text string) *tree.Node { return &tree.Node{Text: text} }

// TextOf returns the text that a value gives inside another.
func TextOf(value *tree.Node) string {
	if value == nil || value.Kind != tree.Scalar {
		return target.Unknown
	}
	return value.Text
}

// IsExact reports whether a value is a text with no unknown part, and no blank that another tool fills in.
func IsExact(value *tree.Node) bool {
	_, hasBlank := vars.Next(TextOf(value), 0)
	return !hasBlank && !strings.Contains(TextOf(value), target.Unknown)
}

// Bool returns true or false.
func Bool(value bool) *tree.Node { return Text(strconv.FormatBool(value)) }

// IsTrue reports whether a value is known to be true.
func IsTrue(value *tree.Node) bool { return strings.EqualFold(TextOf(value), "true") }

// IsFalse reports whether a value is known to be false.
func IsFalse(value *tree.Node) bool { return strings.EqualFold(TextOf(value), "false") }

// Not negates a truth value.
func Not(value *tree.Node) *tree.Node {
	if !IsTrue(value) && !IsFalse(value) {
		return Unknown()
	}
	return Bool(IsFalse(value))
}

// And is false if one of the values is, whatever is known of the others.
func And(values []*tree.Node) *tree.Node {
	result := Bool(true)
	for _, value := range values {
		if IsFalse(value) {
			return value
		}
		if !IsTrue(value) {
			result = Unknown()
		}
	}
	return result
}

// Or is true if one of the values is.
func Or(values []*tree.Node) *tree.Node {
	negated := make([]*tree.Node, len(values))
	for i, value := range values {
		negated[i] = Not(value)
	}
	return Not(And(negated))
}

// Equal compares two texts, or a value with null.
func Equal(a, b *tree.Node) *tree.Node {
	switch {
	case IsExact(a) && IsExact(b):
		if a.Text != b.Text && strings.EqualFold(a.Text, b.Text) {
			return Unknown() // YAML's True is true, and a text is not
		}
		return Bool(a.Text == b.Text)
	case IsUnknown(a) || IsUnknown(b):
		return Unknown()
	case a == nil || b == nil:
		return Bool(a == b)
	}
	return Unknown()
}

// Int returns a value as a whole number, if it is one.
func Int(value *tree.Node) (int, bool) {
	number, err := strconv.ParseInt(TextOf(value), 10, 32)
	return int(number), err == nil
}

// Number returns a whole number.
func Number(number int) *tree.Node { return Text(strconv.Itoa(number)) }

// List returns a list of values, none of which may be null.
func List(items []*tree.Node) *tree.Node { return &tree.Node{Kind: tree.List, Children: items} }

// IsList reports whether a value is a list.
func IsList(value *tree.Node) bool { return value != nil && value.Kind == tree.List }

// Map returns a map of values that have their keys.
func Map(members ...*tree.Node) *tree.Node { return &tree.Node{Kind: tree.Map, Children: members} }

// IsMap reports whether a value is a map.
func IsMap(value *tree.Node) bool { return value != nil && value.Kind == tree.Map }

// Placed returns a value under a key, and on the line where it is used.
func Placed(value *tree.Node, key string, line int) *tree.Node {
	placed := value.Under(key)
	placed.Line = line
	return placed
}

// Item returns a list's item. An unknown item before it may stand for any number of items.
func Item(list *tree.Node, index int) *tree.Node {
	if !IsList(list) || index < 0 || index >= len(list.Children) {
		return Unknown()
	}
	for _, earlier := range list.Children[:index] {
		if earlier.Key == Several {
			return Unknown()
		}
	}
	return list.Children[index]
}

// Several is the key of an unknown value that stands for any number of a list's items, or of a map's members.
const Several = target.Unknown

// IsOpen reports whether a list or a map may hold more than is known of it.
func IsOpen(value *tree.Node) bool { return value.Get(Several) != nil }

// Split cuts a text into a list. An unknown part may hold the separator, so nothing after it has a known place.
func Split(value, separator *tree.Node) *tree.Node {
	if !IsExact(separator) || separator.Text == "" {
		return Unknown()
	}
	var items []*tree.Node
	for part := range strings.SplitSeq(TextOf(value), separator.Text) {
		if !IsExact(Text(part)) {
			return List(append(items, Unknown().Under(Several)))
		}
		items = append(items, Text(part))
	}
	return List(items)
}
