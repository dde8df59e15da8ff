package formats

import (
	"slices"
	"strconv"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/target"
	"trustmap/scanners/tree"
	"trustmap/scanners/vars"
)

// actionRules says what the inputs of well-known actions mean.
var actionRules = []struct {
	actions string
	rule    rule
}{
	{"docker/build-push-action *kaniko* depot/build-push-action", publishes("with/tags with/image", reader.Image)},
	{"docker/metadata-action", publishes("with/images", reader.Image)},
	{"*publish-docker* *docker-build-push*", publishes("with/name with/image", reader.Image)},
	{"redhat-actions/push-to-registry", publishes("with/registry", reader.ImageRegistry)},
	{"docker/login-action azure/docker-login", uses("with/registry with/login-server", reader.ImageRegistry)},
	{"aws-actions/configure-aws-credentials", declares("with/role-to-assume", reader.AWSAccount)},
	{"*s3-sync* *s3-deploy* *upload*-s3*", publishes("with/bucket with/s3-bucket with/aws_bucket env/AWS_S3_BUCKET", reader.Bucket("s3"))},
	{"google-github-actions/*", declares("with/project_id", reader.GCPProject)},
	{"google-github-actions/upload-cloud-storage", publishes("with/destination", reader.Bucket("gs"))},
	{"firebaseextended/action-hosting-deploy", publishes("with/projectId", reader.GCPProject)},
	{"azure/login", declares("with/subscription-id", reader.AzureSubscription)},
	{"azure/webapps-deploy azure/functions-action", publishes("with/app-name", reader.NameOn("azurewebsites.net"))},
	{"akhileshns/heroku-deploy", publishes("with/heroku_app_name", reader.NameOn("herokuapp.com"))},
	{"peaceiris/actions-gh-pages", declares("with/cname", reader.Host)},
	{"pypa/gh-action-pypi-publish", publishes("with/repository-url with/repository_url", reader.Packages)},
	{"actions/setup-node", uses("with/registry-url", reader.Packages)},
	{"actions/github-script", ignores("with/script")},
	{"*comment* *slack* *stale* *release*", mentions("with")},
}

func readGitHubActions(r reader.Reader) error {
	defineRemote(r, remoteNames{
		whole: "github.repository GITHUB_REPOSITORY", name: "github.event.repository.name",
		owner: "github.repository_owner GITHUB_REPOSITORY_OWNER github.event.repository.owner.login",
	})
	return each(r, parseYAML, func(workflow *tree.Node) {
		for input := range workflow.All("inputs/*", "on/*/inputs/*") {
			for _, prefix := range []string{"inputs.", "github.event.inputs."} {
				defineChoices(r, prefix+input.Key, input.Key, slices.Collect(input.All("default", "options")))
			}
			if value := input.Get("default"); value != nil {
				r.Walk(value.Under(input.Key))
			}
		}
		r.Define(workflow.Get("env"), "")
		r.Walk(workflow.Get("env"))
		for job := range workflow.All("jobs/*", "runs") {
			readJob(r.In(job.Key), job)
		}
	})
}

// defineChoices gives a variable one value for each of some alternatives.
func defineChoices(r reader.Reader, name, group string, alternatives []*tree.Node) {
	var values []vars.Value
	for _, node := range alternatives {
		if node.Text != "" && len(values) < 32 {
			values = append(values, vars.Value{Text: node.Text, When: []vars.Choice{{Group: group, Arm: node.Text}}})
		}
	}
	r.Vars.Set(name, values...)
}

func readJob(r reader.Reader, job *tree.Node) {
	r.Vars = r.Vars.Inner()
	r.Exports = r.Vars
	for _, axis := range job.Get("strategy", "matrix").Items() {
		prefix := "matrix." + axis.Key + "."
		if axis.Key == "include" {
			prefix = "matrix."
		}
		defineChoices(r, "matrix."+axis.Key, axis.Key, axis.Children)
		for i, row := range axis.Children {
			for _, cell := range row.Children {
				r.Vars.Add(prefix+cell.Key, vars.Choice{Group: axis.Key, Arm: strconv.Itoa(i)}, vars.Value{Text: cell.Text})
			}
		}
	}
	for step := range job.All("", "steps") {
		readUses(r, step)
	}
	r.Walk(job.Under(""), declares("environment/url", reader.Host), fetches("container", reader.Anything), ignores("name steps/name strategy/matrix/exclude"))
}

func readUses(r reader.Reader, step *tree.Node) {
	node := step.Get("uses")
	if node == nil {
		return
	}
	r.Mark(node, reader.Ignored, 0)
	action, _, _ := strings.Cut(strings.ToLower(node.Text), "@")
	if strings.Contains(action, "://") {
		r.Take(node, reader.Host, finding.Fetches)
		return
	}
	// Sharing a whole workflow is a closer tie than using an action.
	role := finding.Fetches
	if strings.Contains(action, "/.github/workflows/") {
		role = finding.Uses
	}
	if org := target.FromHost("github.com", action); org.Kind == target.SourceControl {
		r.Found(org, role, node.Line)
	}
	parts := strings.SplitN(action, "/", 3)
	r.Sign("action:" + strings.Join(parts[:min(2, len(parts))], "/"))
	for _, row := range actionRules {
		if table.MatchAny(row.actions, action) {
			r.Apply(step, row.rule)
		}
	}
	switch with := step.Get("with"); {
	case strings.HasSuffix(action, "build-push-action") && (with.String("push") == "" || with.String("push") == "false"):
		r.Apply(step, uses("with/tags", reader.BuiltImage))
	case with.String("registry") != "" && !strings.Contains(action, "login"):
		// The image's name is then a path in that registry, and not one on Docker Hub.
		for name := range with.All("name", "image") {
			if r.Marked(name) == finding.Publishes {
				r.Take(tree.Leaf("", with.String("registry")+"/"+name.Text, name.Line), reader.Image, finding.Publishes)
				r.Mark(name, reader.Ignored, 0)
			}
		}
	}
}
