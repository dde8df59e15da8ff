package reader

import (
	"path"
	"slices"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader/keys"
	"trustmap/scanners/tree"
)

// maxSiblings is the size of the largest map that is taken for one thing, such as an image or a container.
const maxSiblings = 40

// among returns the reader for values that stand beside these: it knows their variables, their environment, the
// endpoint of their buckets, and whether they are switched off.
func (r Reader) among(entries []Entry) Reader {
	for _, entry := range entries {
		if entry.Kind == tree.Scalar {
			r.switchedOff = r.switchedOff || switchesOff(entry)
		}
		switch entry.Name {
		case "environment", "env", "deployment", "variables", "substitutions", "vars":
			r = r.inBlock(entry)
		}
	}
	return r.withEndpointIn(entries)
}

func switchesOff(entry Entry) bool {
	switch entry.Name {
	case "enabled", "enable", "Enabled", "Enable", "traefik.enable":
		return table.MatchAny("false no off 0", strings.ToLower(entry.Text))
	case "disabled", "disable", "Disabled":
		return table.MatchAny("true yes 1", strings.ToLower(entry.Text))
	}
	return false
}

// inBlock takes an entry that names an environment or sets variables.
func (r Reader) inBlock(entry Entry) Reader {
	switch {
	case entry.Kind == tree.Scalar:
		return r.In(entry.Text)
	case entry.Name == "environment" && entry.Get("name") != nil:
		return r.In(entry.String("name"))
	case entry.Name == "deployment":
		return r
	}
	r.Vars = r.Vars.Inner()
	r.Define(entry.Node, "")
	return r.withEndpointIn(Entries(entry.Node))
}

// joinSplitImage reads Helm's {registry: host, repository: path}, whose path alone would pass for a Docker Hub name.
func (r *Reader) joinSplitImage(node *tree.Node, k *keys.Key) {
	registry := node.Get("registry")
	if registry == nil || registry.Text == "" || r.isMarked(registry) || k.About(keys.Links) {
		return
	}
	for name := range node.All("repository", "image", "repo") {
		namesHost := strings.ContainsAny(table.Before(name.Text, "/"), ".:") && strings.Contains(name.Text, "/")
		if name.Kind != tree.Scalar || r.isMarked(name) || namesHost {
			continue
		}
		image := registry.Text + path.Join("/", node.String("project"), name.Text)
		r.atBest(finding.ByKey).Take(tree.Leaf("", image, registry.Line), Image, finding.Fetches)
		r.Mark(name, Ignored, 0)
		r.Mark(registry, Ignored, 0)
	}
}

// joinArguments reads {command: [aws], args: [s3, cp, ...]} as one command.
func (r *Reader) joinArguments(node *tree.Node) {
	arguments := node.Get("args")
	if arguments == nil || arguments.Kind != tree.List || r.isMarked(arguments) {
		return
	}
	program := slices.Collect(node.All("entrypoint", "command"))
	if len(program) == 0 {
		return
	}
	for _, word := range program {
		r.Mark(word, Ignored, 0)
	}
	r.Mark(arguments, Ignored, 0)
	r.Command(append(program, arguments.Children...))
}
