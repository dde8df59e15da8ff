package propose

import (
	"path"
	"slices"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/target"
)

// This file holds the tests of those signs that look at names.

// shortestPart is the length below which one name is found inside another by chance.
const shortestPart = 4

// name is what an org, a repository or a holding is called.
type name struct {
	whole string   // without separators
	words []string // those that tell it from others
}

func nameOf(text string) name {
	words := table.Split(text)
	whole := strings.Join(words, "")
	return name{whole, slices.DeleteFunc(words, func(word string) bool { return !isTelling(word) })}
}

// spellingsOf returns the ways in which an org writes its name: acme for acme-inc, acmehq and getacme too.
func spellingsOf(owner string) []string {
	words := table.Split(owner)
	whole := strings.Join(words, "")
	spellings := []string{whole}
	last := len(words) - 1
	if last > 0 && orgSuffixes().Has(words[last]) {
		spellings = append(spellings, strings.Join(words[:last], ""))
	}
	for suffix := range joinedSuffixes() {
		if short, ok := strings.CutSuffix(whole, suffix); ok && len(short) >= shortestPart {
			spellings = append(spellings, short)
		}
	}
	return spellings
}

// namesOf returns a holding's name without environments, and the ways to spell it: acme.io is acme and acmeio, and
// sports.gouv.fr also sportsgouv.
func namesOf(h Holding, label string) (own name, spellings []string) {
	own = nameOf(strings.Join(withoutEnvironment(label), "-"))
	if h.Kind != DomainHolding {
		return own, []string{joined(label)}
	}
	return own, []string{joined(label), joined(h.Name), joined(strings.TrimSuffix(h.Name, path.Ext(h.Name)))}
}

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

func isInUse(s *subject) bool {
	if s.Kind == target.Cloud {
		return s.has(finding.Fetches, func(f *finding.Finding) bool { return isNotOthers(f) && s.isDeployed(f) })
	}
	return s.has(finding.Fetches, isNotOthers)
}

func (h *holding) namesake() *holding { return h.estate.proven[h.own.whole] }

// lender returns the proven holding whose name this one's is, or goes on from.
func (h *holding) lender() *holding {
	own := h.own.whole
	for end := len(own); end >= shortestPart; end-- {
		lender := h.estate.proven[own[:end]]
		if lender != nil {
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
	if h.isZone || !h.some(isNamed) {
		return false
	}
	return slices.ContainsFunc(h.estate.names, h.isLike) || h.hasImageOf(h.estate.owners) || h.lender() != nil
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
			return s.project.whole == domain || slices.Contains(s.project.words, domain)
		}
		return s.isOnCloud() && (s.project.isIn(h.label) || h.hasImageOf(table.Set(s.clone.Scan.Origin().Name())))
	})
}

// isIn reports whether a text holds the name, or one of its distinctive words.
func (n name) isIn(text string) bool {
	words := table.Split(text)
	if len(n.words) > 0 && goesOnFrom(joined(text), n.whole) {
		return true
	}
	return slices.ContainsFunc(n.words, func(word string) bool {
		return isDistinctive(word) && (slices.Contains(words, word) || goesOnFrom(joined(text), word))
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

// isLike reports whether a holding's name shares a telling word with another, or one goes on from the other.
func (h *holding) isLike(other name) bool {
	own := h.own
	if slices.Contains(h.spellings, other.whole) && !commonWords().Has(other.whole) {
		return true
	}
	if goesOnFrom(own.whole, other.whole) || goesOnFrom(other.whole, own.whole) {
		return true
	}
	endsOther := func(word string) bool { // as the place does in cityofspringfield
		return len(word) > shortestPart && isDistinctive(word) && strings.HasSuffix(other.whole, word)
	}
	return slices.ContainsFunc(own.words, endsOther) || slices.ContainsFunc(other.words, func(word string) bool {
		return slices.Contains(own.words, word) || slices.Contains(h.spellings, word) || isDistinctive(word) && goesOnFrom(own.whole, word)
	})
}

// goesOnFrom also passes over what naming conventions put first, as in cracmeprod and getacme.
func goesOnFrom(long, short string) bool {
	before, _, found := strings.Cut(long, short)
	return found && len(short) >= shortestPart && isTelling(short) && (before == "" || namePrefixes().Has(before))
}

// stemOf returns the first words of a bucket's name, up to the first that tells it from other teams' buckets.
func stemOf(bucket string) string {
	words := table.Split(bucket)
	for i, word := range words {
		if isDistinctive(word) {
			return strings.Join(words[:i+1], "-")
		}
	}
	return strings.Join(withoutEnvironment(bucket), "-")
}

// tenantOf returns a tenant's name without the words that tell its environments apart.
func tenantOf(identity target.Identity) string {
	words := withoutEnvironment(identity.Label)
	if len(words) > 0 {
		return strings.Join(words, "-")
	}
	return identity.Label
}

func joined(text string) string { return strings.Join(table.Split(text), "") }

func withoutEnvironment(text string) []string {
	return slices.DeleteFunc(table.Split(text), func(word string) bool { return finding.EnvironmentNamed(word) != "" })
}

// isTelling leaves out the words that every team's names have.
func isTelling(word string) bool {
	return len(word) > 2 && !commonWords().Has(word) && !genericWords().Has(word) && !orgSuffixes().Has(word) &&
		finding.EnvironmentNamed(word) == ""
}

// isDistinctive also leaves out the ordinary words, which strangers choose as names too.
func isDistinctive(word string) bool { return isTelling(word) && !isOrdinary(word) }
