package reader

import (
	"cmp"
	"slices"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/tree"
)

// Entry is a value with its name.
type Entry struct {
	Name string
	*tree.Node
}

// Entries returns a map's children, or a list's items with the names that lists give to variables: NAME=value, or
// {name: NAME, value: ...}.
func Entries(node *tree.Node) []Entry { return appendEntries(nil, node) }

func appendEntries(entries []Entry, node *tree.Node) []Entry {
	entries = slices.Grow(entries, len(node.Items()))
	for _, child := range node.Items() {
		entries = append(entries, entryOf(child, node.Kind))
	}
	return entries
}

func entryOf(child *tree.Node, parent tree.Kind) Entry {
	if entry, ok := namedValue(child); ok {
		return entry
	}
	if parent == tree.List {
		name, text, found := strings.Cut(child.Text, "=")
		if found && table.IsName(name) {
			return Entry{name, tree.Leaf(name, text, child.Line)}
		}
	}
	return Entry{child.Key, child}
}

// maxNamedValue is the size of the largest map that is taken for a name with its value.
const maxNamedValue = 5

func namedValue(node *tree.Node) (entry Entry, ok bool) {
	if node.Kind != tree.Map || len(node.Children) > maxNamedValue {
		return entry, false
	}
	for _, child := range node.Children {
		switch child.Key {
		case "name", "Name", "key", "Key", "ParameterKey":
			entry.Name = child.Text
		case "value", "Value", "ParameterValue", "connectionString":
			entry.Node = either(entry.Node, child)
		}
	}
	return entry, entry.Name != "" && entry.Node != nil
}

// either keeps both values where the branches of a template have each given one.
func either(earlier, value *tree.Node) *tree.Node {
	if earlier == nil || earlier.Key != value.Key {
		return value
	}
	return &tree.Node{Key: value.Key, Kind: tree.List, Line: earlier.Line, Children: []*tree.Node{earlier.Under(""), value.Under("")}}
}

// Define gives the reader's scope the variables in a map or a list of them.
func (r Reader) Define(node *tree.Node, prefix string) {
	for _, entry := range Entries(node) {
		entry.Node = cmp.Or(entry.Get("value"), entry.Node) // GitLab's {value: x, description: y}
		if entry.Kind == tree.Scalar && entry.Name != "" {
			r.Vars.SetText(prefix+entry.Name, entry.Text)
		}
	}
}
