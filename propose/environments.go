package propose

import (
	"slices"
	"strings"

	"trustmap/scanners/finding"
	"trustmap/scanners/target"
)

// This file holds the tests of those signs that compare environments.

const environmentsForSign = 2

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

// hasInnerHost counts only beside the closest likeness to the org, since a vendor's customers also use its registry and its
// test hosts.
func hasInnerHost(h *holding) bool {
	return h.Kind == DomainHolding && isLikeOrg(h) && h.isNearlyOrgs() && h.some(func(s *subject) bool {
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
