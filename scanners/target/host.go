package target

import (
	"strings"

	"golang.org/x/net/publicsuffix"

	"trustmap/internal/secret"
	"trustmap/internal/table"
)

// CleanHost returns a host in lower case and without its port, or "" if it is not the name of a host: it must be an
// IPv4 address, or end in a real, internal or local suffix.
func CleanHost(text string) string {
	host, port, _ := strings.Cut(text, ":")
	if strings.Trim(port, "0123456789") != "" && !strings.Contains(port, Unknown) {
		return ""
	}
	if len(host) > 254 || !strings.Contains(strings.TrimSuffix(host, "."), ".") || hasBlank(host) {
		return ""
	}
	if secret.InName(host) { // a token is easier to tell before it is lower-cased
		return ""
	}
	host = strings.TrimSuffix(lower(host), ".")
	for label := range strings.SplitSeq(host, ".") {
		if len(label) > 63 || !spelledWith(label, "-") {
			return ""
		}
	}
	if hasPublicSuffix(host) || isAddress(host) || hasPrivateSuffix(host) {
		return host
	}
	return ""
}

func hasPublicSuffix(host string) bool {
	// The list knows a top-level domain by a rule of its own (com), or by one for what lies below it (*.ck, co.za).
	suffix, icann := publicsuffix.PublicSuffix(host)
	return icann || strings.Contains(suffix, ".")
}

func hasPrivateSuffix(host string) bool {
	return internalSuffixes().HasDomain(host) || localSuffixes().HasDomain(host)
}

// hasBlank finds a word that sed is meant to replace, as in app-ENVIRONMENT.acme.com.
func hasBlank(host string) bool {
	if host == lower(host) || host == strings.ToUpper(host) {
		return false
	}
	return blanks().Has(strings.FieldsFunc(host, func(c rune) bool { return c == '.' || c == '-' })...)
}

// Unknown stands in a text for a part that could not be resolved. No name may hold it, so a name that is partly
// unknown is dropped whole, while an unknown port, path or tag does no harm.
const Unknown = "\uE000"

// FromHost returns the target behind a host and a path: a tenant of a platform, a bucket, or else the host itself.
func FromHost(host, path string) Target {
	if parent, ok := strings.CutPrefix(host, "*."); ok {
		parent = CleanHost(parent)
		if parent == "" || isAddress(parent) {
			return Target{}
		}
		return named(Domain, "*."+parent)
	}
	host = CleanHost(host)
	if host == "" {
		return Target{}
	}
	if org, ok := strings.CutSuffix(host, ".visualstudio.com"); ok {
		host, path = fromVisualStudio(org, path)
	}
	platform, tenant := lookup(host)
	switch {
	case platform == nil:
		return named(Domain, host)
	case platform.inPath:
		return platform.tenantInPath(host, path)
	case tenant == "":
		return named(Domain, host)
	case platform.Kind == Bucket:
		return NewBucket(platform.scheme, tenant)
	}
	return named(platform.Kind, host)
}

// fromVisualStudio rewrites Azure DevOps' older hosts, which have the org in front, as today's.
func fromVisualStudio(org, path string) (newHost, newPath string) {
	org, isFeed := strings.CutSuffix(org, ".pkgs")
	isMicrosofts := table.MatchAny("vs-ssh marketplace code *.*", org) || isReserved(org)
	switch {
	case isMicrosofts:
		return org + ".visualstudio.com", path
	case isFeed || strings.Contains(path, "_packaging"):
		return "pkgs.dev.azure.com", org
	}
	return "dev.azure.com", org + "/" + path
}

// IsLabel reports whether a name can be a tenant or an org.
func IsLabel(name string) bool {
	return len(name) <= 64 && spelledWith(strings.TrimPrefix(name, "~"), "-_.") && !strings.HasSuffix(name, ".git")
}

// AsRegistry returns a plain host as a registry, and any other target as it is.
func (t Target) AsRegistry() Target {
	if t.Kind == Domain && !t.IsWildcard() {
		t.Kind = Registry
	}
	return t
}

// S3Endpoint returns the endpoint in a host such as name.ams3.digitaloceanspaces.com, or "" for any other host.
func S3Endpoint(host string) string {
	host = CleanHost(host)
	platform, tenant := lookup(host)
	if platform == nil || !platform.otherS3 || tenant == "" {
		return ""
	}
	return strings.Replace(strings.TrimPrefix(host, tenant+"."), ".cdn.", ".", 1)
}
