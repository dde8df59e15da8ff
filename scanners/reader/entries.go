package reader

import (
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
func Entries(node *tree.Node) []Entry {
	entries := make([]Entry, 0, len(node.Items()))
	for _, child := range node.Items() {
		entry := Entry{child.Key, child}
		if name, value := namedValue(child); value != nil {
			entry = Entry{name, value}
		} else if name, text, ok := strings.Cut(child.Text, "="); ok && node.Kind == tree.List && table.IsName(name) {
			entry = Entry{name, tree.Leaf(name, text, child.Line)}
		}
		entries = append(entries, entry)
	}
	return entries
}

func namedValue(node *tree.Node) (name string, value *tree.Node) {
	if node.Kind != tree.Map || len(node.Children) > 5 {
		return "", nil
	}
	for _, child := range node.Children {
		switch strings.ToLower(child.Key) {
		case "name", "key", "parameterkey":
			name = child.Text
		case "value", "parametervalue", "connectionstring":
			value = child
		}
	}
	if name == "" {
		return "", nil
	}
	return name, value
}

// Define gives the reader's scope the variables in a map or a list of them.
func (r Reader) Define(node *tree.Node, prefix string) {
	for _, entry := range Entries(node) {
		if value := entry.Get("value"); value != nil { // GitLab's {value: x, description: y}
			entry.Node = value
		}
		if entry.Kind == tree.Scalar && entry.Name != "" {
			r.Vars.SetText(prefix+entry.Name, entry.Text)
		}
	}
}
