package target

import (
	"strings"

	"trustmap/internal/secret"
	"trustmap/internal/table"
)

// AnyScheme marks a bucket that a file names without saying on which cloud it is.
const AnyScheme = "bucket"

// NewBucket returns a bucket if the name obeys its cloud's rules.
func NewBucket(scheme, name string) Target {
	name = lower(name)
	marks, longest := "-._", 63
	switch scheme {
	case "gs", AnyScheme:
		if strings.Contains(name, ".") {
			longest = 222
		}
	case "r2":
		marks = "-"
	case "az":
		marks, longest = "", 24
	}
	fits := 3 <= len(name) && len(name) <= longest
	isNumeric := strings.Trim(name, "0123456789.") == ""
	if !fits || isNumeric || !spelledWith(name, marks) || strings.Contains(name, "..") {
		return Target{}
	}
	return named(Bucket, scheme+"://"+name)
}

// AWSAccount returns an account if the id has twelve digits.
func AWSAccount(id string) Target {
	if len(id) != 12 || !isDigits(id) {
		return Target{}
	}
	return Target{"aws:" + id, Cloud}
}

// GCPProject returns a project if the id obeys Google's rules. A project number is not an id.
func GCPProject(id string) Target {
	if len(id) < 6 || len(id) > 30 || id[0] < 'a' || !spelledWith(id, "-") {
		return Target{}
	}
	return named(Cloud, "gcp:"+id)
}

// AzureSubscription returns a subscription if the id is a GUID.
func AzureSubscription(id string) Target {
	id = lower(id)
	if !secret.IsUUID(id) {
		return Target{}
	}
	return Target{"azure:" + id, Cloud}
}

// Account returns the cloud account that is part of a target's name, as in an ECR host or gcr.io/project.
func (t Target) Account() Target {
	if t.Kind == Cloud {
		return Target{}
	}
	host := t.Host()
	switch {
	case table.MatchAny("*.dkr.ecr* *.dkr-ecr.*", host):
		return AWSAccount(t.Identity().Label)
	case strings.Contains(host, ".d.codeartifact."):
		return AWSAccount(after(t.Identity().Label, '-'))
	case t.Kind == Registry && table.MatchAny("gcr.io *.gcr.io *.pkg.dev", host):
		return GCPProject(t.Identity().Label)
	case strings.HasSuffix(host, ".cloudfunctions.net"):
		_, rest, _ := strings.Cut(t.Identity().Label, "-") // the region is two words
		_, project, _ := strings.Cut(rest, "-")
		return GCPProject(project)
	case table.MatchAny("*.firebaseapp.com *.firebasestorage.app *.appspot.com", t.ID()):
		return t.appEngineProject()
	}
	return Target{}
}

// appEngineProject reads staging.PROJECT.appspot.com for a bucket, and service-dot-PROJECT.appspot.com for a host.
func (t Target) appEngineProject() Target {
	if t.Kind == Bucket {
		return GCPProject(after(strings.TrimSuffix(t.ID(), "."+lastTwoLabels(t.ID())), '.'))
	}
	return GCPProject(after(strings.ReplaceAll(t.Identity().Label, "-dot-", "."), '.'))
}
