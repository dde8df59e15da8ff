package propose

import (
	"slices"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/target"
)

// This file holds the tests of those signs that look at names.

func isOrgsName(h *holding) bool {
	switch {
	case h.isZone || !h.some(isNamed):
		return false
	case h.Kind != DomainHolding && !h.some(isInUse):
		return false
	case h.isOnForge(): // there, acme-inc and acme are two parties
		return h.estate.owners.Has(h.label)
	}
	return slices.ContainsFunc(h.spellings, func(spelling string) bool {
		return h.estate.spellings.Has(spelling) && isDistinctive(spelling)
	})
}

// isNamed counts an allow-list too, since teams let their own hosts in, but no place that speaks of someone else.
func isNamed(s *subject) bool { return s.has(finding.Mentions, isNotOthers) }

func isNotOthers(f *finding.Finding) bool { return f.Party != finding.OtherParty }

// isNamesake lets a proven domain or account vouch for the stem and the tenants of its name, but for no other domain.
func isNamesake(h *holding) bool {
	isLocalTag := strings.HasPrefix(h.Name, "docker.io/") // anyone's laptop has images named so
	return h.Kind != DomainHolding && !h.isOnForge() && !isLocalTag && h.namesake() != nil && h.some(isInUse)
}

// isInUse asks for a deployed setting where the name may be made up for an emulator.
func isInUse(s *subject) bool {
	isLocalBucket := s.Kind == target.Bucket && s.has(finding.Mentions, isLocal)
	if s.Kind == target.Cloud || isLocalBucket {
		return s.has(finding.Fetches, func(f *finding.Finding) bool { return isNotOthers(f) && s.isDeployed(f) })
	}
	return s.has(finding.Fetches, isNotOthers)
}

func (h *holding) namesake() *holding { return h.estate.proven[h.own.whole] }

// lender returns the proven holding whose name this one's is or goes on from, or that is a word of a tenant's name.
func (h *holding) lender() *holding {
	own := h.own.whole
	for end := len(own); end >= shortestPart; end-- {
		lender := h.estate.proven[own[:end]]
		if lender != nil {
			return lender
		}
	}
	// Three letters are found by chance in many words, but seldom in front of one such as cloud.
	if short := min(shortestPart-1, len(own)); commonWords().Has(own[short:]) && h.estate.proven[own[:short]] != nil {
		return h.estate.proven[own[:short]]
	}
	for _, word := range h.own.words {
		lender := h.estate.proven[word]
		if lender != nil && h.Kind == AccountHolding {
			return lender
		}
	}
	return h.namesake()
}

// learnName lets a proven holding lend its name to others.
func (e *estate) learnName(h *holding) {
	label := h.own.whole
	if !h.isZone && isDistinctive(label) && e.proven[label] == nil {
		e.proven[label] = h
	}
}

// isLikeOrg holds for a likeness to the org's name, or to a name that is proven to be the org's.
func isLikeOrg(h *holding) bool {
	if h.isZone || !h.some(isNamed) || h.isOfParentBody() {
		return false
	}
	return slices.ContainsFunc(h.estate.names, h.isLike) || h.hasImageOf(h.estate.owners) || h.lender() != nil
}

// isNearlyOrgs is the closest likeness: to the org's whole name, or to one that is proven to be the org's.
func (h *holding) isNearlyOrgs() bool {
	lender := h.lender()
	if lender != nil && isNearly(h.own.whole, lender.own.whole) {
		return true
	}
	return slices.ContainsFunc(h.estate.names, func(org name) bool { return isNearly(h.own.whole, org.whole) })
}

// isOfParentBody finds acme.net for the org acme-uk, which is one country's chapter and has acme.uk at most.
func (h *holding) isOfParentBody() bool {
	country, ok := strings.CutPrefix(OwnerOf(h.estate.org), h.label+"-")
	return h.Kind == DomainHolding && ok && len(country) == 2 && !orgSuffixes().Has(country) && !strings.HasSuffix(h.Name, "."+country)
}

// bearsProjectsName holds for a domain after which the repository is named in full, and for something on a cloud that
// is named after the repository. A repository may be named after a vendor, but not with the vendor's ending.
func bearsProjectsName(h *holding) bool {
	domain := joined(h.Name)
	return !h.isZone && !isLikeOrg(h) && h.some(func(s *subject) bool {
		switch {
		case !isNamed(s):
			return false
		case h.Kind == DomainHolding:
			isHostsName := strings.HasSuffix(s.clone.Scan.Origin().Name(), "."+h.Name)
			return isHostsName || s.project.whole == domain || slices.Contains(s.project.words, domain)
		}
		return s.isOnCloud() && (s.project.isIn(h.label) || h.hasImageOf(table.Set(s.clone.Scan.Origin().Name())))
	})
}

// isLikeRepository does not hold together with the other likenesses, since a repository is often named after its org.
func isLikeRepository(h *holding) bool {
	if h.isZone || isLikeOrg(h) || bearsProjectsName(h) {
		return false
	}
	return h.some(func(s *subject) bool { return isNamed(s) && h.isLike(s.project) })
}

// hasImageOf reports whether an image in a registry that needs an account starts with one of the names, as acme/web does.
func (h *holding) hasImageOf(names table.Words) bool {
	return h.some(func(s *subject) bool {
		if !s.isOpenable() {
			return false
		}
		for name := range names {
			digest := finding.Digest(name)
			if isTelling(name) && s.has(finding.Fetches, func(f *finding.Finding) bool { return f.ImagePath == digest }) {
				return true
			}
		}
		return false
	})
}

// isLike reports whether a holding's name is another, goes on from it or begins it, or shares a word with it.
func (h *holding) isLike(other name) bool {
	isSame := slices.Contains(h.spellings, other.whole) && !commonWords().Has(other.whole)
	if isSame || goesOnFrom(other.whole, h.own.whole) {
		return true
	}
	isOneOfItsWords := slices.ContainsFunc(other.words, func(word string) bool { return slices.Contains(h.spellings, word) })
	return isOneOfItsWords || other.isIn(h.label) || slices.ContainsFunc(h.own.words, other.endsIn)
}
