package formats

import (
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/target"
	"trustmap/scanners/tree"
)

// actionRules says what the inputs of well-known actions mean. Of two rules for one input, the later holds.
var actionRules = []struct {
	actions string
	rule    rule
}{
	{"*comment* *slack* *stale* *release*", mentions("with")},
	{"actions/github-script", ignores("with/script")},

	{"docker/login-action */docker-login */podman-login", uses("with/registry with/login-server", reader.ImageRegistry)},
	{"redhat-actions/push-to-registry", publishes("with/registry", reader.ImageRegistry)},
	{"redhat-actions/push-to-registry redhat-actions/buildah-build", uses("with/image", reader.BuiltImage)},
	{"akhilerm/tag-push-action", publishes("with/dst", reader.Image)},
	{"pypa/gh-action-pypi-publish", publishes("with/repository-url with/repository_url", reader.Packages)},
	{"js-devtools/npm-publish", publishes("with/registry", reader.Packages)},
	{"actions/setup-node", uses("with/registry-url", reader.Packages)},
	{"actions/setup-dotnet", uses("with/source-url", reader.Packages)},

	{"aws-actions/configure-aws-credentials", declares("with/role-to-assume", reader.AWSAccount)},
	{"aws-actions/aws-cloudformation-github-deploy", declares("with/role-arn", reader.AWSAccount)},
	{"einaregilsson/beanstalk-deploy", publishes("with/existing_bucket_name", reader.Bucket("s3"))},
	{"ryand56/r2-upload-action", publishes("with/r2-bucket", reader.Bucket("r2"))},

	{"google-github-actions/*", declares("with/project_id", reader.GCPProject)},
	{"google-github-actions/auth", declares("with/service_account", reader.ServiceAccount)},
	{"firebaseextended/action-hosting-deploy", declares("with/projectId", reader.GCPProject)},
	{"w9jds/firebase-action", declares("env/PROJECT_ID", reader.GCPProject)},

	{"azure/login azure/*-deploy", declares("with/subscription-id with/subscriptionId", reader.AzureSubscription)},
	{"azure/webapps-deploy azure/functions-action", publishes("with/app-name", reader.NameOn("azurewebsites.net"))},
	{"azure/container-apps-deploy-action", publishes("with/acrName", reader.NameOn("azurecr.io"))},
	{"azure/get-keyvault-secrets", uses("with/keyvault", reader.NameOn("vault.azure.net"))},
	{"bacongobbler/azure-blob-storage-upload", publishes("with/account_name", reader.Bucket("az"))},

	{"akhileshns/heroku-deploy", publishes("with/heroku_app_name", reader.NameOn("herokuapp.com"))},
	{"superfly/fly-pr-review-apps", publishes("with/name", reader.NameOn("fly.dev"))},
	{"amondnet/vercel-action", declares("with/alias-domains", reader.Host)},
	{"redhat-actions/oc-login", declares("with/openshift_server_url", reader.Host)},
	{"appleboy/ssh-action", declares("with/host", reader.Host)},
	{"*/scp-action *ssh-deploy* *rsync-deploy* *ftp-deploy*",
		publishes("with/host with/remote_host with/server env/REMOTE_HOST", reader.Host)},
}

