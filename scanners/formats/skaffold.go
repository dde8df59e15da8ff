package formats

import (
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
)

// readSkaffold reads a configuration, and what each of its profiles makes of it.
func readSkaffold(r reader.Reader) error {
	return each(r, parseYAML, func(config *tree.Node) {
		base := withoutKeys(config, "profiles")
		readSkaffoldPart(r, base, base)
		var count rereading
		for profile := range config.All("profiles") {
			if !count.allows(r, base) {
				break
			}
			own := withoutKeys(profile, "patches", "activation")
			parts := []*tree.Node{own}
			for _, patch := range jsonPatches(r.Path, nil, profile.Get("patches")) {
				if patch.value != nil {
					parts = append(parts, valueAt(patch.field, patch.value))
				}
			}
			whole := overlaid(base, own)
			if own.Get("build", "artifacts") == nil && pushesBuilds(whole) && !pushesBuilds(base) {
				parts = append(parts, mapNode("", mapNode("build", base.Get("build", "artifacts"))))
			}
			for _, part := range parts {
				readSkaffoldPart(r.In(profile.String("name")), part, whole)
			}
		}
	})
}

// pushesBuilds reports whether images leave the machine, which they do unless a local build is told not to push.
func pushesBuilds(config *tree.Node) bool {
	build := config.Get("build")
	return !saysFalse(build.String("local", "push")) || build.Get("googleCloudBuild") != nil || build.Get("cluster") != nil
}

func readSkaffoldPart(r reader.Reader, part, whole *tree.Node) {
	role := finding.Uses
	if pushesBuilds(whole) {
		role = finding.Publishes
	}
	for image := range part.All("build/artifacts/image") {
		takeNow(r, image, reader.QualifiedImage, role)
	}
	for release := range part.All("*/helm/releases") {
		set := overlaid(valuesSetBy(release.Get("setValues")), valuesSetBy(release.Get("setValueTemplates")))
		readValues(r, overlaid(release.Get("overrides"), set))
		r.Apply(release, ignores("overrides setValues setValueTemplates"), fetches("repo remoteChart", reader.Anything))
	}
	for namespace := range part.All("*/helm/releases/namespace", "deploy/kubectl/defaultNamespace") {
		deploysToNamespace(r, namespace)
	}
	readKubeContext(r, part.Get("deploy", "kubeContext"))
	r.Walk(part.Under(""), declares("build/googleCloudBuild/projectId deploy/cloudrun/projectid", reader.GCPProject))
}
