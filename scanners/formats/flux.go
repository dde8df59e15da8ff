package formats

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"trustmap/internal/table"
	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
	"trustmap/scanners/vars"
)

// readHelmRelease reads Flux's releases, and those of k3s.
func readHelmRelease(r reader.Reader, spec *tree.Node) {
	values := yamlWithin(cmp.Or(spec.Get("values"), spec.Get("valuesContent")))
	readValues(r, overlaid(values, valuesSetBy(spec.Get("set"))))
	deploysToNamespace(r, spec.Get("targetNamespace"))
	if values != nil {
		r.Apply(spec, ignores("values valuesContent set"))
	}
}

func readFluxKustomization(r reader.Reader, spec *tree.Node) {
	r = r.In(spec.String("path"))
	r.Vars = r.Vars.Inner()
	r.Define(spec.Get("postBuild", "substitute"), "")
	readPatches(r, patchesIn(r.Repo, r.Path, spec), "")
	deploysToNamespace(r, spec.Get("targetNamespace"))
	r.Apply(spec, ignores("patches images/name"), fetches("images/newName", reader.Image))
}

// fluxBuild is a folder that Flux applies, with the variables that it fills in afterwards.
type fluxBuild struct {
	dir       string
	variables *tree.Node
}

// fluxFiles are where repositories keep Flux's Kustomizations and their settings. To look everywhere would mean
// reading every manifest twice.
const fluxFiles = "*flux*.y*ml *clusters/*.y*ml */ks.yaml *cluster-settings.y*ml *cluster-vars.y*ml"

func fluxBuilds(repo *reader.Repo) []fluxBuild {
	return reader.Once(repo, "Flux builds", func() []fluxBuild {
		var specs []*tree.Node
		configMaps := map[string][]*tree.Node{}
		for _, file := range repo.Below(".") {
			for _, resource := range fluxResources(repo, file) {
				name := resource.String("metadata", "name")
				if resource.String("kind") == "ConfigMap" {
					configMaps[name] = append(configMaps[name], resource)
				} else if resource.Get("spec", "postBuild") != nil && len(specs) < maxPatches {
					specs = append(specs, resource.Get("spec"))
				}
			}
		}
		var builds []fluxBuild
		for _, spec := range specs {
			builds = append(builds, fluxBuild{path.Clean(spec.String("path")), fluxVariables(spec.Get("postBuild"), configMaps)})
		}
		return builds
	})
}

func fluxResources(repo *reader.Repo, file string) []*tree.Node {
	if !strings.HasSuffix(file, "ml") || !table.MatchAny(fluxFiles, file) || strings.Contains(file, "gotk-components") {
		return nil
	}
	text, _ := repo.Read(file) // a fault is reported where the file is read for itself
	if !strings.Contains(text, "postBuild:") && !strings.Contains(text, "kind: ConfigMap") {
		return nil
	}
	return sharedYAML(repo, file)
}

// fluxVariables passes over a ConfigMap that has namesakes, since it cannot tell which one a cluster has.
func fluxVariables(postBuild *tree.Node, configMaps map[string][]*tree.Node) *tree.Node {
	var variables *tree.Node
	for source := range postBuild.All("substituteFrom") {
		named := configMaps[source.String("name")]
		if source.String("kind") == "ConfigMap" && len(named) == 1 {
			variables = overlaid(variables, named[0].Get("data"))
		}
	}
	return overlaid(variables, postBuild.Get("substitute"))
}

// fluxSubstitutions gives ${NAME} in a manifest a value for each build that takes in its file.
func fluxSubstitutions(r reader.Reader) vars.Lookup {
	builds := sync.OnceValue(func() []fluxBuild {
		folders := foldersTakingIn(r.Repo, r.Path)
		isElsewhere := func(build fluxBuild) bool { return !slices.Contains(folders, build.dir) }
		return slices.DeleteFunc(slices.Clone(fluxBuilds(r.Repo)), isElsewhere)
	})
	return func(name string) []vars.Value {
		var values []vars.Value
		for _, build := range builds() {
			value := build.variables.Get(name)
			if value != nil {
				values = append(values, vars.Value{Text: value.Text, When: []vars.Choice{{Group: "build", Arm: build.dir}}})
			}
		}
		return values[:min(len(values), maxAlternatives)]
	}
}

const maxOverlays = 200

// foldersTakingIn returns the folders above a file, and those whose kustomizations lead to it.
func foldersTakingIn(repo *reader.Repo, file string) []string {
	parts := []string{file}
	for i := 0; i < len(parts) && len(parts) < maxOverlays; i++ {
		next := []string{path.Dir(parts[i])}
		for _, k := range kustomizationsByPart(repo)[parts[i]] {
			next = append(next, path.Dir(k.file))
		}
		for _, dir := range next[:min(len(next), maxOverlays)] {
			if !slices.Contains(parts, dir) {
				parts = append(parts, dir)
			}
		}
	}
	return parts
}