// actionReaders are for the actions whose inputs only mean something together.
var actionReaders = []struct {
	actions string
	read    func(r reader.Reader, step *tree.Node)
}{
	{"*comment* *slack*", func(r reader.Reader, step *tree.Node) { // they tell where a change is deployed
		for message := range step.All("with/body", "with/message") {
			r.AtMost(finding.Mentions).Walk(message.Under(""))
		}
	}},
	{"*/build-push-action", readBuildPush},
	{"*kaniko* *publish-docker* *docker-build-push*", readImagePush},
	{"*s3-sync* *s3-deploy* *s3-upload* *upload*-s3*", readS3Upload},
	{"google-github-actions/upload-cloud-storage", func(r reader.Reader, step *tree.Node) {
		readUpload(r, step.Get("with", "destination"), step.Get("with"), "gs")
	}},
	{"*gh-pages* *github-pages* actions/deploy-pages", readPagesAction},
	// Cloudflare adds to a project's name if its host is taken, so the host may be a stranger's.
	{"cloudflare/pages-action", func(r reader.Reader, step *tree.Node) {
		takeAll(asPublic(r), step, uses("with/projectName", reader.NameOn("pages.dev")))
	}},
	{"cloudflare/wrangler-action", runsWith("wrangler", "command")},
	{"superfly/flyctl-actions", runsWith("flyctl", "args")},
	{"w9jds/firebase-action", runsWith("firebase", "args")},
	{"azure/k8s-deploy azure/aks-set-context */get-gke-credentials redhat-actions/oc-login *helm*", readClusterAction},
}

// readUses reads the action that a step uses, or the workflow that a job does.
func readUses(r reader.Reader, job, step *tree.Node) {
	node := step.Get("uses")
	if node == nil {
		return
	}
	r.Mark(node, reader.Ignored, 0)
	action, _, _ := strings.Cut(strings.ToLower(node.Text), "@")
	switch {
	case strings.HasPrefix(action, "./"):
		ignorePassedImagePaths(r, step.Get("with"))
		return
	case strings.Contains(action, "://"):
		r.Take(node, reader.Host, finding.Fetches)
		return
	}
	readActionName(r, action, node.Line)
	for _, row := range actionRules {
		if table.MatchAny(row.actions, action) {
			r.Apply(step, row.rule)
		}
	}
	for _, row := range actionReaders {
		if table.MatchAny(row.actions, action) {
			row.read(r, step)
		}
	}
	if action == "docker/metadata-action" {
		readImageMetadata(r, job, step)
	}
	if step == job {
		ignorePassedImagePaths(r, step.Get("with"))
	}
}

func readActionName(r reader.Reader, action string, line int) {
	role := finding.Fetches
	if strings.Contains(action, "/.github/workflows/") { // it runs with the caller's secrets
		role = finding.Uses
	}
	org := target.FromHost("github.com", action)
	if org.Kind == target.SourceControl {
		r.Found(org, role, line)
	}
	owner, rest, _ := strings.Cut(action, "/")
	name, _, _ := strings.Cut(rest, "/")
	r.Sign("action:" + owner + "/" + name)
}

// ignorePassedImagePaths leaves it to the callee whether acme/shop is a name on Docker Hub.
func ignorePassedImagePaths(r reader.Reader, arguments *tree.Node) {
	for _, argument := range arguments.Items() {
		text, _ := r.Vars.One(argument.Text)
		if strings.Contains(strings.ToLower(argument.Key), "image") && !namesRegistry(text) {
			r.Mark(argument, reader.Ignored, 0)
		}
	}
}

// runsWith serves an action that runs one program with each line of an input.
func runsWith(program, input string) func(reader.Reader, *tree.Node) {
	return func(r reader.Reader, step *tree.Node) {
		arguments := step.Get("with", input)
		for i, line := range strings.Split(arguments.String(), "\n") {
			if line != "" {
				r.Shell(tree.Leaf("", program+" "+line, arguments.Line+i))
			}
		}
		r.Mark(arguments, reader.Ignored, 0)
	}
}

// pushesImage reports whether a step that builds an image, or runs a script, sends one to a registry.
func pushesImage(r reader.Reader, step *tree.Node) bool {
	push, outputs := step.String("with", "push"), step.String("with", "outputs")+step.String("with", "set")
	switch {
	case isAlwaysFalse(r, step.String("if")):
		return false
	case push != "":
		return !isAlwaysFalse(r, push)
	case strings.Contains(step.String("uses"), "push-to-registry"):
		return true
	}
	pushCommands := []string{"docker push", "podman push", "buildah push", "manifest push", "--push", "imagetools create"}
	return holdsText(step.Get("run"), pushCommands...) || table.MatchAny("*type=registry* *push=true* *push=$*", outputs)
}

