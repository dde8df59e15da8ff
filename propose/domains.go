package propose

import (
	"slices"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/target"
)

// domainOf returns the team's domain that a host lies under, and why it is the team's.
func (t *team) domainOf(host string) (domain, reason string) {
	for more := true; more; _, host, more = strings.Cut(host, ".") {
		if reason, ok := t.domains[host]; ok {
			return host, reason
		}
	}
	return "", ""
}

// learnDomains finds the team's own domains, the strongest evidence first.
func (t *team) learnDomains(subjects []*subject) {
	learn := func(domain, reason string) {
		if _, known := t.domains[domain]; !known {
			t.domains[domain] = reason
		}
	}
	hosts := slices.DeleteFunc(slices.Clone(subjects), func(s *subject) bool {
		if s.vendor && s.has(finding.Declares) {
			t.vendorSites[s.identity.Domain] = ""
		}
		return !s.isPlainHost() || s.vendor || s.Refusal() != "" || s.IsLocal() || t.isPlaceholder(s)
	})
	for _, s := range hosts {
		switch site := s.identity.Domain; {
		case !s.any(finding.Declares, isReal):
		case s.Host() == site || s.IsWildcard() || s.any(finding.Declares, func(f *finding.Finding) bool { return f.Zone }):
			learn(s.Host(), "which the repository declares")
			fallthrough
		default:
			if other, ok := t.served[site]; ok && other != s.Host() {
				learn(site, "where the project serves several hosts")
			}
			t.served[site] = s.Host()
		}
	}
	t.learnStages(subjects)
	published := table.Words{}
	for _, s := range subjects {
		if s.Kind == target.Registry && s.identity.Platform != nil && s.any(finding.Publishes, isReal) && isTelling(s.identity.Label) {
			published[s.identity.Label] = ""
		}
	}
	for _, s := range hosts {
		switch site := s.identity.Domain; {
		case t.bearsName(s.identity) && s.has(finding.Fetches):
			learn(site, "which bears the org's name")
		case published.Has(s.identity.Label) && s.has(finding.Uses):
			learn(site, "which bears the name that the team publishes under")
		case t.startsLike(s.identity.Label) && s.any(finding.Uses, isDeployed):
			learn(site, "which bears the first word of the org's name and is configured in a deployed environment")
		case t.startsLike(s.identity.Label) && t.isProjects(s) && s.has(finding.Uses):
			learn(site, "which bears the first word of the org's name and has a host named after the repository")
		case s.has(finding.Fetches) && (t.project == site || strings.HasPrefix(t.project, site+"-")):
			learn(site, "after which the repository is named")
		case t.served.Has(site) && (t.resembles(s.identity.Label) || t.beginsName(s.identity.Label)):
			learn(site, "which is named like the project and where it serves a host")
		case t.staged.Has(site):
			learn(site, "which has a host for each environment")
		}
	}
}
