package formats

import (
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
)

const kustomizationNames = "kustomization.yaml kustomization.yml kustomization"

var kustomize = []rule{
	fetches("images/newName", reader.Image),
	fetches("resources bases components helmCharts/repo", reader.Anything),
	ignores("images/name patches patchesStrategicMerge patchesJson6902 replacements configMapGenerator helmCharts/valuesInline"),
}

func readKustomization(r reader.Reader) error {
	return each(r, sharedParser(r), func(file *tree.Node) {
		if strings.Contains(file.String("apiVersion"), "fluxcd.io") {
			readKubernetes(r, file)
			return
		}
		deploysToNamespace(r, file.Get("namespace"))
		readPatches(r, patchesWithComponents(r.Repo, r.Path, file), path.Dir(r.Path))
		for values := range file.All("helmCharts/valuesInline") {
			readValues(r, copied(values))
		}
		r.Walk(file, kustomize...)
	})
}

// readPatches reads what patches put into resources, as the overlays of a folder leave it.
func readPatches(r reader.Reader, patches []resourcePatch, dir string) {
	var count rereading
	for _, p := range patches {
		resource := p.asResource()
		if resource != nil && count.allows(r, resource) {
			readUnderOverlays(inFile(r, p.file), resource, dir)
		}
	}
}

// kustomization is a file that takes in resources and changes them.
type kustomization struct {
	file    string
	patches func() []resourcePatch
}

// kustomizationsByPart returns, for each file or folder, the kustomizations that take it in.
func kustomizationsByPart(repo *reader.Repo) map[string][]*kustomization {
	isInUse := func(file string) bool { return isKustomization(file) && repo.Purpose(file) == finding.Configuration }
	return indexOf(repo, "kustomizations", isInUse, func(files []string) map[string][]*kustomization {
		users := map[string][]*kustomization{}
		for _, file := range files {
			document := firstOf(sharedYAML(repo, file))
			patches := func() []resourcePatch { return patchesWithComponents(repo, file, document) }
			k := &kustomization{file, sync.OnceValue(patches)}
			for part := range document.All("resources", "bases", "components") {
				name := path.Join(path.Dir(file), part.Text)
				users[name] = append(users[name], k)
			}
			// A patch's file is changed by the overlays above its kustomization, and not by itself.
			for part := range document.All("patches/path", "patchesStrategicMerge") {
				name := path.Join(path.Dir(file), part.Text)
				users[name] = append(users[name], &kustomization{file, func() []resourcePatch { return nil }})
			}
		}
		return users
	})
}

func isKustomization(file string) bool {
	return strings.Contains(file, "ustomization") && table.MatchAny(kustomizationNames, reader.Base(file))
}

// patchesWithComponents adds those of a kustomization's components, which change the same resources as its own.
func patchesWithComponents(repo *reader.Repo, file string, document *tree.Node) []resourcePatch {
	patches := patchesIn(repo, file, document)
	sources := replacementSources(repo, file, document)
	patches = append(patches, replacementsIn(repo, file, document, sources)...)
	for component := range document.All("components") {
		for _, other := range repo.In(path.Join(path.Dir(file), component.Text)) {
			if isKustomization(other) && len(patches) < maxPatches {
				included := firstOf(sharedYAML(repo, other))
				patches = slices.Concat(patches, patchesIn(repo, other, included), replacementsIn(repo, other, included, sources))
			}
		}
	}
	return patches[:min(len(patches), maxPatches)]
}

// readUnderOverlays reads a resource of a file or a folder, less the values that every overlay replaces.
func readUnderOverlays(r reader.Reader, resource *tree.Node, part string) {
	users := kustomizationsByPart(r.Repo)
	if users[part] == nil {
		readResource(r, resource)
		return
	}
	search := overlaySearch{r: r, users: users, resource: resource, replaced: map[*kustomization]nodeSet{}}
	replaced := search.replacedByAll(part)
	if len(replaced) == 0 {
		readResource(r, resource)
		return
	}
	readResource(r, withoutValues(resource, replaced))
	if !search.reachesProduction { // then the base may be what runs there
		readResource(r.AtMost(finding.Uses), resource)
	}
}

type nodeSet map[*tree.Node]bool

func (set nodeSet) addScalars(node *tree.Node) {
	for scalar := range node.Scalars() {
		set[scalar] = true
	}
}

// withoutValues returns a copy of a tree in which some scalars are empty.
func withoutValues(node *tree.Node, scalars nodeSet) *tree.Node {
	result := tree.Node{Key: node.Key, Kind: node.Kind, Line: node.Line}
	if !scalars[node] {
		result.Text = node.Text
	}
	for _, child := range node.Children {
		result.Children = append(result.Children, withoutValues(child, scalars))
	}
	return &result
}

// maxTries bounds the kustomizations and patches that are tried on one resource. Past it, a value counts as replaced if
// those so far have all replaced it.
const maxTries = 1000

// overlaySearch follows one resource up through the kustomizations that take it in.
type overlaySearch struct {
	r                 reader.Reader
	users             map[string][]*kustomization
	resource          *tree.Node
	replaced          map[*kustomization]nodeSet
	tries             int
	reachesProduction bool // some outermost overlay is for production, or does not say
}

// replacedByAll returns the values that no kustomization which takes in a part leaves in place.
func (s *overlaySearch) replacedByAll(part string) nodeSet {
	var common nodeSet
	for i, k := range s.users[part] {
		own := s.replacedBy(k)
		if i == 0 {
			common = maps.Clone(own)
		}
		maps.DeleteFunc(common, func(node *tree.Node, _ bool) bool { return !own[node] })
		if len(common) == 0 || s.tries > maxTries {
			break
		}
	}
	return common
}

func (s *overlaySearch) replacedBy(k *kustomization) nodeSet {
	if s.replaced[k] != nil || s.tries > maxTries {
		return s.replaced[k]
	}
	s.tries += 1 + len(k.patches())
	replaced := nodeSet{}
	s.replaced[k] = replaced
	for _, p := range k.patches() {
		if p.selects(s.resource) {
			p.addReplaced(s.resource, replaced)
		}
	}
	if len(replaced) > 0 {
		s.r.Out.Inputs = append(s.r.Out.Inputs, k.file)
	}
	dir := path.Dir(k.file)
	if s.users[dir] == nil {
		env := finding.EnvironmentIn(dir)
		s.reachesProduction = s.reachesProduction || env == "" || env == finding.Production
	}
	maps.Copy(replaced, s.replacedByAll(dir))
	return replaced
}
