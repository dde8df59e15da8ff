package formats

import (
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
)

var pulumiSettings = []rule{
	declares("config/gcp:project config/google-native:project", reader.GCPProject),
	declares("config/aws:allowedAccountIds config/aws:assumeRole/roleArn", reader.AWSAccount),
	declares("config/azure-native:subscriptionId config/azure:subscriptionId", reader.AzureSubscription),
	ignores("**/secure encryptedkey encryptionsalt"),
}

// readPulumi reads a project, which may be a program in YAML, or the settings of a stack.
func readPulumi(r reader.Reader) error {
	if r.Env == finding.Production {
		r.Sign("production:Pulumi")
	}
	return each(r, parseYAML, func(file *tree.Node) {
		r.Define(file.Get("variables"), "")
		for resource := range file.All("resources/*") {
			properties := resource.Get("properties")
			if properties != nil {
				readConstruct(r, pulumiClass(resource.String("type")), properties)
			}
		}
		inState := r.With(func(d *finding.Detail) { d.State = true })
		takeAll(inState, file, declares("backend/url", reader.BucketURL))
		r.Walk(file, pulumiSettings...)
	})
}

// pulumiClass turns a type, aws:s3:Bucket or aws:s3/bucket:Bucket, into the name that a program would call.
func pulumiClass(token string) string {
	parts := strings.Split(strings.ToLower(token), ":")
	for i, part := range parts {
		parts[i] = table.Before(part, "/")
	}
	return strings.Join(parts, ".")
}
