package reader

import (
	"slices"
	"strings"
	"sync"

	"trustmap/scanners/finding"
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

// commandTable lists the rules. The first that takes a word decides.
func commandTable() []commandRule {
	return slices.Concat(imageCommands(), awsCommands(), googleCommands(), azureCommands(), packageCommands(),
		forgeCommands(), hostCommands(), platformCommands())
}

var commandRules = sync.OnceValue(func() map[string][]*commandRule {
	byProgram := map[string][]*commandRule{}
	rules := commandTable()
	for i := range rules {
		for program := range strings.FieldsSeq(rules[i].programs) {
			byProgram[program] = append(byProgram[program], &rules[i])
		}
	}
	return byProgram
})

func imageCommands() []commandRule {
	const dockers = "docker podman buildah nerdctl finch depot"
	const pushes = "--push --output=*type=registry* --output=*push=true* -o=*type=registry* -o=*push=true*"
	return []commandRule{
		{"podman buildah", "push", "", destination, Image, finding.Publishes},
		{dockers + " oras", "push", "", first, Image, finding.Publishes},
		{dockers, "build|bud", pushes, "-t --tag", Image, finding.Publishes},
		{dockers, "imagetools create", "", "-t --tag", Image, finding.Publishes},
		{dockers, "build|bud", "", "-t --tag", BuiltImage, finding.Uses},
		{dockers, "tag", "", destination, BuiltImage, finding.Uses},
		{dockers, "pull", "", first, Image, finding.Fetches},
		{dockers, "run|create", "", first, QualifiedImage.onlyWith("/"), finding.Fetches},
		{dockers + " crane oras skopeo", "login", "", first, ImageRegistry, finding.Uses},
		{"crane gcrane skopeo oras", "copy|cp|push", "", destination, Image, finding.Publishes},
		{"regctl", "copy", "", destination, Image, finding.Publishes},
		{"executor kaniko", "", "--no-push", "--destination -d", BuiltImage, finding.Uses},
		{"executor kaniko", "", "", "--destination -d", Image, finding.Publishes},
		{"pack", "build", "--publish", first, Image, finding.Publishes},
		{"skaffold", "", "", "--default-repo", ImageRegistry, finding.Publishes},
		{"helm", "push|cm-push", "", destination, Packages, finding.Publishes},
		{"helm", "registry login", "", first, ImageRegistry, finding.Uses},
		{"helm", "repo add", "", destination, Host, finding.Fetches},
	}
}

func awsCommands() []commandRule {
	s3 := Bucket("s3")
	return []commandRule{
		{"aws", "s3 cp|sync|mv", "", destination, BucketURL, finding.Publishes},
		{"aws", "s3 mb", "", first, BucketURL, finding.Declares},
		{"aws", "s3 website", "", first, BucketURL, finding.Publishes},
		{"aws", "s3 rb", "", first, BucketURL, finding.Mentions},
		{"aws", "s3 rm", "", first, BucketURL, finding.Uses},
		{"aws", "s3api create-bucket", "", "--bucket", s3, finding.Declares},
		{"aws", "s3api put-*|copy-object", "", "--bucket", s3, finding.Publishes},
		{"aws", "s3api delete-bucket", "", "--bucket", s3, finding.Mentions},
		{"aws", "s3api", "", "--bucket", s3, finding.Uses},
		{"aws sam", "", "", "--s3-bucket", s3, finding.Publishes},
		{"aws", "sts", "", "--role-arn", AWSAccount, finding.Declares},
		{"aws", "codeartifact", "", "--domain-owner", AWSAccount, finding.Uses},
		{"cdk", "bootstrap", "", every, cdkEnvironment, finding.Declares},
		{"s3cmd s5cmd", "put|sync|cp|mv", "", destination, BucketURL, finding.Publishes},
		{"s3cmd s5cmd", "mb", "", first, BucketURL, finding.Declares},
		{"s3cmd s5cmd", "rb", "", first, BucketURL, finding.Mentions},
		{"rclone", "copy|copyto|sync|move|moveto", "", destination, rcloneRemote, finding.Publishes},
		{"rclone", "purge|rmdir", "", first, rcloneRemote, finding.Mentions},
		{"rclone", "", "", every, rcloneRemote, finding.Fetches},
		{"mc", "cp|mirror|mv", "", destination, minioAlias, finding.Publishes},
		{"mc", "alias set", "", every, HostURL, finding.Uses},
	}
}

func googleCommands() []commandRule {
	return []commandRule{
		{"gsutil", "cp|rsync|mv", "", destination, BucketURL, finding.Publishes},
		{"gsutil", "mb", "", every, BucketURL, finding.Declares},
		{"gsutil", "mb", "", "-p", GCPProject, finding.Uses},
		{"gsutil", "rb", "", every, BucketURL, finding.Mentions},
		{"gsutil", "rm", "", every, BucketURL, finding.Uses},
		{"gsutil", "cors|acl|iam|lifecycle|web|defacl|versioning set|ch", "", every, BucketURL, finding.Publishes},
		{"gsutil", "setmeta", "", every, BucketURL, finding.Publishes},
		{"gcloud", "storage cp|rsync|mv", "", destination, BucketURL, finding.Publishes},
		{"gcloud", "storage buckets create|update|add-iam-policy-binding", "", every, BucketURL, finding.Declares},
		{"gcloud", "storage buckets delete", "", every, BucketURL, finding.Mentions},
		{"gcloud", "storage rm|sign-url", "", every, BucketURL, finding.Uses},
		{"gcloud", "config set project|core/project", "", first, GCPProject, finding.Declares},
		{"gcloud", "projects create|add-iam-policy-binding", "", first, GCPProject, finding.Declares},
		{"gcloud", "builds submit", "", "--tag -t", Image, finding.Publishes},
		{"gcloud", "emulators", "", "--project", GCPProject, finding.Mentions},
		{"gcloud", "* deploy|submit", "", "--project", GCPProject, finding.Declares},
		{"gcloud", "container clusters get-credentials", "", "--project", GCPProject, finding.Declares},
		{"gcloud bq", "", "", "--project --project_id", GCPProject, finding.Uses},
		{"firebase", "deploy", "", "--project -P", GCPProject, finding.Publishes},
	}
}

func azureCommands() []commandRule {
	account := Bucket("az")
	return []commandRule{
		{"az", "storage blob|file upload|upload-batch|sync", "", "--account-name", account, finding.Publishes},
		{"az", "storage blob service-properties update", "", "--account-name", account, finding.Publishes},
		{"az", "storage container create", "", "--account-name", account, finding.Publishes},
		{"az", "storage account create", "", "--name -n", account, finding.Declares},
		{"az", "storage", "", "--account-name", account, finding.Uses},
		{"az", "acr build", "", "--registry -r", NameOn("azurecr.io"), finding.Publishes},
		{"az", "acr import|create", "", "--name -n", NameOn("azurecr.io"), finding.Publishes},
		{"az", "acr login", "", "--name -n", NameOn("azurecr.io"), finding.Uses},
		{"az", "keyvault create", "", "--name -n", NameOn("vault.azure.net"), finding.Declares},
		{"az", "keyvault", "", "--vault-name", NameOn("vault.azure.net"), finding.Uses},
		{"az", "account set", "", "--subscription -s", AzureSubscription, finding.Declares},
		{"az", "webapp|functionapp deploy|up|create", "", "--name -n", NameOn("azurewebsites.net"), finding.Publishes},
		{"azcopy", "copy|cp|sync", "", destination, BucketURL, finding.Publishes},
	}
}

func packageCommands() []commandRule {
	return []commandRule{
		{"npm yarn pnpm bun", "publish", "", "--registry", Packages, finding.Publishes},
		{"npm yarn pnpm bun", "", "", "--registry", Packages, finding.Uses},
		{"npm yarn pnpm", "config set registry", "", first, DefaultRegistry("npm"), finding.Uses},
		{"twine uv", "upload|publish", "", "--repository-url --publish-url", Packages, finding.Publishes},
		{"pip pip3 uv", "", "", "--index-url -i --extra-index-url", Packages, finding.Uses},
		{"dotnet", "nuget push", "", "--source -s", Packages, finding.Publishes},
		{"nuget", "push", "", "-Source -source", Packages, finding.Publishes},
		{"mvn mvnw", "", "", "-DaltDeploymentRepository", mavenRepository, finding.Publishes},
		{"gem", "push", "", "--host", Packages, finding.Publishes},
	}
}

func forgeCommands() []commandRule {
	github, gitlab := repositoryOn("github.com"), repositoryOn("gitlab.com")
	return []commandRule{
		{"git", "push", "", first, gitURL, finding.Publishes},
		{"git", "clone|fetch|pull|ls-remote", "", first, gitURL, finding.Fetches},
		{"git", "remote add|set-url", "", destination, gitURL, finding.Uses},
		{"gh", "repo clone|fork|view", "", first, github, finding.Fetches},
		{"gh", "repo create|edit|sync", "", first, github, finding.Uses},
		{"gh", "api", "", first, githubAPIPath, finding.Uses},
		{"gh", "* download|view|list", "", "--repo -R", github, finding.Fetches},
		{"gh", "", "", "--repo -R", github, finding.Uses},
		{"glab", "repo clone|fork|view", "", first, gitlab, finding.Fetches},
		{"glab", "repo create", "", first, gitlab, finding.Uses},
		{"glab", "", "", "--repo -R", gitlab, finding.Uses},
	}
}

func hostCommands() []commandRule {
	const databases = "psql pg_dump pg_restore pg_isready createdb mysql mysqldump mysqladmin mariadb redis-cli valkey-cli " +
		"mongo mongosh mongodump mongorestore clickhouse-client"
	return []commandRule{
		{"scp rsync", "", "", destination, sshPath, finding.Publishes},
		{"scp rsync", "", "", every, sshPath, finding.Fetches},
		{"ssh sftp mosh ssh-copy-id lftp ftp", "", "", first, sshHost, finding.Uses},
		{"ssh", "", "", "-L", sshTunnel, finding.Uses},
		{"ssh scp sftp", "", "", "-J", sshHost, finding.Uses},
		{"ssh-keyscan nc ncat netcat telnet cqlsh", "", "", first, Host, finding.Uses},
		{"ping dig nslookup host traceroute", "", "", first, Host, finding.Fetches},
		{databases, "", "", "-h --host", Host, finding.Uses},
		{databases, "", "", every, HostURL, finding.Uses},
		{"sqlcmd", "", "", "-S", Host, finding.Uses},
		{"kubectl oc", "", "", "--server -s", Host, finding.Uses},
		{"oc argocd", "login", "", first, Host, finding.Uses},
		{"http https xh", "POST|PUT|PATCH|DELETE", "", first, Host, finding.Uses},
		{"http https xh", "GET|HEAD", "", first, Host, finding.Fetches},
		{"http https xh", "", "", first, Host, finding.Fetches},
		{"curl", "", "-T --upload-file", every, HostURL, finding.Publishes},
		{"curl wget", "", "", every, hostWithoutScheme, finding.Fetches},
		{"certbot", "", "--nginx --apache", "-d --domain --domains", Host, finding.Declares},
		{"certbot", "certonly|run", "", "-d --domain --domains", Host, finding.Declares},
	}
}

func platformCommands() []commandRule {
	return []commandRule{
		{"fly flyctl", "deploy", "", "--app -a", NameOn("fly.dev"), finding.Publishes},
		{"heroku", "", "", "--app -a", NameOn("herokuapp.com"), finding.Uses},
		{"wrangler", "r2 bucket create", "", first, Bucket("r2"), finding.Declares},
		{"wrangler", "r2 object put", "", first, Bucket("r2"), finding.Publishes},
		{"supabase", "", "", "--project-ref", NameOn("supabase.co"), finding.Publishes},
	}
}
