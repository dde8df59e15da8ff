// Package target names the destinations that trustmap can trust. Every Target comes from a constructor here, which
// validates it, so a Target's name is always an identifier and never free text or a credential.
package target

import (
	"net/netip"
	"strings"

	"golang.org/x/net/publicsuffix"

	"trustmap/internal/secret"
	"trustmap/internal/table"
)

// Kind is the sort of destination.
type Kind string

// The kinds.
const (
	SourceControl Kind = "source-control"
	Domain        Kind = "domain"
	Bucket        Kind = "bucket"
	Registry      Kind = "registry"
	Cloud         Kind = "cloud"
)

// Kinds lists the kinds in the order in which they are shown.
var Kinds = []Kind{SourceControl, Cloud, Domain, Bucket, Registry}

// Target is one destination. The zero Target stands for none.
type Target struct {
	Name string `json:"target"`
	Kind Kind   `json:"kind"`
}

func named(kind Kind, name string) Target {
	if secret.InName(name) {
		return Target{}
	}
	return Target{name, kind}
}

// Valid reports whether a constructor found a target.
func (t Target) Valid() bool { return t.Name != "" }

// Scheme is "s3" for s3://name and "aws" for aws:id; it is empty for the other kinds.
func (t Target) Scheme() string {
	if t.Kind != Bucket && t.Kind != Cloud {
		return ""
	}
	scheme, _, _ := strings.Cut(t.Name, ":")
	return scheme
}

// ID is the name without its scheme.
func (t Target) ID() string {
	return strings.TrimLeft(strings.TrimPrefix(t.Name, t.Scheme()), ":/")
}

// Host is the host in the name, or the parent of a wildcard. Buckets, accounts and ssh aliases have none.
func (t Target) Host() string {
	if t.Scheme() != "" || t.IsSSHAlias() {
		return ""
	}
	host, _, _ := strings.Cut(strings.TrimPrefix(t.Name, "*."), "/")
	return host
}

// IsWildcard reports whether the target is *.parent.
func (t Target) IsWildcard() bool { return strings.HasPrefix(t.Name, "*.") }

// IsAddress reports whether the target's host is an IP address, as that of a subnet is.
func (t Target) IsAddress() bool { return isAddress(t.Host()) }

// IsInternal reports whether the target's host lies under a suffix that public DNS does not serve.
func (t Target) IsInternal() bool { return internalSuffixes().HasDomain(t.Host()) }

// Covers reports whether a wildcard includes another host, or a subnet an address or a smaller subnet.
func Covers(wide, name string) bool {
	if name == wide {
		return false
	}
	if strings.HasPrefix(wide, "*.") {
		return !strings.Contains(name, "/") && strings.HasSuffix(name, wide[1:])
	}
	return subnetCovers(wide, name)
}

// Identity says who a target's name belongs to.
type Identity struct {
	// Platform is the shared platform that the target is a tenant of, if any.
	Platform *Platform
	// Label is the name that its owner chose: acme in api.acme.co.uk, acme.jfrog.io, ghcr.io/acme and s3://acme.
	Label string
	// Domain is all that one owner holds: the registrable domain, or the tenancy on a platform.
	Domain string
}

// Identity splits the target's name into its platform, label and domain.
func (t Target) Identity() Identity {
	host := t.Host()
	if host == "" || isAddress(host) {
		return Identity{Label: t.ID(), Domain: t.Name}
	}
	platform, tenant := lookup(host)
	switch {
	case platform != nil && tenant == "" && strings.Contains(t.Name, "/"), t.isPageTenant():
		return Identity{platform, strings.TrimPrefix(after(t.Name, '/'), "@"), t.Name}
	case platform != nil:
		start := strings.LastIndexByte(tenant, '.') + 1
		return Identity{platform, tenant[start:], host[start:]}
	}
	domain := registrable(host)
	return Identity{Label: table.Before(domain, "."), Domain: domain}
}

// registrable returns the domain that one owner holds, or the host itself if it is a public suffix.
func registrable(host string) string {
	domain, err := publicsuffix.EffectiveTLDPlusOne(host)
	if err != nil {
		return host
	}
	if above, ok := strings.CutSuffix(host, "."+domain); ok && umbrellas().Has(domain) {
		return after(above, '.') + "." + domain
	}
	return domain
}

func isAddress(host string) bool {
	if host == "" || host[len(host)-1] > '9' {
		return false
	}
	_, err := netip.ParseAddr(host)
	return err == nil
}

// spelledWith reports whether a name consists of lower-case letters and digits, with the given marks inside it.
func spelledWith(name, marks string) bool {
	for i := range len(name) {
		c := name[i]
		if ('a' <= c && c <= 'z') || ('0' <= c && c <= '9') {
			continue
		}
		if i == 0 || i == len(name)-1 || strings.IndexByte(marks, c) < 0 {
			return false
		}
	}
	return name != ""
}

// lower folds ASCII letters only: strings.ToLower would turn the Kelvin sign into a "k".
func lower(text string) string {
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, text)
}

func isDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// after returns the text that follows the last mark, or all of it.
func after(text string, mark byte) string { return text[strings.LastIndexByte(text, mark)+1:] }
