package propose

import (
	"cmp"
	"strings"

	"trustmap/scanners/finding"
	"trustmap/scanners/target"
)

// describe returns a subject as it is reported.
func (s *subject) describe(r ruling, owner string) Target {
	t := Target{Target: s.Target, Verdict: r.verdict, Reason: r.reason, Rule: r.rule, Chain: r.chain, Evidence: s.evidence()}
	t.Support = r.rank*perRank + min(len(s.findings), perRank-1)
	t.Holding, t.likelihood = r.holding.Holding, r.likelihood
	for _, f := range s.findings {
		if f.Purpose == finding.Blocked || s.purpose == finding.Transcript {
			t.Purpose = f.Purpose
		}
		if f.Purpose == s.purpose {
			t.addDetail(f.Detail)
		}
	}
	if r.verdict == Theirs {
		t.Product = ""
		return t
	}
	t.Owner, t.Product, t.Production = owner, s.product(t.Product), s.isOnlyInProduction()
	if s.Kind == target.SourceControl {
		t.Owner = OwnerOf(s.Target)
	}
	platform := s.identity.Platform
	if platform != nil {
		t.Images = platform.Images
	}
	return t
}

// perRank is the support that one step in the strength of a ruling is worth.
const perRank = 1000

func (t *Target) addDetail(d finding.Detail) {
	t.Product, t.Endpoint = cmp.Or(t.Product, d.Product), cmp.Or(t.Endpoint, d.Endpoint)
	t.Images, t.State = t.Images || d.Images, t.State || d.State
	t.Public, t.Confidential = t.Public || d.Public, t.Confidential || d.Confidential
	if d.DefaultOf != "" && t.Kind == target.Registry {
		t.DefaultOf = sortedSet(append(t.DefaultOf, d.DefaultOf))
	}
}

// evidence gives each line once, with its strongest role.
func (s *subject) evidence() []Evidence {
	evidence := make([]Evidence, 0, len(s.findings))
	seen := make(map[Evidence]bool, len(s.findings))
	for _, f := range s.findings {
		place := Evidence{File: f.File, Line: f.Line}
		if !seen[place] {
			seen[place] = true
			place.Role, place.InTranscript = f.Role, f.Purpose >= finding.Transcript
			evidence = append(evidence, place)
		}
	}
	return evidence
}

// product prefers the platform's product to the one in the host's first label, and that to the one that a key names.
func (s *subject) product(byKey string) string {
	if s.Host() == "" || s.IsWildcard() || s.Kind == target.SourceControl {
		return ""
	}
	platform := s.identity.Platform
	if platform != nil && (platform.Product != "" || platform.Kind != target.Domain) {
		return platform.Product
	}
	label, _, _ := strings.Cut(s.belowDomain(), ".")
	words := withoutEnvironment(label)
	if len(words) == 1 {
		return cmp.Or(finding.ProductNamed(words[0]), byKey)
	}
	return byKey
}

func (s *subject) isOnlyInProduction() bool {
	if s.Kind == target.SourceControl || s.Kind == target.Registry {
		return false
	}
	env := finding.EnvironmentIn(s.Name)
	if env != "" && env != finding.Production {
		return false
	}
	isElsewhere := func(f *finding.Finding) bool { return f.Env != finding.Production }
	return s.has(finding.Fetches, always) && !s.has(finding.Fetches, isElsewhere)
}
