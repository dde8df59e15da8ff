package propose

import (
	"slices"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/target"
)

// This file holds the tests of those signs that look at what the files do. Those that look at names are in likeness.go.

// How many of a thing make a sign.
const (
	bucketsForStem      = 2
	branchesForSign     = 3
	environmentsForSign = 2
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

// hasCounterpart finds api.acme-staging.net in a setting that is api.acme.com in production.
func hasCounterpart(h *holding) bool {
	return h.Kind == DomainHolding && h.some(func(s *subject) bool {
		isSite := strings.HasPrefix(s.Host(), "www.") // which every domain has, so it pairs with nothing
		return !isSite && s.has(finding.Uses, func(f *finding.Finding) bool {
			envs := h.estate.provenSettings[s.settingOf(f)]
			return isOwnReal(f) && slices.ContainsFunc(envs, func(env finding.Environment) bool { return env != s.environmentOf(f) })
		})
	})
}

// learnSettings notes in which environments each setting has a host under a proven domain.
func (e *estate) learnSettings(h *holding) {
	for _, s := range h.subjects {
		for _, f := range s.findings {
			if h.Kind != DomainHolding || f.Setting == 0 || f.Purpose != finding.Configuration {
				continue
			}
			key, env := s.settingOf(f), s.environmentOf(f)
			if !slices.Contains(e.provenSettings[key], env) {
				e.provenSettings[key] = append(e.provenSettings[key], env)
			}
		}
	}
}

// setting is a key together with the service that its value names: API_URL with api, from api.dev.acme.com.
type setting struct {
	key     uint32
	service string
}

func (s *subject) settingOf(f *finding.Finding) setting {
	words := append(withoutEnvironment(s.belowDomain()), "")
	return setting{f.Setting, words[0]}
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

// hasEnvironments does not hold where it is all that hasServedHost rests on, since one guess must not make two signs.
func hasEnvironments(h *holding) bool {
	isSpent := h.Kind == DomainHolding && !h.some(isDeclared) && h.variesByEnvironment(finding.Declares)
	return !isSpent && h.variesByEnvironment(finding.Uses)
}

// variesByEnvironment holds where one key has values in the holding for several environments. A sandbox is a vendor's.
func (h *holding) variesByEnvironment(role finding.Role) bool {
	subjects := h.withTwins()
	if len(subjects) < environmentsForSign {
		return false
	}
	bySetting := map[uint32]map[finding.Environment]bool{}
	for _, s := range subjects {
		env := s.environment()
		if isOpenToOthers(env) {
			continue
		}
		for _, f := range s.findings {
			if f.Setting == 0 || f.Role < role || f.Purpose != finding.Configuration || !isOwnUse(f) {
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

// isOpenToOthers holds for the environments that say nothing of whose a host is.
func isOpenToOthers(env finding.Environment) bool {
	return env == finding.Sandbox || env == finding.Local || env == "demo"
}

// hasInnerHost counts only beside a likeness to the org, since a vendor's staff also add its registry and its test hosts.
func hasInnerHost(h *holding) bool {
	return h.Kind == DomainHolding && isLikeOrg(h) && h.some(func(s *subject) bool {
		if s.Kind == target.Registry {
			return s.has(finding.Fetches, isOwnUse)
		}
		env := s.environment()
		return env != finding.Production && !isOpenToOthers(env) && s.has(finding.Uses, isOwnUse)
	})
}

// maxTwins is how many domains of one name can be its environments.
const maxTwins = 8

// withTwins returns the targets of a domain and of those that differ from it by an environment, as stage-acme.com does.
func (h *holding) withTwins() []*subject {
	subjects, twins := h.subjects, h.estate.domainsByName[h.own.whole]
	if len(twins) > maxTwins || !slices.Contains(twins, h) {
		return subjects
	}
	for _, twin := range twins {
		if twin.label != h.label {
			subjects = slices.Concat(subjects, twin.subjects)
		}
	}
	return subjects
}
