package formats

import (
	"path"
	"strings"

	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
)

var cloudBuild = []rule{
	fetches("steps/name", reader.Image),
	publishes("images", reader.Image),
	publishes("logsBucket artifacts/objects/location", reader.Bucket("gs")),
	publishes("artifacts/*/repository", reader.Packages),
	declares("serviceAccount", reader.ServiceAccount),
}

func isCloudBuild(document *tree.Node) bool {
	for builder := range document.All("steps/name") {
		if strings.Contains(builder.Text, "gcr.io/") {
			return true
		}
	}
	return false
}

func readCloudBuild(r reader.Reader) error {
	return each(r, parserFor(r.Path), func(build *tree.Node) { readBuild(r, build) })
}

func readBuild(r reader.Reader, build *tree.Node) {
	r.Sign("ci:cloudbuild")
	r.Define(build.Get("options", "env"), "")
	ignoreImagePaths(r, build.Get("substitutions"))
	for step := range build.All("steps") {
		// A builder's image is named after the program that it runs, but for the SDK's, whose arguments start with it.
		builder := step.Get("name")
		program, _, _ := strings.Cut(path.Base(builder.String()), ":")
		isSDK := program == "cloud-sdk" || program == "google-cloud-cli"
		if builder != nil && step.Get("entrypoint") == nil && !isSDK {
			step.Children = append(step.Children, tree.Leaf("entrypoint", program, builder.Line))
		}
	}
	r.Walk(build.Under("gcp"), cloudBuild...)
}
