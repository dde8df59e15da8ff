package formats

import (
	"cmp"
	"slices"
	"strings"

	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
)

// readArgoApplication reads an Application of Argo CD, whose name or folder often says which environment it is.
func readArgoApplication(r reader.Reader, application *tree.Node) {
	spec := application.Get("spec")
	r = r.In(application.String("metadata", "name"))
	for source := range spec.All("source", "sources") {
		r = r.In(source.String("path"))
		readArgoSource(r, source)
	}
	destination := spec.Get("destination")
	takeNow(r, destination.Get("server"), reader.Host, finding.Declares)
	deploysToNamespace(r.In(destination.String("name")), destination.Get("namespace"))
	if destination.String("name") != "in-cluster" {
		r.DeploysTo(finding.Cluster, destination.Get("name"))
	}
}

func readArgoSource(r reader.Reader, source *tree.Node) {
	helm, overlay := source.Get("helm"), source.Get("kustomize")
	values := yamlWithin(cmp.Or(helm.Get("valuesObject"), helm.Get("values")))
	readValues(r, overlaid(values, valuesSetBy(helm.Get("parameters"))))
	readPatches(r, patchesIn(r.Repo, r.Path, overlay), "")
	for image := range overlay.All("images") {
		replacement := image.Text[strings.IndexByte(image.Text, '=')+1:]
		r.Take(tree.Leaf("", replacement, image.Line), reader.Image, finding.Fetches)
	}
	r.AtMost(finding.Fetches).Walk(withoutKeys(source, "helm", "kustomize"))
	r.Mark(source, reader.Ignored, 0)
}

// readApplicationSet reads the template once for each element of its list generators.
func readApplicationSet(r reader.Reader, spec *tree.Node) {
	template := spec.Get("template")
	elements := slices.Collect(spec.Get("generators").All("**/list/elements"))
	if len(elements) == 0 {
		elements = []*tree.Node{nil}
	}
	var count rereading
	for _, element := range elements {
		if template == nil || !count.allows(r, template) {
			break
		}
		one := r.Beside(element)
		one.Vars = r.Vars.Inner()
		one.Vars.Lookup = keysOf(element, "")
		name, _ := one.Vars.One(template.String("metadata", "name"))
		readArgoApplication(one.In(name), template)
	}
	r.Apply(spec, ignores("template"), fetches("generators/**/repoURL", reader.Anything))
}
