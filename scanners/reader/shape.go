package reader

import (
	"strings"

	"trustmap/scanners/target"
)

// Shape is a way to read a value as a target.
type Shape struct {
	parse     func(text string) target.Target
	single    bool // the value is never a list, so a space or a comma makes it no name at all
	hosts     bool
	zone      bool
	images    bool
	built     bool
	defaultOf string
	special   special
}

// special marks the shapes that tell the walk what to do with a subtree.
type special uint8

const (
	ignored special = iota + 1
	anything
	script
)

// The shapes.
var (
	// Ignored is a subtree that is not read.
	Ignored = Shape{special: ignored}
	// Anything is a subtree that is read by the general rules, with no stronger role than the rule's.
	Anything = Shape{special: anything}
	// Script is shell text, or a list of commands.
	Script = Shape{special: script}

	// Host is a host, a URL or a route pattern.
	Host = Shape{parse: parseHost, hosts: true}
	// Zone is a DNS zone.
	Zone = Shape{parse: parseHost, hosts: true, zone: true}
	// Image is an image reference.
	Image = Shape{parse: target.FromImage, images: true}
	// BuiltImage is the name given to a build. Until it is pushed, acme/app says nothing about Docker Hub.
	BuiltImage = Shape{parse: target.FromImage, images: true, built: true}
	// ImageRegistry is a container registry: a host, with or without a path, or a Docker Hub namespace.
	ImageRegistry = Shape{parse: func(text string) target.Target {
		return target.FromImage(strings.TrimSuffix(text, "/") + "/" + target.Unknown)
	}, images: true}
	// Packages is the URL of a package registry.
	Packages = Shape{parse: func(text string) target.Target {
		if strings.HasSuffix(text, ".git") {
			return target.FromGit(text).Org
		}
		return target.FromURL(text).AsRegistry()
	}}
	// PackagesURL is Packages among values that may be something else, such as a repository's name.
	PackagesURL = Packages.onlyWith("://")
	// HostURL is Host among values that may be paths.
	HostURL = Host.onlyWith("://")
	// QualifiedImage is an image that names its registry; one that does not is given a registry elsewhere.
	QualifiedImage = Image.onlyWith(".")
	// ServiceImage is a compose service's name, a colon and an image.
	ServiceImage = Shape{images: true, parse: func(text string) target.Target {
		return target.FromImage(text[strings.IndexByte(text, ':')+1:])
	}}
	// Git is the address of a git repository.
	Git = Shape{parse: func(text string) target.Target { return target.FromGit(text).Org }}
	// AWSAccount is an account's id, or an ARN in the account.
	AWSAccount = Shape{parse: parseAccount}
	// GCPProject is a project's id.
	GCPProject = Shape{single: true, parse: func(text string) target.Target {
		return target.GCPProject(strings.TrimPrefix(text, "projects/"))
	}}
	// AzureSubscription is a subscription's id.
	AzureSubscription = Shape{parse: func(text string) target.Target {
		return target.AzureSubscription(strings.TrimPrefix(text, "/subscriptions/"))
	}}
	// BucketURL is a bucket with its scheme, and nothing else: the other operand of a copy is a local path.
	BucketURL = Shape{parse: func(text string) target.Target {
		t := target.FromURL(text)
		if t.Kind != target.Bucket {
			return target.Target{}
		}
		return t
	}}
)

// onlyWith returns the shape for those values alone that hold a mark.
func (s Shape) onlyWith(mark string) Shape {
	parse := s.parse
	s.parse = func(text string) target.Target {
		if !strings.Contains(text, mark) {
			return target.Target{}
		}
		return parse(text)
	}
	return s
}

// Bucket is a bucket's name, URL or ARN. A bare name gets the given scheme.
func Bucket(scheme string) Shape {
	return Shape{single: true, parse: func(text string) target.Target {
		t := BucketURL.parse(text)
		if t.Valid() || strings.Contains(text, "://") {
			return t
		}
		if strings.HasPrefix(text, "arn:") {
			return bucketInARN(text)
		}
		name, _, _ := strings.Cut(text, "/")
		if name != strings.ToLower(name) { // no cloud allows capitals: this is the name of a variable or a resource
			return target.Target{}
		}
		return target.NewBucket(scheme, name)
	}}
}

// DefaultRegistry is the URL of a registry that replaces an ecosystem's public one.
func DefaultRegistry(ecosystem string) Shape {
	return Shape{parse: Packages.parse, defaultOf: ecosystem}
}

// NameOn is the name of something whose host is the name under a platform's suffix, as a Fly app's is.
func NameOn(suffix string) Shape {
	return Shape{single: true, images: suffix == "azurecr.io", parse: func(name string) target.Target {
		if strings.Contains(name, ".") {
			return target.Target{}
		}
		return target.FromHost(name+"."+suffix, "")
	}}
}

// isProse tells a sentence from a list of hosts. Cut at its spaces, "db.one of dev or prod" would give a host.
func isProse(text string) bool {
	return strings.Contains(text, " ") && len(strings.Fields(text)) > strings.Count(text, ".")+1 && !strings.Contains(text, "://")
}

func parseHost(text string) target.Target {
	if strings.Contains(text, "://") {
		return target.FromURL(text)
	}
	if strings.Contains(text, "@") && !strings.Contains(text, ":") {
		return target.Target{} // an email address
	}
	if !strings.HasPrefix(text, "*.") {
		text = strings.TrimLeft(text, "*.") // a route's *acme.com, a cookie's .acme.com
	}
	t := target.FromURL(text)
	isRange := t.IsAddress() && strings.Contains(text, "/")
	if t.Kind == target.Domain && (isRange || isField(t.Name)) {
		return target.Target{}
	}
	return t
}

// isField recognises db.host and user.email, whose endings are top-level domains too.
func isField(name string) bool {
	_, afterFirst, _ := strings.Cut(name, ".")
	last := name[strings.LastIndexByte(name, '.')+1:]
	return fieldEndings().Has(afterFirst) || fieldEndings()[last] == "always"
}
