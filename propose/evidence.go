package propose

import (
	"slices"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/target"
)

// This file holds the tests of those signs that look at what the files do. Those that look at names are in names.go.

// How many of a thing make a sign.
const (
	bucketsForStem      = 2
	branchesForSign     = 3
	environmentsForSign = 2
	authorsForSign      = 2
)

func isDeclared(s *subject) bool { return s.states(finding.Declares) }

// isSentTo leaves out a forge, where people push to others' repositories, and a host that may be shared.
func isSentTo(s *subject) bool {
	if !s.states(finding.Publishes) || s.Kind == target.SourceControl || s.isVendors {
		return false
	}
	return !s.isPlainHost() || s.Kind == target.Registry && s.isSelfHostedProduct()
}

// isSelfHostedProduct reports whether a registry's host is named after a product that teams run for themselves.
func (s *subject) isSelfHostedProduct() bool {
	return selfHostedProducts().Has(table.Split(s.belowDomain())...)
}

func isPrivateAndUsed(s *subject) bool {
	platform := s.identity.Platform
	switch {
	case s.isVendors:
		return false
	case platform != nil && platform.Openable: // its owner can let anyone pull
		return s.has(finding.Uses, isOwnUse)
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
		return s.direct != nil || s.Kind == target.Cloud && s.has(finding.Uses, isOwnReal)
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

func hasServedHost(h *holding) bool { return h.Kind == DomainHolding && h.some(isDeclared) }

func hasContact(h *holding) bool { return h.Kind == DomainHolding && h.estate.contacts.Has(h.Name) }

func hasAuthors(h *holding) bool {
	return h.Kind == DomainHolding && h.estate.authors[h.Name] >= authorsForSign
}

func isLinked(h *holding) bool { return h.Kind == DomainHolding && h.estate.links.Has(h.Name) }

// isCloudAddress holds for what a cloud hands to its customers: an application's address, a storage account, a registry.
func isCloudAddress(h *holding) bool {
	return h.some(func(s *subject) bool {
		platform := s.identity.Platform
		if platform != nil && platform.Openable {
			return s.has(finding.Fetches, isOwnUse)
		}
		isOfCloud := s.Kind == target.Bucket || platform != nil && platform.OfCloud
		return isOfCloud && s.has(finding.Uses, isOwnReal)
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

// hasEnvironments holds where one key has values in the holding for several environments. A sandbox is a vendor's.
func hasEnvironments(h *holding) bool {
	if len(h.subjects) < environmentsForSign {
		return false
	}
	bySetting := map[uint32]map[finding.Environment]bool{}
	for _, s := range h.subjects {
		env := s.environment()
		if env == finding.Sandbox || env == finding.Local || env == "demo" {
			continue
		}
		for _, f := range s.findings {
			if f.Setting == 0 || f.Role < finding.Uses || f.Purpose != finding.Configuration || !isOwnUse(f) {
				continue
			}
			if bySetting[f.Setting] == nil {
				bySetting[f.Setting] = map[finding.Environment]bool{}
			}
			bySetting[f.Setting][env] = true
			if len(bySetting[f.Setting]) >= environmentsForSign {
				return true
			}
		}
	}
	return false
}
