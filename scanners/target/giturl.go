package target

import (
	"path"
	"slices"
	"strings"

	"trustmap/internal/secret"
	"trustmap/internal/table"
)

// GitURL is the address of a git repository, without its credentials and port.
type GitURL struct {
	Host, Path string
	SSH        bool
}

// SplitGitURL reads the URL and scp forms. A local path gives the zero GitURL.
func SplitGitURL(text string) GitURL {
	if strings.Contains(text, "://") {
		u := SplitURL(text)
		if u.Scheme == "file" {
			return GitURL{}
		}
		return GitURL{table.Before(u.Hosts[0], ":"), u.Path, u.Scheme == "ssh"}
	}
	if user, rest, ok := strings.Cut(text, "@"); ok && !strings.Contains(user, "/") && strings.Contains(rest, ":") {
		text = rest
	}
	host, repository, ok := strings.Cut(text, ":")
	isLocal := !ok || len(host) < 2 || strings.ContainsAny(host, `/\`)
	isForHelper := strings.HasPrefix(repository, ":")
	if isLocal || isForHelper || strings.Contains(repository, "@") {
		return GitURL{}
	}
	return GitURL{host, repository, true}
}

// Address says where a git repository lives: under which org, and at which path.
type Address struct {
	Org  Target
	Path string // below the org; empty where it is not an identifier
}

// Name is the repository's own name.
func (r Address) Name() string { return after(r.Path, '/') }

func (r Address) String() string { return strings.TrimSuffix(r.Org.Name+"/"+r.Path, "/") }

// Address returns the org and the repository that the URL names. The org is not valid where the host is shared
// and the path names no tenant.
func (u GitURL) Address() Address {
	path, _, _ := strings.Cut(strings.Trim(table.Before(u.Path, "?#"), "/"), "//") // after which Terraform names a folder
	path = strings.TrimPrefix(path, "~/")
	if secret.IsToken(table.Before(path, "/")) {
		return Address{}
	}
	path = lower(path)
	parts := strings.Split(strings.TrimSuffix(path, ".git"), "/")
	org := FromHost(u.Host, path)
	switch {
	case org.Kind == SourceControl && org.Host() == "dev.azure.com":
		return newAddress(org, parts[len(parts)-1:])
	case org.Kind == SourceControl:
		return newAddress(org, parts[strings.Count(org.Name, "/"):])
	case org.Kind != Domain || org.IsWildcard() || isShared(org.Name):
		return Address{}
	}
	return onOwnServer(org.Name, parts)
}

// onOwnServer finds the group in a path on a server that is no known forge. A repository that lies right in a folder
// that everyone shares is an org by itself.
func onOwnServer(host string, parts []string) Address {
	if len(parts) == 1 {
		return newAddress(named(SourceControl, host), parts)
	}
	// Bitbucket Server, Gerrit and Azure DevOps Server put a word before the group that their ssh addresses lack.
	if len(parts) > 2 && table.MatchAny("scm a r tfs git", parts[0]) {
		parts = parts[1:]
	}
	org := groupOn(host, parts)
	return newAddress(org, parts[strings.Count(org.Name, "/"):])
}

// groupOn returns the org that ends with the first part of a path that is not everyone's folder.
func groupOn(host string, parts []string) Target {
	group := slices.IndexFunc(parts, func(part string) bool { return !sharedFolders().Has(part) })
	if group < 0 || !IsLabel(parts[group]) || isShared(parts[group]) { // a mirror has a forge's name there
		return Target{}
	}
	return named(SourceControl, host+"/"+strings.Join(parts[:group+1], "/"))
}

func newAddress(org Target, parts []string) Address {
	below := path.Join(parts...)
	if !org.Valid() {
		return Address{}
	}
	if !spelledWith("x"+below+"x", "-_./") || secret.InName(below) {
		below = ""
	}
	return Address{org, below}
}

// FromGit reads a git URL, npm's github:org/name, or a host and path as Go and Terraform write them.
func FromGit(text string) Address { return knownGitAddresses(text) }

var knownGitAddresses = table.Memo(fromGit)

func fromGit(text string) Address {
	text = strings.TrimPrefix(text, "git::")
	prefix, rest, hasColon := strings.Cut(text, ":")
	switch {
	case !hasColon:
		text = "https://" + text
	case prefix == "github" || prefix == "gitlab":
		return GitURL{Host: prefix + ".com", Path: rest}.Address()
	case prefix == "bitbucket":
		return GitURL{Host: "bitbucket.org", Path: rest}.Address()
	}
	return SplitGitURL(text).Address()
}
