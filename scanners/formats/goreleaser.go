package formats

import (
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
)

var goReleaser = []rule{
	mentions("*"),
	uses("before env publishers", reader.Anything),
	{At: "uploads artifactories", As: reader.Anything, Role: finding.Publishes},
	publishes("uploads/target artifactories/target", reader.Packages),
}

// readGoReleaser reads where a release goes. The rest of the file describes the project.
func readGoReleaser(r reader.Reader) error {
	return each(r, parseYAML, func(config *tree.Node) {
		r.Vars.SetText("ProjectName", config.String("project_name"))
		r.Define(config.Get("env"), "Env.")
		r.Apply(config, goReleaser...)
		for build := range config.All("dockers", "dockers_v2", "docker_manifests", "kos") {
			as, role := reader.Image, finding.Publishes
			if build.String("skip_push") == "true" || build.String("disable") == "true" {
				as, role = reader.BuiltImage, finding.Uses
			}
			for image := range build.All("image_templates", "images", "name_template", "repository", "repositories") {
				takeNow(r, image, as, role)
			}
		}
		for blob := range config.All("blobs") {
			provider := blob.String("provider")
			if blob.String("disable") != "true" && (provider == "s3" || provider == "gs") {
				readUpload(r, blob.Get("bucket"), blob, provider)
			}
			r.Mark(blob, reader.Ignored, 0)
		}
		r.Walk(config)
	})
}
