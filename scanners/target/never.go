package target

import (
	"net/netip"
	"strings"

	"golang.org/x/net/publicsuffix"
)

// Refusal is why a target is never trusted, whoever asks.
type Refusal string

// The refusals.
const (
	DropSite       Refusal = "a paste, tunnel or request-bin service, through which anyone can receive data"
	Metadata       Refusal = "a cloud metadata address, which hands out credentials"
	PublicSuffix   Refusal = "a public suffix, under which anyone can register a name"
	SharedPlatform Refusal = "a wildcard on a shared platform, where anyone can get a host"
	SharedHost     Refusal = "a shared host without its tenant"
	PublicSubnet   Refusal = "a subnet with public addresses, which may be anyone's"
	HugeSubnet     Refusal = "a subnet of more than a million addresses, which other networks use too"
)

// Refusal returns why the target is never trusted, or "" if it can be.
func (t Target) Refusal() Refusal {
	host := t.Host()
	switch {
	case host == "":
		return ""
	case t.IsSubnet():
		return subnetRefusal(netip.MustParsePrefix(t.Name))
	case metadataHosts().Has(host), isAddress(host) && strings.HasPrefix(host, "169.254."):
		return Metadata
	case isAddress(host):
		return ""
	case dropSites().HasDomain(host):
		return DropSite
	case t.IsWildcard() && spansTenants(host):
		return SharedPlatform
	case t.isTenant():
		return ""
	case isShared(host):
		return SharedHost
	case isPublicSuffix(host), t.IsWildcard() && spansOwners(host):
		return PublicSuffix
	}
	return ""
}

func (t Target) isTenant() bool {
	platform, tenant := lookup(t.Host())
	hasTenantInPath := platform != nil && platform.inPath && t.Name != t.Host()
	return tenant != "" || hasTenantInPath || t.isPageTenant()
}

// spansTenants reports whether the hosts under a domain belong to different customers of a platform.
func spansTenants(domain string) bool {
	platform, _ := lookup(domain)
	return isShared(domain) || hasTenantsBelow(domain) || platform != nil && isPublicSuffix(domain)
}

// spansOwners reports whether the hosts under a domain have different owners, though it is no public suffix.
func spansOwners(domain string) bool {
	return localSuffixes().Has(domain) || umbrellas().Has(domain) || hasPublicChildren(domain)
}

func isPublicSuffix(domain string) bool {
	suffix, _ := publicsuffix.PublicSuffix(domain)
	return suffix == domain || domain == "home.arpa"
}

// hasPublicChildren reports whether the names right below a domain are public suffixes, as those of kawasaki.jp are.
func hasPublicChildren(domain string) bool {
	suffix, _ := publicsuffix.PublicSuffix("x." + domain)
	return strings.HasPrefix(suffix, "x.")
}

// IsLocal reports whether the target is this machine, this cluster, or a name reserved for tests.
func (t Target) IsLocal() bool {
	host := t.Host()
	if isAddress(host) {
		address := netip.MustParseAddr(host)
		return address.IsLoopback() || address.IsUnspecified() || address.IsMulticast() || strings.HasPrefix(host, "255.")
	}
	return localSuffixes().HasDomain(host) || strings.HasPrefix(host, "localhost.")
}
