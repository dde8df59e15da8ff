package target

import (
	"errors"
	"fmt"
	"strings"

	"trustmap/internal/table"
)

// ErrNotATarget does not repeat the text, which may hold a credential.
var ErrNotATarget = errors.New("not a host, URL, subnet, org, bucket, registry or cloud account")

// Parse reads a target as a person types it: its name, a URL, a git address or an image reference. Every target's
// name reads as that target.
func Parse(text string) (Target, error) {
	t := knownTargets(strings.TrimSpace(text))
	if !t.Valid() {
		return Target{}, ErrNotATarget
	}
	return t, nil
}

var knownTargets = table.Memo(parse)

func parse(text string) Target {
	if strings.ContainsAny(text, " \t\r\n,") {
		return Target{}
	}
	if subnet, ok := parseSubnet(text); ok {
		return fromSubnet(subnet)
	}
	scheme, id, _ := strings.Cut(lower(text), ":")
	alias := FromSSHAlias(strings.TrimPrefix(id, "//"))
	switch {
	case scheme == "aws":
		return AWSAccount(id)
	case scheme == "gcp":
		return GCPProject(id)
	case scheme == "azure":
		return AzureSubscription(id)
	case scheme == "arn" && strings.Contains(id, ":s3:::"):
		return FromURL("s3://" + after(id, ':'))
	case scheme == "ssh" && alias.Valid():
		return alias
	case strings.HasPrefix(text, "*.") && spelledWith(lower(text[2:]), "-"):
		return named(Domain, lower(text)) // a wildcard on a top-level domain, so that its refusal can be given
	case strings.HasPrefix(text, "git@"), strings.HasSuffix(text, ".git") && bucketSchemes[scheme] == "":
		return FromGit(text).Org
	}
	return fromAddress(text)
}

// fromAddress reads a URL, or a host with or without a path.
func fromAddress(text string) Target {
	url, t := SplitURL(text), FromURL(text)
	path := strings.Trim(table.Before(url.Path, "?#"), "/")
	if t.Kind != Domain || path == "" || t.IsWildcard() {
		return t
	}
	tenant := tenantOfPage(url.Hosts[0], path)
	if tenant.Valid() {
		return tenant
	}
	if t.Refusal() != "" || isSite(t.Name) {
		return t
	}
	if t.IsAddress() && isDigits(path) && url.Scheme == "" {
		return Target{} // a subnet with a slip in it
	}
	return belowOwnHost(t, lower(path), url.Scheme == "")
}

// belowOwnHost reads a path on a host that is no known service. On a forge it gives the org. A single word without a
// scheme is a name, and is kept. Any other path is a page, and stands for its host.
func belowOwnHost(host Target, path string, isBare bool) Target {
	name, first := host.Name+"/"+path, table.Before(path, "/")
	isName := isBare && groupOn(host.Name, strings.Split(path, "/")).Name == name
	if isName && !isNoForge(host.Name, first) {
		return Target{name, SourceControl}
	}
	if isName || isBare && IsLabel(path) {
		return named(Domain, name)
	}
	org := GitURL{Host: host.Name, Path: path + "/x"}.Address().Org
	if org.Valid() && forgeLabels().Has(table.Before(host.Name, ".-")) && !reservedPaths().Has(first) {
		return org
	}
	return host
}

// ParseTrusted is Parse for a target that is to be trusted. It refuses what is never trusted, and an address on a
// service for which it could only give the whole service.
func ParseTrusted(text string) (Target, error) {
	t, err := Parse(text)
	if err != nil {
		return Target{}, err
	}
	refusal := t.Refusal()
	if refusal != "" {
		return Target{}, fmt.Errorf("%s is never trusted: it is %s", t.Name, refusal)
	}
	if strings.Contains(text, "/") && t.Name == t.Host() && isSite(t.Name) {
		return Target{}, fmt.Errorf("%s serves many customers, and the address does not say which one is yours", t.Name)
	}
	return t, nil
}

// ParseOrg reads an org as a person types it.
func ParseOrg(text string) (Target, error) {
	t, err := ParseTrusted(text)
	if err != nil && !errors.Is(err, ErrNotATarget) {
		return Target{}, err
	}
	if t.Kind == Domain && !t.IsSubnet() && !t.isPageTenant() {
		t = FromGit(strings.TrimSuffix(strings.TrimSpace(text), "/") + "/x").Org
	}
	if t.Kind != SourceControl {
		return Target{}, errors.New("not an org; give it with its host, as in github.com/acme")
	}
	return t, nil
}

// ParseDomain reads a domain that a person says is theirs, with all that lies under it.
func ParseDomain(text string) (Target, error) {
	text = strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(text), "*."), ".")
	all, err := Parse("*." + text)
	if err != nil || all.Host() != lower(text) {
		return Target{}, errors.New("not a domain; give it alone, as in acme.com")
	}
	refusal := all.Refusal()
	if refusal == SharedPlatform {
		refusal = "a shared platform, where anyone can get a host"
	}
	if refusal != "" {
		return Target{}, fmt.Errorf("%s cannot be one team's domain: it is %s", all.Host(), refusal)
	}
	return Target{all.Host(), Domain}, nil
}
