package reader

import (
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/target"
)

// resourceName reads the account, project or subscription out of the name of a cloud resource. It reports whether
// the word can be nothing else.
func (r Reader) resourceName(word string, line int, role finding.Role) bool {
	switch {
	case strings.HasPrefix(word, "arn:"):
		r.arn(word, line, role)
		return true
	case strings.HasSuffix(word, serviceAccounts):
		r.serviceAccount(word, line, role)
		return true
	case table.Match("sqs.*.amazonaws.com/*", word):
		_, queue, _ := strings.Cut(word, "/")
		r.Found(target.AWSAccount(table.Before(queue, "/")), role, line)
	case strings.Contains(word, "subscriptions/") || strings.Contains(word, "projects/"):
		r.resourcePath(word, line, role)
	}
	return false
}

// offeredResources are those that one account offers to others: code to download, and places to send events to.
const offeredResources = "*:layer:* *:serverlessrepo:* *:sns:* *:destination:* *:event-bus/* *:user/* *:marketplace* *:accesspoint/*"

func (r Reader) arn(arn string, line int, role finding.Role) {
	r.Found(bucketInARN(arn), role, line)
	switch {
	case strings.HasSuffix(arn, ":root"): // which is only ever named to grant it access
		r, role = r.withParty(finding.LetIn), min(role, finding.Fetches)
	case table.MatchAny(offeredResources, arn):
		role = min(role, finding.Fetches)
	}
	r.Found(parseAccount(arn), role, line)
}

const serviceAccounts = ".iam.gserviceaccount.com"

func (r Reader) serviceAccount(address string, line int, role finding.Role) {
	name, project, _ := strings.Cut(strings.TrimSuffix(address, serviceAccounts), "@")
	// An agent of one of Google's services has the customer's project number in its name, and Google's project after the @.
	isAgent := table.MatchAny("*service-* *project-*", name) && strings.ContainsAny(name, "0123456789"+target.Unknown)
	switch {
	case isAgent:
		role = finding.Mentions
	case strings.Contains(name, ":"): // serviceAccount:... is a member of a policy
		r, role = r.withParty(finding.LetIn), min(role, finding.Fetches)
	}
	r.Found(target.GCPProject(project), role, line)
}

// resourcePath reads Azure's subscriptions/ID/... and Google's projects/ID/....
func (r Reader) resourcePath(word string, line int, role finding.Role) {
	const collections = "locations topics subscriptions secrets serviceAccounts regions zones instances databases datasets"
	parts := strings.SplitN(word, "/", 8)
	for i := range len(parts) - 1 {
		switch {
		case parts[i] == "subscriptions":
			r.Found(target.AzureSubscription(parts[i+1]), role, line)
		case parts[i] == "projects" && i+2 < len(parts) && table.MatchAny(collections, parts[i+2]):
			r.Found(target.GCPProject(parts[i+1]), role, line)
		}
	}
}

func parseAccount(text string) target.Target {
	fields := strings.SplitN(text, ":", 6) // arn:partition:service:region:account:resource
	if len(fields) == 6 && fields[0] == "arn" {
		return target.AWSAccount(fields[4])
	}
	return target.AWSAccount(text)
}

func bucketInARN(arn string) target.Target {
	_, resource, _ := strings.Cut(arn, ":s3:::")
	return target.NewBucket("s3", table.Before(resource, "/"))
}
