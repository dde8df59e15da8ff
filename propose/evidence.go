package propose

import (
	"slices"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/target"
)

// This file holds the tests of those signs that look at what the files do. Those that look at names are in likeness.go, and
// those that compare environments in environments.go.

// How many of a thing make a sign.
const (
	bucketsForStem  = 2
	branchesForSign = 3
)

func isDeclared(s *subject) bool { return s.states(finding.Declares) }

// isSentTo leaves out a forge, where people push to others' repositories, and a host that may be shared.
func isSentTo(s *subject) bool {
	if !s.states(finding.Publishes) || s.Kind == target.SourceControl {
		return false
	}
	if s.isVendors { // no one can upload to a public bucket, so this one only starts like them
		return s.Kind == target.Bucket
	}
	return !s.isPlainHost() || s.Kind == target.Registry && s.isSelfHostedProduct()
}

// isSelfHostedProduct reports whether a registry's host or path shows a product that teams run for themselves.
func (s *subject) isSelfHostedProduct() bool {
	isOnPath := func(f *finding.Finding) bool { return selfHostedProducts().Has(strings.ToLower(f.Product)) }
	return selfHostedProducts().Has(table.Split(s.belowDomain())...) || s.has(finding.Publishes, isOnPath)
}

func isPrivateAndUsed(s *subject) bool {
	platform := s.identity.Platform
	switch {
	case s.isVendors:
		return false
	case s.IsInternal() && s.has(finding.Declares, isLocal): // a container on a developer's machine
		return s.has(finding.Uses, func(f *finding.Finding) bool { return f.Env != "" && isOwnReal(f) })
	case s.isOpenable(): // its owner can let anyone pull
		return s.has(finding.Uses, isOwnUse)
	case s.Scheme() == "az": // one that is given by its name, and not by a URL, is used with its key
		return s.has(finding.Uses, func(f *finding.Finding) bool { return f.Named && s.isOwnDeployed(f) })
	case !s.IsInternal() && (platform == nil || !platform.Private):
		return false
	case s.Kind == target.Registry:
		return s.has(finding.Fetches, isOwnUse)
	}
	return s.has(finding.Uses, isOwnUse)
}

func isAnswered(h *holding) bool { return slices.Contains(h.estate.answers, h.Holding) }

func isRemembered(h *holding) bool { return slices.Contains(h.estate.remembered, h.Holding) }

func hostsOrigin(h *holding) bool {
	return h.Kind == DomainHolding && slices.ContainsFunc(h.estate.orgs, func(org target.Target) bool {
		identity := org.Identity()
		return identity.Platform == nil && identity.Domain == h.Name
	})
}

func isCreatedZone(h *holding) bool {
	return h.some(func(s *subject) bool { return s.Name == h.Name && s.isZone() })
}

// isWorkedIn holds for an account that the project is configured with, or one of whose parts is proven by itself.
func isWorkedIn(h *holding) bool {
	return h.Kind == AccountHolding && h.some(func(s *subject) bool {
		return s.direct != nil || s.Kind == target.Cloud && s.has(finding.Uses, s.isOwnDeployed)
	})
}

func startsCreatedBuckets(h *holding) bool {
	created := table.Words{}
	for _, s := range h.subjects {
		if s.Kind == target.Bucket && s.states(finding.Declares) {
			created[s.ID()] = ""
		}
	}
	return h.Kind == StemHolding && len(created) >= bucketsForStem && isDistinctive(h.label)
}

// hasServedHost believes a key such as site_url only where it has a host for each environment.
func hasServedHost(h *holding) bool {
	return h.Kind == DomainHolding && (h.some(isDeclared) || h.variesByEnvironment(finding.Declares))
}

func hasContact(h *holding) bool { return h.Kind == DomainHolding && h.estate.contacts.Has(h.Name) }

func hasAuthors(h *holding) bool {
	return h.Kind == DomainHolding && h.estate.authors.Has(h.Name)
}

// isLinked lets a link to an org on a forge stand for its registries and pages too. For a tenant, a link adds nothing to a
// mere likeness, since acme and acme-community link to each other and are two parties.
func isLinked(h *holding) bool {
	isLinked := h.estate.links.Has(h.Name) || h.isOnForge() && h.estate.links.Has("github.com/"+h.label)
	return isLinked && (h.Kind == DomainHolding || h.namesake() != nil || !isLikeOrg(h))
}

// isConfiguredOnCloud holds for what a cloud hands to its customers: a bucket, a registry, an application's address.
func isConfiguredOnCloud(h *holding) bool {
	return h.Kind != DomainHolding && h.some(func(s *subject) bool {
		if s.isOpenable() {
			return s.has(finding.Fetches, isOwnUse)
		}
		isPointedAt := s.identity.Platform != nil && s.identity.Platform.Hosting && s.states(finding.Uses)
		return isPointedAt || s.isOnCloud() && s.has(finding.Uses, s.isOwnDeployed)
	})
}

// hasBranches counts the labels right below a domain, so that one service's many hosts count once.
func hasBranches(h *holding) bool {
	branches := table.Words{}
	for _, s := range h.subjects {
		below := strings.TrimSuffix(strings.TrimSuffix(s.Host(), h.Name), ".")
		branch := strings.Join(withoutEnvironment(below[strings.LastIndexByte(below, '.')+1:]), "")
		if branch != "" && branch != "www" && s.has(finding.Uses, isOwnUse) {
			branches[branch] = ""
		}
	}
	return h.Kind == DomainHolding && len(branches) >= branchesForSign
}
