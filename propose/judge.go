package propose

import (
	"slices"
	"strings"

	"trustmap/scanners/finding"
	"trustmap/scanners/target"
)

// Judge gives a verdict on each target of the team's repositories.
func (t *Team) Judge() *Proposal {
	judged := make([]Judgement, len(t.Clones))
	for i, clone := range t.Clones {
		judged[i] = judge(clone, t.orgsOf(clone))
	}
	return merge(judged, t.Claimed)
}

func judge(clone *Clone, claimed []target.Target) Judgement {
	repository := clone.Scan
	origin, upstream := repository.Origin(), clone.Upstream()
	orgs, home, doubt := map[string]string{}, []target.Target(nil), ""
	for _, org := range claimed {
		orgs[org.Name] = namedByUser
	}
	if origin.Org.Valid() && (clone.Named || orgs[origin.Org.Name] != "") {
		orgs[origin.Org.Name] = "the org of the repository's origin"
	}
	switch {
	case upstream.Valid():
		if home = []target.Target{upstream}; orgs[upstream.Name] == "" {
			doubt = "the repository is a fork, and its files describe " + upstream.Name
		}
	case origin.Org.Valid():
		home = []target.Target{origin.Org}
	case len(claimed) > 0:
		home = claimed[:1]
	case len(repository.Remotes) > 0:
		doubt = "the repository has several remotes and no origin"
	}
	if !clone.Named && orgs[origin.Org.Name] == "" {
		doubt = "found in a folder, in a repository whose org has not been picked"
	}
	owner := ""
	if len(home) > 0 {
		owner = OwnerOf(home[0])
	}
	if clone.Named {
		home = append(home, claimed...)
	}

	t := newTeam(orgs, home, repository)
	if upstream.Valid() {
		t.remotes[upstream.Name] = ""
	}
	result := Judgement{Path: repository.Path, Remote: origin, Branch: repository.Branch, Skipped: repository.Skipped, Inputs: repository.Inputs}
	for _, s := range t.try(withRemotes(repository)) {
		isHome := orgs[s.Name] != ""
		if doubt != "" && s.verdict == Ours && !isHome {
			s.verdict, s.reason = Unsure, doubt
		}
		judged := s.target(owner)
		if judged.Home = isHome; s.Kind == target.SourceControl && s.verdict != Theirs {
			judged.Owner = OwnerOf(s.Target)
		}
		result.Targets = append(result.Targets, judged)
	}
	for _, org := range claimed {
		if clone.Named || org == upstream {
			result.Also = append(result.Also, org)
		}
	}
	if doubt == "" {
		for _, space := range repository.Spaces {
			result.Spaces = append(result.Spaces, Space{space.Kind, space.Name, owner, []Evidence{{File: space.File, Line: space.Line}}})
		}
		result.Facts = factsOf(repository, result.Targets, owner)
	}
	return result
}

func withRemotes(repository *finding.Scan) []*subject {
	remotes := make([]finding.Finding, len(repository.Remotes))
	for i, remote := range repository.Remotes {
		remotes[i] = finding.Finding{Target: remote.Org, File: ".git/config", Line: remote.Line, Role: finding.Uses, Format: "git"}
		if remote.Address == repository.Origin() {
			remotes[i].Role = finding.Publishes
		}
	}
	return subjectsOf(remotes, repository.Findings)
}

// rounds is how often the rules run: a registry vouches for its account, which vouches for its other registries.
const rounds = 3

func (t *team) try(subjects []*subject) []*subject {
	for _, s := range subjects {
		s.vendor = isVendors(s.Target, s.identity) || t.isOthersSite(s)
	}
	t.learnDomains(subjects)
	for round := range rounds {
		for _, s := range subjects {
			if round > 0 && (s.verdict == Ours || s.rule < firstFamilyRule) {
				continue
			}
			for s.rule, s.reason = -1, ""; s.reason == ""; {
				s.rule++
				s.verdict, s.reason = rules[s.rule].judge(t, s)
			}
			limit(s)
		}
		t.learnFrom(subjects)
	}
	return subjects
}

// firstFamilyRule is the first rule that depends on other verdicts.
var firstFamilyRule = slices.IndexFunc(rules, func(r rule) bool { return r.name == "same account" })

func factsOf(repository *finding.Scan, targets []Target, owner string) []Fact {
	found := slices.Clone(repository.Facts)
	for _, t := range targets {
		if t.Verdict != Ours || t.Endpoint != "" {
			continue
		}
		found = append(found, finding.FactsOf("target:"+t.Scheme())...)
		found = append(found, finding.FactsOf("target:"+strings.ReplaceAll(t.Product, " ", ""))...)
	}
	var facts []Fact
	for _, fact := range found {
		if owned := (Fact{fact, owner}); !slices.Contains(facts, owned) {
			facts = append(facts, owned)
		}
	}
	return facts
}
