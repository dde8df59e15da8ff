package formats

import (
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
)

// pipeRules says what the variables of Atlassian's pipes mean.
var pipeRules = []struct {
	pipes string
	rule  rule
}{
	{"*", declares("AWS_OIDC_ROLE_ARN", reader.AWSAccount)},
	{"*/aws-*", publishes("S3_BUCKET", reader.Bucket("s3"))},
	{"*/heroku-deploy", publishes("HEROKU_APP_NAME", reader.NameOn("herokuapp.com"))},
	{"*/google-* */firebase-deploy", declares("PROJECT PROJECT_ID", reader.GCPProject)},
	{"*/google-cloud-storage-deploy", publishes("BUCKET", reader.Bucket("gs"))},
	{"*/azure-web-apps-*", publishes("AZURE_APP_NAME", reader.NameOn("azurewebsites.net"))},
	{"*/ssh-run", declares("SERVER", reader.Host)},
	{"*/scp-deploy */rsync-deploy */sftp-deploy */ftp-deploy", publishes("SERVER", reader.Host)},
}

func readBitbucketPipelines(r reader.Reader) error {
	if forgeOf(r.Repo) == bitbucketForge {
		r.Sign("ci:bitbucket")
		defineRemote(r, remoteNames{
			whole: "BITBUCKET_REPO_FULL_NAME", owner: "BITBUCKET_WORKSPACE BITBUCKET_REPO_OWNER", name: "BITBUCKET_REPO_SLUG",
		})
	}
	return each(r, parseYAML, func(pipelines *tree.Node) {
		for command := range pipelines.All("**/script") {
			pipe, _, _ := strings.Cut(command.String("pipe"), ":")
			r.Mark(command.Get("pipe"), reader.Ignored, 0)
			for _, row := range pipeRules {
				if table.MatchAny(row.pipes, pipe) {
					r.Apply(command.Get("variables"), row.rule)
				}
			}
		}
		r.Walk(pipelines)
	})
}