func readBuildPush(r reader.Reader, step *tree.Node) {
	if !pushesImage(r, step) {
		r.Apply(step, uses("with/tags", reader.BuiltImage))
		return
	}
	r.Apply(step, publishes("with/tags", reader.Image))
	outputs := step.Get("with", "outputs")
	for field := range strings.SplitSeq(outputs.String(), ",") {
		if name, ok := strings.CutPrefix(strings.Trim(field, "\" \n"), "name="); ok {
			r.Take(tree.Leaf("", name, outputs.Line), reader.Image, finding.Publishes)
		}
	}
}

// readImageMetadata reads names that are only published if another step of the job pushes what this one puts out.
func readImageMetadata(r reader.Reader, job, step *tree.Node) {
	images, outputs := step.Get("with", "images"), "steps."+step.String("id")+".outputs."
	if images == nil {
		return
	}
	references := []string{outputs + "tags", outputs + "json", outputs + "bake-file", "DOCKER_METADATA_OUTPUT"}
	as, role := reader.BuiltImage, finding.Uses
	for _, other := range upTo(maxVariables, job.Get("steps").Items()) {
		if pushesImage(r, other) && holdsText(other, references...) {
			as, role = reader.Image, finding.Publishes
		}
	}
	var names []string
	for line := range strings.SplitSeq(images.Text, "\n") {
		if strings.Contains(line, "enable=false") {
			line = ""
		}
		name, _, _ := strings.Cut(strings.TrimPrefix(line, "name="), ",enable=")
		names = append(names, name)
	}
	images.Text = strings.Join(names, "\n")
	r.Mark(images, as, role)
	r.Apply(step, ignores("with/tags with/flavor"))
	r.Exports.Set(outputs+"tags", r.Vars.Expand(images.Text)...)
}

func holdsText(node *tree.Node, texts ...string) bool {
	for scalar := range node.Scalars() {
		for _, text := range texts {
			if strings.Contains(scalar.Text, text) {
				return true
			}
		}
	}
	return false
}

// readImagePush serves the actions that push unless told not to, and take the registry apart from the name.
func readImagePush(r reader.Reader, step *tree.Node) {
	with := step.Get("with")
	as, role := reader.Image, finding.Publishes
	if isAlwaysFalse(r, with.String("push")) || isAlwaysFalse(r, with.String("pushImage")) || with.String("no_push") == "true" {
		as, role = reader.BuiltImage, finding.Uses
	}
	for name := range with.All("name", "image", "tags") {
		if name.Key != "tags" || with.Get("name") == nil && with.Get("image") == nil {
			takeNow(r, imageIn(r, with.Get("registry"), name), as, role)
		}
	}
}

func readS3Upload(r reader.Reader, step *tree.Node) {
	r = r.Beside(step.Get("env"))
	for bucket := range step.All("with/bucket", "with/s3-bucket", "with/aws_bucket", "with/aws_s3_bucket", "env/AWS_S3_BUCKET") {
		readUpload(r, bucket, step.Get("with"), "s3")
	}
}

// readPagesAction gives the owner's own host for a site that has no domain, and goes to no other repository.
func readPagesAction(r reader.Reader, step *tree.Node) {
	r = asPublic(r)
	takeAll(r, step, declares("with/cname with/fqdn", reader.Host))
	for range step.All("with/cname", "with/fqdn", "with/external_repository", "with/repository-name", "with/repo") {
		return
	}
	if org := r.Repo.Remote.Org; org.Host() == "github.com" {
		r.Found(target.FromHost(org.Identity().Label+".github.io", ""), finding.Publishes, step.Get("uses").Line)
	}
}

func readClusterAction(r reader.Reader, step *tree.Node) {
	deploysToNamespace(r, step.Get("with", "namespace"))
	for cluster := range step.All("with/cluster-name", "with/cluster_name") {
		r.DeploysTo(finding.Cluster, cluster)
	}
}
