package target

import (
	"path"
	"strings"

	"trustmap/internal/secret"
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
		host, _, _ := strings.Cut(u.Hosts[0], ":")
		return GitURL{host, u.Path, u.Scheme == "ssh"}
	}
	if user, rest, ok := strings.Cut(text, "@"); ok && !strings.Contains(user, "/") && strings.Contains(rest, ":") {
		text = rest
	}
	host, repository, ok := strings.Cut(text, ":")
	if strings.HasPrefix(repository, ":") {
		return GitURL{} // helper::address
	}
	if !ok || len(host) < 2 || strings.ContainsAny(host, `/\`) || strings.Contains(repository, "@") {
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
func (r Address) Name() string { return r.Path[strings.LastIndexByte(r.Path, '/')+1:] }

func (r Address) String() string { return strings.TrimSuffix(r.Org.Name+"/"+r.Path, "/") }

// Address returns the org and the repository that the URL names. The org is not valid where the host is shared
// and the path names no tenant.
func (u GitURL) Address() Address {
	if first, _, _ := strings.Cut(strings.TrimLeft(u.Path, "/"), "/"); secret.IsToken(first) {
		return Address{}
	}
	clean := lower(u.Path[:strings.IndexAny(u.Path+"?", "?#")])
	clean, _, _ = strings.Cut(strings.Trim(clean, "/"), "//")
	parts := strings.Split(strings.TrimSuffix(clean, ".git"), "/")
	org := FromHost(u.Host, clean)
	switch {
	case org.Kind == SourceControl && org.Host() == "dev.azure.com":
		parts = parts[len(parts)-1:]
	case org.Kind == SourceControl:
		parts = parts[1:]
	case org.Kind != Domain || org.IsWildcard() || isShared(org.Name):
		return Address{}
	default:
		// Bitbucket Server, Gerrit and Azure DevOps Server put a word of their own before the group.
		if len(parts) > 2 && (parts[0] == "scm" || parts[0] == "a" || parts[0] == "tfs" || parts[0] == "git") {
			parts = parts[1:]
		}
		org.Kind = SourceControl
		if len(parts) > 1 {
			if !IsLabel(parts[0]) {
				return Address{}
			}
			org, parts = named(SourceControl, org.Name+"/"+parts[0]), parts[1:]
		}
	}
	below := path.Join(parts...)
	if !spelledWith("x"+below+"x", "-_./") || !named(SourceControl, below).Valid() {
		below = ""
	}
	return Address{org, below}
}

// FromGit reads a git URL, npm's github:org/name, or a host and path as Go and Terraform write them.
func FromGit(text string) Address {
	text = strings.TrimPrefix(text, "git::")
	for prefix, host := range map[string]string{"github:": "github.com", "gitlab:": "gitlab.com", "bitbucket:": "bitbucket.org"} {
		if rest, ok := strings.CutPrefix(text, prefix); ok {
			return GitURL{Host: host, Path: rest}.Address()
		}
	}
	if !strings.Contains(text, ":") {
		text = "https://" + text
	}
	return SplitGitURL(text).Address()
}
