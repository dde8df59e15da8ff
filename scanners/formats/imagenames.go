package formats

import (
	"slices"
	"strconv"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
)

// Tools often give an image's registry in one place and the rest of its name in another. Alone, that rest would pass
// for a name on Docker Hub, where it may be a stranger's.

// namesRegistry reports whether an image's name starts with a host.
func namesRegistry(image string) bool {
	first, _, hasPath := strings.Cut(image, "/")
	return hasPath && strings.ContainsAny(first, ".:")
}

// imageIn returns the whole name of an image that a tool takes as a registry and a name. The registry may be missing,
// or stand in the name already.
func imageIn(r reader.Reader, registry, name *tree.Node) *tree.Node {
	text, _ := r.Vars.One(name.String())
	if name == nil || registry.String() == "" || namesRegistry(text) {
		return name
	}
	r.Mark(name, reader.Ignored, 0)
	r.Mark(registry, reader.Ignored, 0)
	host := strings.TrimPrefix(strings.TrimSuffix(registry.Text, "/"), "https://")
	return tree.Leaf(name.Key, host+"/"+name.Text, name.Line)
}

// ignoreImagePaths passes over the variables that are used as in $REGISTRY/$IMAGE. They are read where they are used.
func ignoreImagePaths(r reader.Reader, variables *tree.Node) {
	for _, variable := range upTo(maxVariables, variables.Items()) {
		name := variable.Key + variable.String("name")
		for value := range variable.All("", "value") {
			if isImagePath(r, name, value.Text) {
				r.Mark(value, reader.Ignored, 0)
			}
		}
	}
}

func isImagePath(r reader.Reader, variable, text string) bool {
	value, _ := r.Vars.One(text)
	return strings.Contains(value, "/") && !namesRegistry(value) && variablesAfterSlash(r).Has(variable)
}

// variablesAfterSlash returns those that a file refers to right after a slash, in any tool's syntax and without the
// context that a CI system puts before a name.
func variablesAfterSlash(r reader.Reader) table.Words {
	return reader.Once(r.Repo, "after a slash "+r.Path+strconv.Itoa(len(r.Text)), func() table.Words {
		names := table.Words{}
		for _, rest := range strings.Split(r.Text, "/$")[1:] {
			reference := table.Before(strings.TrimLeft(rest, "${( "), " })/:,\"'\n")
			names[strings.Clone(reference[strings.LastIndexByte(reference, '.')+1:])] = ""
		}
		return names
	})
}

// dropOwnerOnDockerHub takes back the guess that a CI system's owner/name, under a key such as IMAGE, is an image
// on Docker Hub. A step that pushes or runs such an image still says so.
func dropOwnerOnDockerHub(r reader.Reader) {
	_, owner, _ := strings.Cut(r.Repo.Remote.Org.Name, "/")
	if strings.Contains(r.Text, "docker.io") {
		return
	}
	r.Out.Findings = slices.DeleteFunc(r.Out.Findings, func(f finding.Finding) bool {
		return f.Basis.IsGuess() && f.Name == "docker.io/"+owner
	})
}
