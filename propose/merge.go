package propose

import (
	"cmp"
	"maps"
	"slices"

	"trustmap/scanners/target"
)

// merge joins judgements, adds the orgs that the user named, and proposes wildcards and questions.
func merge(judgements []Judgement, claimed []target.Target) *Proposal {
	p := &Proposal{Repositories: judgements}
	byName := map[string]*Target{}
	for _, judged := range judgements {
		path := ""
		if len(judgements) > 1 {
			path = judged.Path
		}
		for _, t := range judged.Targets {
			t.Evidence = placedIn(path, t.Evidence)
			byName[t.Name] = merged(byName[t.Name], t)
		}
		for _, space := range judged.Spaces {
			space.Evidence = placedIn(path, space.Evidence)
			p.Spaces = append(p.Spaces, space)
		}
		for _, fact := range judged.Facts {
			if !slices.Contains(p.Facts, fact) {
				p.Facts = append(p.Facts, fact)
			}
		}
	}
	for _, org := range claimed {
		known := byName[org.Name]
		if known == nil || !known.Home {
			byName[org.Name] = merged(known, claimedOrg(org))
		}
	}
	addWildcards(byName)
	p.Targets = make([]Target, 0, len(byName))
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		p.Targets = append(p.Targets, *byName[name])
	}
	p.Spaces, p.Questions = mergedSpaces(p.Spaces), questionsOf(p.Targets)
	return p
}

func claimedOrg(org target.Target) Target {
	return Target{
		Target: org, Verdict: Ours, Reason: namedByUser, Rule: "own org", Owner: OwnerOf(org), Evidence: []Evidence{},
		Holding: Holding{org.Name, OrgHolding, org.Name}, Home: true, Support: rankOrg * perRank,
	}
}

// placedIn returns evidence that names its repository, if one is given.
func placedIn(path string, evidence []Evidence) []Evidence {
	if path == "" {
		return evidence
	}
	evidence = slices.Clone(evidence)
	for i := range evidence {
		evidence[i].Repository = path
	}
	return evidence
}

// merged lets the best-supported verdict stand where repositories disagree.
func merged(earlier *Target, t Target) *Target {
	if earlier == nil {
		return &t
	}
	best, other := earlier, &t
	if cmp.Or(cmp.Compare(t.Verdict, earlier.Verdict), cmp.Compare(t.Support, earlier.Support)) > 0 {
		best, other = other, best
	}
	best.Evidence = append(best.Evidence, other.Evidence...)
	if other.Verdict != best.Verdict {
		return best
	}
	best.Production = best.Production && other.Production
	best.Public, best.Confidential = best.Public || other.Public, best.Confidential || other.Confidential
	best.State = best.State || other.State
	best.Product, best.Endpoint = cmp.Or(best.Product, other.Product), cmp.Or(best.Endpoint, other.Endpoint)
	best.DefaultOf = sortedSet(slices.Concat(best.DefaultOf, other.DefaultOf))
	if other.Kind == target.Registry && best.Kind == target.Domain {
		best.Kind, best.Images = target.Registry, other.Images
	}
	return best
}

// mergedSpaces gives each space once, with all its evidence.
func mergedSpaces(spaces []Space) (distinct []Space) {
	order := func(a, b Space) int {
		return cmp.Or(cmp.Compare(a.Owner, b.Owner), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name))
	}
	slices.SortStableFunc(spaces, order)
	for _, space := range spaces {
		last := len(distinct) - 1
		if last < 0 || order(distinct[last], space) != 0 {
			distinct = append(distinct, space)
			continue
		}
		distinct[last].Evidence = append(distinct[last].Evidence, space.Evidence...)
	}
	return distinct
}

func sortedSet(names []string) []string {
	slices.Sort(names)
	return slices.Compact(names)
}
