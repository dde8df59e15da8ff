package writer

import (
	"cmp"
	"slices"

	"trustmap/propose"
	"trustmap/writer/entry"
	"trustmap/writer/state"
)

// credit gives what was adopted to the repositories that show it to be the team's, so that it goes when they drop it.
// A name that somebody added for reasons of their own stays adopted.
func (d *Draft) credit(proposal *propose.Proposal) {
	named := d.named()
	give := func(decisions map[string]state.Decision, key string) {
		decision := decisions[key]
		if decision.Source == state.Adopted {
			decision.Source = state.FromRepository
			decisions[key] = decision
		}
	}
	for _, t := range proposal.Targets {
		if t.Verdict == propose.Ours && named[t.Name] {
			give(d.State.Targets, t.Name)
		}
	}
	for key := range d.recordedFacts() {
		give(d.State.Facts, key)
	}
	for _, p := range d.protectionsIn(proposal) {
		if named[p.claims[0].Key()] {
			give(d.State.Protections, p.Key)
		}
	}
}

// settledIn returns a test of whether a proposal has the last word on a target. It has not if a repository that names
// the target is outside the run, or was seen only in part.
func (d *Draft) settledIn(proposal *propose.Proposal, checkouts map[string]Checkout) func(name string) bool {
	seen := map[string]bool{}
	for _, repository := range proposal.Repositories {
		seen[repository.Path] = d.blindSpot(repository, checkouts[repository.Path]) == ""
	}
	unsettled := map[string]bool{}
	for path, repository := range d.State.Repositories {
		if !seen[path] {
			addNames(unsettled, repository)
		}
	}
	return func(name string) bool { return !unsettled[name] }
}

// reword derives anew what entries say of each trusted target, so that it follows the scan into another slot.
func (d *Draft) reword(proposal *propose.Proposal, settled func(string) bool) {
	for _, proposed := range proposal.Targets {
		wasTicked := proposed.Verdict == propose.Unsure && d.State.Targets[proposed.Name].Source.FollowsRepositories()
		followsScan := proposed.Verdict == propose.Ours || wasTicked
		if !followsScan || !settled(proposed.Name) {
			continue
		}
		for scope, set := range d.claims {
			t := proposed
			said := set.trusting(t.Name)
			if len(said) == 0 {
				continue
			}
			t.Owner = cmp.Or(d.ownerIn(scope, &t, proposal), said[0].Owner)
			if d.State.Targets[t.Name].Source == state.FromUser { // the user said whose it is
				t.Owner = cmp.Or(said[0].Owner, t.Owner)
			}
			derived := where(entry.Of(&t), entry.Claim.IsValid)
			if len(derived) > 0 {
				set.remove(said...)
				set.add(derived...)
				set.setPublic(t.Name, slices.ContainsFunc(said, entry.Claim.Protects))
			}
		}
	}
}

// dropStaleProtections takes out the protections that came from a scan, of targets that the scan now shows to need none.
func (d *Draft) dropStaleProtections(proposal *propose.Proposal, protections []protection, settled func(string) bool) {
	wanted := map[string]bool{}
	for _, p := range protections {
		wanted[p.Key] = true
	}
	for _, set := range d.claims {
		for _, claim := range where(set.all(), entry.Claim.Protects) {
			t := proposal.Find(claim.Key())
			if t == nil || t.Verdict == propose.Theirs || t.IsWildcard() || wanted[claim.ProtectionKey()] {
				continue
			}
			isDerived := d.State.Protections[claim.ProtectionKey()].Source.FollowsRepositories()
			if claim.IsMisplaced() || isDerived && settled(t.Name) {
				d.unguard(set, claim)
			}
		}
	}
}

// dropRefused takes out what an earlier release wrote and is never trusted now. A name that a person added stays.
func (d *Draft) dropRefused() {
	var dropped []string
	for name, decision := range d.State.Targets {
		isOwnWork := decision.Status == state.Accepted && decision.Source != state.Adopted
		if !isOwnWork {
			continue
		}
		refusal := targetNamed(name).Refusal()
		if refusal != "" {
			d.reasons[name] = "never trusted: it is " + string(refusal)
			d.untrust(name)
			dropped = append(dropped, name)
		}
	}
	d.dropWithTrust(dropped, entry.Claim.Protects)
}
