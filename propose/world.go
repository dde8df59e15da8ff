package propose

import (
	_ "embed"
	"slices"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/target"
)

//go:embed world.txt
var worldTable string

var (
	publicServices     = table.Section(worldTable, "service")
	projectSites       = table.Section(worldTable, "site")
	publicTenants      = table.Section(worldTable, "tenant")
	vendorAccounts     = table.Section(worldTable, "account")
	publicProjects     = table.Section(worldTable, "project")
	publicBuckets      = table.Section(worldTable, "bucket")
	placeholderWords   = table.Section(worldTable, "placeholder")
	genericWords       = table.Section(worldTable, "generic")
	orgSuffixes        = table.Section(worldTable, "org suffix")
	joinedSuffixes     = table.Section(worldTable, "joined suffix")
	assetSuffixes      = table.Section(worldTable, "asset suffix")
	namePrefixes       = table.Section(worldTable, "name prefix")
	selfHostedProducts = table.Section(worldTable, "self-hosted")
	madeUpStarts       = table.Section(worldTable, "made up")
	commonWords        = table.Section(worldTable, "common")
)

//go:embed ordinary.txt
var ordinaryTable string

var ordinaryWords = table.Section(ordinaryTable, "ordinary")

// isOrdinary reports whether a word, or its singular, is everyday English.
func isOrdinary(word string) bool { return ordinaryWords().Has(word, strings.TrimSuffix(word, "s")) }

// isVendors also holds for an open-source project's site, unless the org is named after that project.
func (e *estate) isVendors(s *subject) bool {
	if s.isPlainHost() && projectSites().Has(s.identity.Domain) {
		isFirstWord := func(org name) bool { return len(org.words) > 0 && org.words[0] == s.identity.Label }
		return !e.spellings.Has(joined(s.identity.Label), joined(s.identity.Domain)) && !slices.ContainsFunc(e.names, isFirstWord)
	}
	return isVendors(s.Target, s.identity) && (s.Kind == target.Domain || s.isPlainHost() || !e.isNamedAfter(s.identity.Label))
}

// isNamedAfter reports whether the org is the project behind a public bucket or tenant, as tillworkshq is behind
// tillworks-releases. tillworks-labs and tillworksfans are other parties.
func (e *estate) isNamedAfter(label string) bool {
	project := table.Before(label, "-_.")
	for owner := range e.owners {
		if isNearly(owner, project) && !strings.Contains(owner, "-") && isDistinctive(project) {
			return true
		}
	}
	return false
}

// isVendors reports whether a target is known to be a public service's or a vendor's.
func isVendors(t target.Target, identity target.Identity) bool {
	switch t.Scheme() {
	case "aws":
		return vendorAccounts().Has(t.ID())
	case "gcp":
		return publicProjects().Has(t.ID()) || strings.HasPrefix(t.ID(), "gcp-sa-") || publicTenants().Has("gcr.io/"+t.ID())
	case "s3", "gs":
		for pattern := range publicBuckets() {
			if table.Match(pattern, t.ID()) {
				return true
			}
		}
		return false
	}
	if identity.Platform == nil {
		return publicServices().HasDomain(t.Host())
	}
	account := t.Account()
	return publicTenants().Has(t.Name) || account.Valid() && isVendors(account, target.Identity{})
}

// IsVendors reports whether a target is known to be a vendor's or a public service's, whichever repository names it.
func IsVendors(t target.Target) bool { return isVendors(t, t.Identity()) }
