package formats

import (
	"path"
	"regexp"
	"strings"
	"sync"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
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
		takeProjects(r, step)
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

var projectTest = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$\{?PROJECT_ID\}?["']? [!=]?= ["']?([a-z0-9-]+)["']?(?:[ ;]|$)`)
})

// takeProjects reads the projects in which a step does something particular: those that its script compares the build's
// own with, and those that a variable lists for its builder to compare.
func takeProjects(r reader.Reader, step *tree.Node) {
	for script := range step.All("args", "script") {
		if !strings.Contains(script.Text, "PROJECT_ID") {
			continue
		}
		for i, line := range strings.Split(script.Text, "\n") {
			for _, match := range projectTest().FindAllStringSubmatch(line, -1) {
				r.Take(tree.Leaf("", match[1], script.Line+i), reader.GCPProject, finding.Declares)
			}
		}
	}
	byKey := r.With(func(d *finding.Detail) { d.Basis = finding.ByKey })
	for _, variable := range reader.Entries(step.Get("env")) {
		if !table.MatchAny("PROJECTS PROJECT_IN", variable.Name) {
			continue
		}
		for project := range strings.SplitSeq(variable.Text, ",") {
			byKey.Take(tree.Leaf("", project, variable.Line), reader.GCPProject, finding.Uses)
		}
	}
}
