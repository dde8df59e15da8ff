package writer

import (
	"maps"
	"slices"

	"trustmap/propose"
	"trustmap/scanners/finding"
	"trustmap/writer/entry"
	"trustmap/writer/state"
)

func claimOfFact(fact state.Fact) (entry.Claim, bool) {
	return entry.OfFact(propose.Fact{Fact: finding.Fact{Topic: fact.Topic, Name: fact.Name}, Owner: fact.Owner})
}

// recordedFacts returns the facts of the applied repositories, by key.
func (d *Draft) recordedFacts() map[string]entry.Claim {
	claims := map[string]entry.Claim{}
	for _, repository := range d.State.Repositories {
		for _, fact := range repository.Facts {
			if claim, ok := claimOfFact(fact); ok {
				claims[claim.Key()] = claim
			}
		}
	}
	return claims
}

// newFacts returns the facts of a proposal that no entry gives, and that nobody has deleted.
func (d *Draft) newFacts(proposal *propose.Proposal) map[share][]entry.Claim {
	facts := map[share][]entry.Claim{}
	for _, repository := range proposal.Repositories {
		for _, fact := range repository.Facts {
			claim, ok := entry.OfFact(fact)
			isDecided := d.State.Facts[claim.Key()].Status != "" && !d.WasReset
			if !ok || isDecided || d.users.Says(claim) || d.managed.Says(claim) {
				continue
			}
			s := share{d.scopeFor(repository.Remote.Org.Name, claim.Owner), claim.Owner}
			if !slices.Contains(facts[s], claim) {
				facts[s] = append(facts[s], claim)
			}
		}
	}
	return facts
}

// addFacts adds the facts of the orgs that have a target in trustmap's entries, and room.
func (d *Draft) addFacts(facts map[share][]entry.Claim) {
	for _, s := range slices.SortedFunc(maps.Keys(facts), compareShares) {
		present := d.in(s.scope).ownedBy(s.owner)
		if !slices.ContainsFunc(present, entry.Claim.Trusts) || entry.Overflows(slices.Concat(present, facts[s])) {
			continue
		}
		for _, fact := range facts[s] {
			d.in(s.scope).add(fact)
			d.State.Facts[fact.Key()] = d.accepted(state.FromRepository)
		}
	}
}

// dropOrphanFacts takes out the facts of an org that has just lost its last target.
func (d *Draft) dropOrphanFacts() {
	for scope, set := range d.claims {
		had, has := d.found.claims[scope].ownersOfTargets(), set.ownersOfTargets()
		for _, claim := range set.all() {
			if claim.Fact && had[claim.Owner] && !has[claim.Owner] {
				set.remove(claim)
				delete(d.State.Facts, claim.Key())
			}
		}
	}
}

func (s claimSet) ownersOfTargets() map[string]bool {
	owners := map[string]bool{}
	for _, claim := range where(s.all(), entry.Claim.Trusts) {
		owners[claim.Owner] = true
	}
	return owners
}
