package formats

import (
	"cmp"
	"path"
	"strings"
	"sync"

	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
)

// placedResource is a resource with the file that it stands in.
type placedResource struct {
	file string
	*tree.Node
}

// replacementSources returns the resources that a kustomization generates or names by file, read when first needed.
func replacementSources(repo *reader.Repo, file string, document *tree.Node) func() []placedResource {
	return sync.OnceValue(func() []placedResource {
		var sources []placedResource
		for generator := range document.All("configMapGenerator") {
			sources = append(sources, placedResource{file, generatedConfigMap(generator, generator.Get("literals"))})
			for name := range generator.All("envs") {
				settings := path.Join(path.Dir(file), name.Text)
				text, _ := repo.Read(settings) // a fault is reported where the file is read for itself
				parsed, _ := tree.INI(text)
				sources = append(sources, placedResource{settings, generatedConfigMap(generator, firstOf(parsed))})
			}
		}
		for name := range document.All("resources") {
			if len(sources) > maxPatches {
				break
			}
			named := path.Join(path.Dir(file), name.Text)
			for _, resource := range sharedYAML(repo, named) {
				sources = append(sources, placedResource{named, resource})
			}
		}
		return sources[:min(len(sources), maxPatches)]
	})
}

// replacementsIn returns the fields that a kustomization fills from other resources' fields.
func replacementsIn(repo *reader.Repo, file string, document *tree.Node, sources func() []placedResource) []resourcePatch {
	var patches []resourcePatch
	for entry := range document.All("replacements") {
		if entry.Get("path") != nil {
			entry = firstOf(sharedYAML(repo, path.Join(path.Dir(file), entry.String("path"))))
		}
		for replacement := range entry.All("") {
			if len(patches) < maxPatches {
				patches = append(patches, patchesOfReplacement(replacement, sourceOf(replacement.Get("source"), sources()))...)
			}
		}
	}
	return patches
}

func patchesOfReplacement(replacement *tree.Node, source placedResource) []resourcePatch {
	var patches []resourcePatch
	for destination := range replacement.All("targets") {
		p := resourcePatch{file: source.file, selector: destination.Get("select")}
		options := destination.Get("options")
		switch {
		case options.Get("delimiter") == nil: // with one, the source is only a part of the new value
			p.value = source.Node
		case options.String("delimiter") == ":" && options.String("index") == "1": // a tag or a port
			continue
		}
		for field := range destination.All("fieldPaths") {
			p.field = splitFieldPath(field.Text)
			if len(p.field) > 0 && len(patches) < maxPatches {
				patches = append(patches, p)
			}
		}
	}
	return patches
}

// sourceOf returns the field that a replacement copies, if it is among the resources and is copied whole.
func sourceOf(source *tree.Node, resources []placedResource) placedResource {
	field := splitFieldPath(cmp.Or(source.String("fieldPath"), "metadata.name"))
	for _, resource := range resources {
		value := firstOf(nodesAt(resource.Node, field))
		if value != nil && source.Get("options") == nil && (resourcePatch{selector: source}).selects(resource.Node) {
			return placedResource{resource.file, value}
		}
	}
	return placedResource{}
}

// splitFieldPath splits at the dots that are not in brackets, as in metadata.annotations.[acme.com/owner].
func splitFieldPath(text string) []string {
	var keys []string
	for text != "" && len(keys) < maxFieldDepth {
		var key string
		if inner, ok := strings.CutPrefix(text, "["); ok {
			key, text, _ = strings.Cut(inner, "]")
			text = strings.TrimPrefix(text, ".")
		} else {
			key, text, _ = strings.Cut(text, ".")
		}
		keys = append(keys, key)
	}
	return keys
}
