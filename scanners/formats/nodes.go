package formats

import (
	"slices"
	"strings"

	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
)

// These helpers build new nodes and leave the given ones as they are: YAML's aliases, and other jobs, share them.

func mapNode(key string, children ...*tree.Node) *tree.Node {
	isMissing := func(child *tree.Node) bool { return child == nil }
	return &tree.Node{Key: key, Kind: tree.Map, Children: slices.DeleteFunc(slices.Clone(children), isMissing)}
}

// withoutKeys returns a map less some of its keys.
func withoutKeys(node *tree.Node, keys ...string) *tree.Node {
	if node == nil {
		return nil
	}
	rest := *node
	rest.Remove(keys...)
	return &rest
}

// nestedAt returns the map in which the keys lead to a value.
func nestedAt(keys []string, value *tree.Node) *tree.Node {
	for _, key := range slices.Backward(keys) {
		value = mapNode("", value.Under(key))
	}
	return value
}

// overlaid lays one value over another. Maps are merged key by key, and anything else is replaced.
func overlaid(base, over *tree.Node) *tree.Node {
	if over == nil {
		return base
	}
	if base == nil || base.Kind != tree.Map || over.Kind != tree.Map {
		return over
	}
	below := make(map[string]*tree.Node, len(base.Children))
	for _, child := range base.Children {
		below[child.Key] = child
	}
	var upper []*tree.Node
	for _, child := range over.Children {
		upper = append(upper, overlaid(below[child.Key], child))
		delete(below, child.Key)
	}
	isReplaced := func(child *tree.Node) bool { return below[child.Key] == nil }
	result := *over
	result.Children = append(slices.DeleteFunc(slices.Clone(base.Children), isReplaced), upper...)
	return &result
}

// rewritten returns a copy of a tree, with a function applied to the copy of each node.
func rewritten(node *tree.Node, change func(*tree.Node)) *tree.Node {
	result := *node
	result.Children = make([]*tree.Node, len(node.Children))
	for i, child := range node.Children {
		result.Children[i] = rewritten(child, change)
	}
	change(&result)
	return &result
}

// copied is for a reader that changes nodes, as readValues does.
func copied(node *tree.Node) *tree.Node { return rewritten(node, func(*tree.Node) {}) }

// yamlWithin returns the document that a scalar holds as text, with the lines of the file around it. Any other node is
// that document already.
func yamlWithin(node *tree.Node) *tree.Node {
	if node == nil || node.Kind != tree.Scalar {
		return node
	}
	documents, _ := tree.YAML(node.Text) // a text that does not parse is left to the general rules
	if len(documents) == 0 {
		return nil
	}
	return rewritten(documents[0], func(inner *tree.Node) { inner.Line += node.Line - 1 })
}

// firstOf returns the first of some documents, or nil.
func firstOf(documents []*tree.Node) *tree.Node {
	if len(documents) == 0 {
		return nil
	}
	return documents[0]
}

// inFile returns a reader that goes on in another file, with the variables that it has.
func inFile(r reader.Reader, file string) reader.Reader {
	if file != r.Path {
		r.File = &reader.File{Repo: r.Repo, Out: r.Out, Path: file, Text: r.Text}
	}
	return r
}

// takeNow reads a node with this reader, where a mark would leave it to the reader of the next Walk.
func takeNow(r reader.Reader, node *tree.Node, as reader.Shape, role finding.Role) {
	r.Take(node, as, role)
	r.Mark(node, reader.Ignored, 0)
}

// takeAll is takeNow for the nodes that rules name.
func takeAll(r reader.Reader, node *tree.Node, rules ...rule) {
	for _, rule := range rules {
		for found := range node.All(strings.Fields(rule.At)...) {
			takeNow(r, found, rule.As, rule.Role)
		}
	}
}

// walkApart reads a node with this reader, and keeps the next Walk out of it.
func walkApart(r reader.Reader, node *tree.Node) {
	r.Walk(node)
	r.Mark(node, reader.Ignored, 0)
}

func asPublic(r reader.Reader) reader.Reader {
	return r.With(func(d *finding.Detail) { d.Public = true })
}

// asLetIn returns the reader for a place that only allows traffic to or from its targets.
func asLetIn(r reader.Reader) reader.Reader {
	return r.AtMost(finding.Uses).With(func(d *finding.Detail) { d.Party = finding.LetIn })
}

func saysFalse(text string) bool {
	return strings.EqualFold(text, "false") || strings.EqualFold(text, "no") || strings.EqualFold(text, "off")
}

// isAlwaysFalse reports whether a switch is off for every value that its variables can have.
func isAlwaysFalse(r reader.Reader, text string) bool {
	if strings.HasPrefix(text, "${{") && saysFalse(strings.Trim(text, "${ }")) {
		return true
	}
	value, isOne := r.Vars.One(text)
	return isOne && saysFalse(value)
}
