package reader

import (
	"strings"
	"sync"

	"trustmap/scanners/finding"
	"trustmap/scanners/target"
)

// commandRule says which of a command's words names a target, and what the command does with it.
type commandRule struct {
	programs string
	verbs    string // in order; a|b are alternatives
	with     string // flags, one of which must be given
	where    string // the flags whose values are meant, or first, destination or every
	as       Shape
	role     finding.Role
}

// The operands that a rule can mean.
const (
	first       = "first"
	destination = "destination" // the last of two or more
	every       = "every"
)

const dockers = "docker podman buildah nerdctl finch depot"

// The first rule that takes a word decides.
var commandTable = []commandRule{
	{dockers + " oras", "push", "", first, Image, finding.Publishes},
	{dockers, "build|bud", "--push", "-t --tag", Image, finding.Publishes},
	{dockers, "imagetools create", "", "-t --tag", Image, finding.Publishes},
	{dockers, "build|bud", "", "-t --tag", BuiltImage, finding.Uses},
	{dockers, "tag", "", destination, BuiltImage, finding.Uses},
	{dockers, "pull", "", first, Image, finding.Fetches},
	{dockers + " crane oras skopeo", "login", "", first, ImageRegistry, finding.Uses},
	{"crane gcrane skopeo", "copy|cp|push", "", destination, Image, finding.Publishes},
	{"executor kaniko", "", "", "--destination -d", Image, finding.Publishes},
	{"pack", "build", "--publish", first, Image, finding.Publishes},
	{"skaffold", "", "", "--default-repo", ImageRegistry, finding.Publishes},
	{"helm", "push|cm-push", "", destination, Packages, finding.Publishes},
	{"helm", "repo add", "", destination, Host, finding.Fetches},

	{"aws", "s3 cp|sync|mv", "", destination, BucketURL, finding.Publishes},
	{"aws", "s3 mb", "", first, BucketURL, finding.Declares},
	{"aws", "s3 rm|rb|website", "", first, BucketURL, finding.Publishes},
	{"aws", "s3api create-bucket", "", "--bucket", Bucket("s3"), finding.Declares},
	{"aws", "s3api put-object|put-bucket-policy|put-bucket-cors|delete-object", "", "--bucket", Bucket("s3"), finding.Publishes},
	{"aws", "s3api", "", "--bucket", Bucket("s3"), finding.Uses},
	{"aws sam", "", "", "--s3-bucket", Bucket("s3"), finding.Publishes},
	{"aws", "sts", "", "--role-arn", AWSAccount, finding.Declares},
	{"aws", "codeartifact", "", "--domain-owner", AWSAccount, finding.Uses},
	{"s3cmd s5cmd", "put|sync|cp", "", destination, BucketURL, finding.Publishes},

	{"gsutil", "cp|rsync|mv", "", destination, BucketURL, finding.Publishes},
	{"gsutil", "mb", "", every, BucketURL, finding.Declares},
	{"gsutil", "rm|cors|acl|iam|setmeta|lifecycle|web|defacl|versioning", "", every, BucketURL, finding.Publishes},
	{"gcloud", "storage cp|rsync|mv", "", destination, BucketURL, finding.Publishes},
	{"gcloud", "storage buckets create|update", "", every, BucketURL, finding.Declares},
	{"gcloud", "config set project|core/project", "", first, GCPProject, finding.Declares},
	{"gcloud", "projects create|add-iam-policy-binding", "", first, GCPProject, finding.Declares},
	{"gcloud", "builds submit", "", "--tag -t", Image, finding.Publishes},
	{"gcloud", "emulators", "", "--project", GCPProject, finding.Mentions},
	{"gcloud bq", "", "", "--project --project_id", GCPProject, finding.Uses},
	{"firebase", "deploy", "", "--project -P", GCPProject, finding.Publishes},

	{"az", "storage blob upload|upload-batch|sync", "", "--account-name", Bucket("az"), finding.Publishes},
	{"az", "storage account create", "", "--name -n", Bucket("az"), finding.Declares},
	{"az", "storage", "", "--account-name", Bucket("az"), finding.Uses},
	{"az", "acr build|import", "", "--registry -r --name -n", NameOn("azurecr.io"), finding.Publishes},
	{"az", "acr login", "", "--name -n", NameOn("azurecr.io"), finding.Uses},
	{"az", "keyvault", "", "--vault-name", NameOn("vault.azure.net"), finding.Uses},
	{"az", "account set", "", "--subscription -s", AzureSubscription, finding.Declares},
	{"azcopy", "copy|cp|sync", "", destination, BucketURL, finding.Publishes},

	{"npm yarn pnpm bun", "publish", "", "--registry", Packages, finding.Publishes},
	{"npm yarn pnpm bun", "", "", "--registry", Packages, finding.Uses},
	{"npm yarn pnpm", "config set registry", "", first, DefaultRegistry("npm"), finding.Uses},
	{"twine uv", "upload|publish", "", "--repository-url --publish-url", Packages, finding.Publishes},
	{"pip pip3 uv", "", "", "--index-url -i --extra-index-url", Packages, finding.Uses},
	{"dotnet", "nuget push", "", "--source -s", Packages, finding.Publishes},
	{"gem", "push", "", "--host", Packages, finding.Publishes},

	{"git", "push", "", first, gitURL, finding.Publishes},
	{"git", "clone", "", first, gitURL, finding.Fetches},
	{"scp rsync", "", "", destination, sshHost(true), finding.Publishes},
	{"ssh", "", "", first, sshHost(false), finding.Uses},
	{"psql pg_dump pg_restore mysql mysqldump redis-cli", "", "", "-h", Host, finding.Uses},
	{"fly flyctl", "deploy", "", "--app -a", NameOn("fly.dev"), finding.Publishes},
	{"heroku", "", "", "--app -a", NameOn("herokuapp.com"), finding.Uses},
	{"wrangler", "r2 bucket create", "", first, Bucket("r2"), finding.Declares},
	{"wrangler", "r2 object put", "", first, Bucket("r2"), finding.Publishes},
	{"supabase", "", "", "--project-ref", NameOn("supabase.co"), finding.Publishes},
}

var commandRules = sync.OnceValue(func() map[string][]commandRule {
	byProgram := map[string][]commandRule{}
	for _, rule := range commandTable {
		for program := range strings.FieldsSeq(rule.programs) {
			byProgram[program] = append(byProgram[program], rule)
		}
	}
	return byProgram
})

// gitURL leaves out the names of remotes and folders.
var gitURL = Git.onlyWith(":")

// sshHost reads [user@]host, or user@host:path where a path is needed.
func sshHost(withPath bool) Shape {
	return Shape{single: true, parse: func(text string) target.Target {
		host, _, hasPath := strings.Cut(text, ":")
		if hasPath != withPath {
			return target.Target{}
		}
		return target.FromHost(host[strings.LastIndexByte(host, '@')+1:], "")
	}}
}
