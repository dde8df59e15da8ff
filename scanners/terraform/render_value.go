package terraform

import (
	"math/big"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/target"
	"trustmap/scanners/tree"
)

// known renders as much as is known of a value.
func (r renderer) known(value cty.Value, line int, party finding.Party) *tree.Node {
	value, marks := r.unmarked(value)
	party = max(party, partyOf(marks))
	if value.IsNull() {
		return nil
	}
	if !isCollection(value) {
		node := tree.Leaf("", scalarText(value), line)
		if hasLines(node.Text) {
			node = document(node.Text, line)
		}
		for scalar := range node.Scalars() {
			r.view.setParty(scalar, party)
		}
		return node
	}
	node := &tree.Node{Kind: tree.List, Line: line}
	if hasKeys(value) {
		node.Kind = tree.Map
	}
	for key, element := range value.Elements() {
		name := ""
		if hasKeys(value) {
			name = key.AsString()
		}
		add(node, name, r.known(element, line, party))
	}
	return node
}

// unmarked is Unmark, but leaves out a text that has a blank in it, and a whole file, which is read for itself.
func (r renderer) unmarked(value cty.Value) (cty.Value, cty.ValueMarks) {
	if value.Type() == cty.String && (value.HasMark(blank{}) || r.loaded[textOf(value)]) {
		return cty.DynamicVal, nil
	}
	return value.Unmark()
}

func hasLines(text string) bool { return strings.Contains(strings.TrimSpace(text), "\n") }

// document returns a text that was written somewhere else, with all of it on the line that refers to it.
func document(text string, line int) *tree.Node {
	node := &tree.Node{Kind: tree.List}
	if !reader.IsDashboard(text) {
		node.Children = partsOf(text)
	}
	var place func(*tree.Node)
	place = func(part *tree.Node) {
		part.Line = line
		for _, child := range part.Children {
			place(child)
		}
	}
	place(node)
	return node
}

func partsOf(text string) []*tree.Node {
	if documents, err := tree.YAML(text); err == nil && len(documents) > 0 {
		return documents
	}
	var lines []*tree.Node
	for line := range strings.Lines(text) {
		if !strings.HasPrefix(strings.TrimSpace(line), "#") {
			lines = append(lines, tree.Leaf("", strings.TrimSpace(line), 0))
		}
	}
	return lines
}

// scalarText returns an unmarked value as a template would have it.
func scalarText(value cty.Value) string {
	switch {
	case !value.IsKnown() || value.IsNull():
	case value.Type() == cty.String:
		return value.AsString()
	case value.Type() == cty.Number:
		return numberText(value.AsBigFloat())
	case value.Type() == cty.Bool:
		return strconv.FormatBool(value.True())
	}
	return target.Unknown
}

// numberText spares whole numbers the search for the shortest decimal, which is slow at HCL's precision.
func numberText(number *big.Float) string {
	whole, accuracy := number.Int64()
	if number.IsInt() && accuracy == big.Exact {
		return strconv.FormatInt(whole, 10)
	}
	return number.Text('f', -1)
}
