package formats

import (
	"path"
	"strings"

	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
)

// travisProviders says what the options of each provider of deployments mean.
var travisProviders = map[string][]rule{
	"heroku":           {publishes("app app/*", reader.NameOn("herokuapp.com"))},
	"elasticbeanstalk": {publishes("bucket bucket_name", reader.Bucket("s3"))},
	"codedeploy":       {publishes("bucket", reader.Bucket("s3"))},
	"lambda":           {declares("role", reader.AWSAccount)},
	"gae":              {declares("project", reader.GCPProject)},
	"firebase":         {declares("project", reader.GCPProject)},
	"azure_web_apps":   {publishes("site", reader.NameOn("azurewebsites.net"))},
	"pypi":             {publishes("server", reader.Packages)},
	"npm":              {publishes("registry", reader.Packages)},
	"rubygems":         {publishes("host", reader.Packages)},
}

func readTravis(r reader.Reader) error {
	defineRemote(r, remoteNames{whole: "TRAVIS_REPO_SLUG"})
	return each(r, parseYAML, func(config *tree.Node) {
		for variables := range config.All("env", "env/global") {
			if variables.Kind == tree.Scalar {
				r.Lines(variables.Text, variables.Line)
				r.Mark(variables, reader.Ignored, 0)
			}
		}
		for job := range config.All("", "jobs/include", "matrix/include") {
			r.Apply(job, runs("before_install install before_script after_success before_deploy after_deploy"))
			for deployment := range job.All("deploy") {
				readTravisDeployment(r.Beside(mapNode("", job.Get("env"))), deployment)
			}
		}
		r.Walk(config, ignores("notifications branches"), fetches("addons", reader.Anything))
	})
}

func readTravisDeployment(r reader.Reader, deployment *tree.Node) {
	owner, _, isGuarded := strings.Cut(deployment.String("on", "repo"), "/")
	if isGuarded && r.Repo.Remote.Org.Valid() && !strings.EqualFold(owner, path.Base(r.Repo.Remote.Org.Name)) {
		r = r.AtMost(finding.Uses) // it never runs for this owner
	}
	provider := deployment.String("provider")
	switch provider {
	case "s3":
		readUpload(r, deployment.Get("bucket"), deployment, "s3")
	case "gcs":
		readUpload(r, deployment.Get("bucket"), deployment, "gs")
	case "pages":
		takeNow(asPublic(r), deployment.Get("fqdn"), reader.Host, finding.Declares)
	default:
		takeAll(r, deployment, travisProviders[provider]...)
	}
}
