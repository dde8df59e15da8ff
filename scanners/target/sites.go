package target

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"
	"sync"

	"trustmap/internal/secret"
	"trustmap/internal/table"
)

//go:embed sites.txt
var siteTable string

var (
	ownPages       = table.Section(siteTable, "own page")
	sites          = table.Section(siteTable, "site")
	sitesWithHosts = table.Section(siteTable, "site with hosts")
	forgeLabels    = table.Section(siteTable, "forge host")
	noForgeWords   = table.Section(siteTable, "no forge")
)

// page is the start of the addresses in which a tenant comes next.
type page struct{ start, knownAs string }

var pages = sync.OnceValue(func() []page {
	var all []page
	for row := range table.Rows(siteTable) {
		if row.Section == "page" {
			start := strings.TrimSuffix(row.Word, "@")
			all = append(all, page{start, cmp.Or(row.Value, start)})
		}
	}
	return all
})

// tenantOfPage returns the tenant that an address names on a known site, as in buildkite.com/acme/shop.
func tenantOfPage(host, path string) Target {
	address := strings.TrimPrefix(CleanHost(host), "www.") + "/" + table.Before(path, "?#")
	i := slices.IndexFunc(pages(), func(p page) bool { return strings.HasPrefix(lower(address), p.start) })
	if i < 0 {
		return Target{}
	}
	found := pages()[i]
	written := table.Before(address[len(found.start):], "/%")
	tenant := lower(written)
	if !IsLabel(tenant) || reservedPaths().Has(tenant) || ownPages().Has(tenant) || secret.IsToken(written) {
		return Target{}
	}
	name := found.knownAs + tenant
	onPlatform := FromURL(name)
	if onPlatform.Name == name {
		return onPlatform
	}
	if strings.HasSuffix(found.knownAs, "@") {
		return named(Registry, name) // a scope of packages
	}
	return named(Domain, name)
}

// isPageTenant reports whether the target is one that tenantOfPage gives, and a scan does not.
func (t Target) isPageTenant() bool {
	host, path, ok := strings.Cut(t.Name, "/")
	if !ok || t.Scheme() != "" || t.Kind == SourceControl {
		return false
	}
	return tenantOfPage(host, path) == t
}

// isSite reports whether a host keeps the things of many customers, who are told apart by the path.
func isSite(host string) bool {
	label, parent, _ := strings.Cut(host, ".")
	isCustomers := sitesWithHosts().Has(parent) && !isReserved(label) && label != "de"
	platform, _ := lookup(host)
	return sites().HasDomain(host) && !isCustomers && platform == nil
}

// isNoForge reports whether a host or the word after it shows that the two are no org, as api.acme.com/v1 is none.
func isNoForge(host, word string) bool {
	isVersion := strings.HasPrefix(word, "v") && isDigits(word[1:])
	words := table.Split(table.Before(host, "."))
	if forgeLabels().Has(words...) {
		return isVersion || word == "api"
	}
	return isVersion || noForgeWords().Has(word) || noForgeWords().Has(words...)
}
