package formats

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
)

// maxPatches bounds the changes of one kustomization.
const maxPatches = 500

// resourcePatch is one change that Kustomize makes to the resources that it selects. It has one of three forms.
type resourcePatch struct {
	file     string     // where its values stand
	selector *tree.Node // kind, name and labelSelector; without one it is for every resource

	partial   *tree.Node // a part of a resource, to be merged into it
	isOwnFile bool       // and so is read in its own right

	field   []string   // the keys that lead to one field,
	value   *tree.Node // and its new value, if that is known
	inserts bool       // at an index of a list

	image string // the name of an image that gets another
}

// patchesIn returns the changes that a kustomization states, but for its replacements.
func patchesIn(repo *reader.Repo, file string, document *tree.Node) []resourcePatch {
	var patches []resourcePatch
	for entry := range document.All("patches", "patchesStrategicMerge", "patchesJson6902") {
		if len(patches) < maxPatches {
			patches = append(patches, patchesOfEntry(repo, file, entry)...)
		}
	}
	for generator := range document.All("configMapGenerator") {
		configMap := generatedConfigMap(generator, generator.Get("literals"))
		patches = append(patches, resourcePatch{file: file, selector: selectorOf(configMap), partial: configMap})
	}
	for image := range document.All("images") {
		if image.Get("newName") != nil {
			patches = append(patches, resourcePatch{file: file, image: image.String("name")})
		}
	}
	if document.Get("namespace") != nil {
		patches = append(patches, resourcePatch{file: file, field: []string{"metadata", "namespace"}})
	}
	return patches
}

// patchesOfEntry reads a patch that stands in the entry, or in the file that the entry names.
func patchesOfEntry(repo *reader.Repo, file string, entry *tree.Node) []resourcePatch {
	bodies := []*tree.Node{yamlWithin(cmp.Or(entry.Get("patch"), entry))}
	named := path.Join(path.Dir(file), cmp.Or(entry.String("path"), entry.Text))
	isOwnFile := repo.Has(named)
	if isOwnFile {
		file, bodies = named, sharedYAML(repo, named)
	}
	var patches []resourcePatch
	for _, body := range bodies {
		switch {
		case body.Get("kind") != nil:
			selector := cmp.Or(entry.Get("target"), selectorOf(body))
			patches = append(patches, resourcePatch{file: file, selector: selector, partial: body, isOwnFile: isOwnFile})
		case entry.Get("target") != nil:
			patches = append(patches, jsonPatches(file, entry.Get("target"), body)...)
		}
	}
	return patches
}

// jsonPatches reads the operations of RFC 6902.
func jsonPatches(file string, selector, operations *tree.Node) []resourcePatch {
	var patches []resourcePatch
	for operation := range operations.All("") {
		verb := cmp.Or(operation.String("op"), "replace") // Skaffold may leave it out
		field := strings.Split(strings.TrimPrefix(operation.String("path"), "/"), "/")
		if !table.MatchAny("add replace remove", verb) || field[0] == "" || len(field) > maxFieldDepth {
			continue
		}
		for i, key := range field {
			field[i] = strings.ReplaceAll(strings.ReplaceAll(key, "~1", "/"), "~0", "~")
		}
		_, isIndex := listIndex(field[len(field)-1])
		patches = append(patches, resourcePatch{
			file: file, selector: selector, field: field, value: operation.Get("value"), inserts: verb == "add" && isIndex,
		})
	}
	return patches
}

const maxFieldDepth = 30

func selectorOf(resource *tree.Node) *tree.Node {
	return mapNode("", resource.Get("kind"), resource.Get("metadata", "name"))
}

func generatedConfigMap(generator, settings *tree.Node) *tree.Node {
	data := mapNode("data")
	for _, entry := range reader.Entries(settings) {
		data.Children = append(data.Children, tree.Leaf(entry.Name, strings.Trim(entry.Text, `"'`), entry.Line))
	}
	return mapNode("", tree.Leaf("kind", "ConfigMap", 0), mapNode("metadata", generator.Get("name")), data)
}

// asResource returns what the patch puts in place as a resource of its own, or nil.
func (p resourcePatch) asResource() *tree.Node {
	body := p.partial
	if p.value != nil {
		body = valueAt(p.field, p.value)
	}
	if body == nil || p.isOwnFile {
		return nil
	}
	identity := mapNode("", p.selector.Get("kind"), mapNode("metadata", p.selector.Get("name")))
	group := p.selector.String("group")
	if group != "" {
		identity.Children = append(identity.Children, tree.Leaf("apiVersion", group+"/"+p.selector.String("version"), 0))
	}
	return overlaid(body, identity)
}

