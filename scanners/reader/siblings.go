package reader

import (
	"path"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/tree"
)

var variableBlocks = table.Set("env environment variables substitutions vars")

// among returns the reader for values that stand beside these: it knows their variables, their environment and the
// endpoint of their buckets.
func (r Reader) among(entries []Entry) Reader {
	for _, entry := range entries {
		switch name := entry.Name; {
		case name == "environment" && entry.Get("name") != nil:
			r = r.In(entry.String("name"))
		case entry.Kind == tree.Scalar && (name == "environment" || name == "env" || name == "deployment"):
			r = r.In(entry.Text)
		case entry.Kind != tree.Scalar && variableBlocks.Has(name):
			r.Vars = r.Vars.Inner()
			r.Define(entry.Node, "")
			r = r.withEndpointIn(Entries(entry.Node))
		}
	}
	return r.withEndpointIn(entries)
}

// joinSplitImage reads Helm's {registry: host, repository: path}, whose path alone would pass for a Docker Hub name.
func joinSplitImage(r Reader, node *tree.Node, k *key) {
	if node.Kind != tree.Map || len(node.Children) > 40 {
		return
	}
	registry := node.Get("registry")
	if registry == nil || registry.Kind != tree.Scalar || r.isMarked(registry) {
		return
	}
	for name := range node.All("repository", "image", "repo") {
		if name.Kind != tree.Scalar || r.isMarked(name) || k.about(aboutLinks) || strings.Contains(name.Text, "://") {
			continue
		}
		if first, _, _ := strings.Cut(name.Text, "/"); registry.Text != "" && !strings.Contains(first, ".") {
			r.Take(tree.Leaf("", registry.Text+path.Join("/", node.String("project"), name.Text), registry.Line), Image, finding.Fetches)
			r.Mark(name, Ignored, 0)
			r.Mark(registry, Ignored, 0)
		}
	}
}

// joinArguments reads {command: [aws], args: [s3, cp, ...]} as one command.
func joinArguments(r Reader, node *tree.Node) {
	if node.Kind != tree.Map || len(node.Children) > 40 {
		return
	}
	arguments := node.Get("args")
	if arguments == nil || arguments.Kind != tree.List || r.isMarked(arguments) {
		return
	}
	var words []*tree.Node
	for program := range node.All("entrypoint", "command") {
		words = append(words, program)
		r.Mark(program, Ignored, 0)
	}
	if len(words) == 0 {
		return
	}
	r.Command(append(words, arguments.Children...))
	r.Mark(arguments, Ignored, 0)
}
