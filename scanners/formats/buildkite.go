package formats

import (
	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
)

var buildkite = []rule{
	declares("**/plugins/*/role **/plugins/*/role-arn", reader.AWSAccount),
	declares("**/plugins/*/service-account", reader.ServiceAccount),
	publishes("**/plugins/*/push", reader.ServiceImage),
	publishes("**/plugins/*/image-repository", reader.Image),
	ignores("**/label"),
}

func readBuildkite(r reader.Reader) error {
	r.Sign("ci:buildkite")
	return each(r, parseYAML, func(pipeline *tree.Node) {
		for step := range pipeline.All("steps", "steps/steps") {
			skip := step.String("skip")
			if skip != "" && !saysFalse(skip) { // true, or the reason
				r.Mark(step, reader.Ignored, 0)
			}
		}
		ignoreImagePaths(r, pipeline.Get("env"))
		r.Walk(pipeline, buildkite...)
	})
}