// selects reads a name as a pattern with .* alone. A selector that it cannot evaluate selects nothing.
func (p resourcePatch) selects(resource *tree.Node) bool {
	kind := p.selector.String("kind")
	if kind != "" && kind != resource.String("kind") {
		return false
	}
	metadata := resource.Get("metadata")
	name := strings.ReplaceAll(p.selector.String("name"), ".*", "*")
	if name != "" && !table.Match(name, metadata.String("name")) {
		return false
	}
	return hasSelected(metadata.Get("labels"), p.selector.String("labelSelector")) &&
		hasSelected(metadata.Get("annotations"), p.selector.String("annotationSelector"))
}

func hasSelected(labels *tree.Node, selector string) bool {
	key, value, _ := strings.Cut(selector, "=")
	return selector == "" || value != "" && labels.String(key) == value
}

// addReplaced adds the scalars of a resource that the patch replaces or removes.
func (p resourcePatch) addReplaced(resource *tree.Node, replaced nodeSet) {
	switch {
	case p.partial.String("$patch") == "delete":
		replaced.addScalars(resource)
	case p.partial != nil:
		addMergedOver(resource, withoutKeys(p.partial, "apiVersion", "kind", "metadata"), replaced)
		addMergedOver(resource.Get("metadata", "annotations"), p.partial.Get("metadata", "annotations"), replaced)
	case p.image != "":
		for image := range resource.Get("spec").All("**/image") {
			if image.Text == p.image || table.MatchAny(p.image+":* "+p.image+"@*", image.Text) {
				replaced[image] = true
			}
		}
	case !p.inserts:
		for _, node := range nodesAt(resource, p.field) {
			replaced.addScalars(node)
		}
	}
}

// mergedByName are the lists whose items a strategic merge matches by name. It replaces any other list whole.
var mergedByName = table.Set("containers initContainers env volumes imagePullSecrets")

func addMergedOver(base, over *tree.Node, replaced nodeSet) {
	switch {
	case base == nil || over == nil:
	case base.Kind == tree.Map && over.Kind == tree.Map && over.Get("$patch") == nil:
		for _, field := range upTo(maxPatches, over.Children) {
			if field.Key != "name" || base.String("name") != field.Text {
				addMergedOver(base.Get(field.Key), field, replaced)
			}
		}
	case over.Kind == tree.List && mergedByName.Has(base.Key):
		for _, item := range upTo(maxPatches, over.Children) {
			addMergedOver(firstOf(nodesAt(base, []string{"name=" + item.String("name")})), item, replaced)
		}
	default:
		replaced.addScalars(base)
	}
}

// nodesAt follows the keys of a field. In a list, a key is an index, * or key=value.
func nodesAt(node *tree.Node, field []string) []*tree.Node {
	if node == nil {
		return nil
	}
	if len(field) == 0 {
		return []*tree.Node{node}
	}
	if node.Kind != tree.List {
		return nodesAt(node.Get(field[0]), field[1:])
	}
	var found []*tree.Node
	for i, item := range node.Children {
		if field[0] == "*" || field[0] == strconv.Itoa(i) || strings.Contains(field[0], "=") && hasSelected(item, field[0]) {
			found = append(found, nodesAt(item, field[1:])...)
		}
	}
	return found
}

// valueAt is the reverse of nodesAt: the smallest tree in which a field has a value.
func valueAt(field []string, value *tree.Node) *tree.Node {
	for _, key := range slices.Backward(field) {
		index, isIndex := listIndex(key)
		name, text, isMatch := strings.Cut(key, "=")
		if isMatch {
			value = overlaid(mapNode("", tree.Leaf(name, text, value.Line)), value)
		}
		if !isIndex && !isMatch {
			value = mapNode("", value.Under(key))
			continue
		}
		before := slices.Repeat([]*tree.Node{{}}, index)
		value = &tree.Node{Kind: tree.List, Children: append(before, value.Under(""))}
	}
	return value
}

// listIndex takes the end of a list, and any of its items, for its start.
func listIndex(key string) (int, bool) {
	if index, err := strconv.ParseUint(key, 10, 8); err == nil {
		return int(index), true
	}
	return 0, key == "-" || key == "*"
}
