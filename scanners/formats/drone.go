package formats

import (
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
)

// readDrone reads Drone and Woodpecker, whose plugins take their destination under settings.
func readDrone(r reader.Reader) error {
	if strings.Contains(r.Path, ".drone") {
		r.Sign("ci:drone")
	} else {
		r.Sign("ci:woodpecker")
	}
	defineRemote(r, remoteNames{
		whole: "DRONE_REPO CI_REPO",
		owner: "DRONE_REPO_OWNER DRONE_REPO_NAMESPACE CI_REPO_OWNER",
		name:  "DRONE_REPO_NAME CI_REPO_NAME",
	})
	return each(r, parseYAML, func(pipeline *tree.Node) {
		for step := range pipeline.All("steps", "steps/*", "pipeline/*") {
			readDronePlugin(r.Beside(pipeline), step.String("image"), step.Get("settings"))
		}
		r.Walk(pipeline)
	})
}

func readDronePlugin(r reader.Reader, plugin string, settings *tree.Node) {
	as, role := reader.Image, finding.Publishes
	if settings.String("dry_run")+settings.String("dry-run")+settings.String("no_push") == "true" {
		as, role = reader.BuiltImage, finding.Uses
	}
	switch {
	case strings.Contains(plugin, "s3"):
		readUpload(r.AtMost(role), settings.Get("bucket"), settings, "s3")
	case table.MatchAny("*drone-ssh*", plugin):
		r.Apply(settings, declares("host", reader.Host))
	case table.MatchAny("*-scp* *-rsync*", plugin):
		r.Apply(settings, publishes("host hosts", reader.Host))
	case table.MatchAny("*docker* *kaniko* *buildx* */ecr* */gcr* */acr*", plugin):
		if settings.Get("registry") != nil && settings.String("registry") == "" { // it comes from a secret
			as = reader.QualifiedImage
		}
		for repo := range settings.All("repo") {
			takeNow(r, imageIn(r, settings.Get("registry"), repo), as, role)
		}
	}
}
