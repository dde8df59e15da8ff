package propose

import (
	"cmp"
	"slices"

	"trustmap/scanners/target"
)

// AddOrg makes an org the user's own in a proposal. Unlike one in Team.Claimed, it lends its name to no repository.
func (p *Proposal) AddOrg(org target.Target) {
	byName := func(t Target, name string) int { return cmp.Compare(t.Name, name) }
	i, isKnown := slices.BinarySearchFunc(p.Targets, org.Name, byName)
	switch {
	case !isKnown:
		p.Targets = slices.Insert(p.Targets, i, claimedOrg(org))
	case !p.Targets[i].Home:
		claimed := claimedOrg(org)
		claimed.Evidence = p.Targets[i].Evidence
		p.Targets[i] = claimed
		p.Questions = questionsOf(p.Targets)
	}
}
