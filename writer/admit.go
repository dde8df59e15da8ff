package writer

import (
	"cmp"
	"maps"
	"slices"
	"sort"

	"trustmap/propose"
	"trustmap/scanners/finding"
	"trustmap/scanners/target"
	"trustmap/writer/entry"
	"trustmap/writer/state"
)

// admission writes the ticked targets of a proposal, each with its protections, as far as their orgs have room.
type admission struct {
	*Draft
	proposal    *propose.Proposal
	choice      Choice
	protections []protection
	admitted    bool
}

// applicant is a ticked target that waits for room in one scope.
type applicant struct {
	*propose.Target
	scope  string
	source state.Source
}

// share is what has one limit: an org's entries in one scope.
type share struct{ scope, owner string }

func (a *admission) run() {
	waiting := map[share][]applicant{}
	for _, next := range a.applicants() {
		// An org always fits, and a wildcard makes more room than it takes.
		if next.Kind == target.SourceControl && next.Home || next.IsWildcard() {
			a.admit(next)
		} else {
			s := share{next.scope, next.Owner}
			waiting[s] = append(waiting[s], next)
		}
	}
	a.protect(a.protections)
	facts := a.newFacts(a.proposal)
	for _, s := range slices.SortedFunc(maps.Keys(waiting), compareShares) {
		a.fill(s, waiting[s], facts[s])
	}
	a.protect(a.protections)
	// Facts come only with a target: alone they are no reason to change the settings.
	if a.admitted {
		a.addFacts(facts)
	}
	a.outcome.Room = roomOf(union(a.outcome.LeftOut))
}

func compareShares(a, b share) int {
	return cmp.Or(cmp.Compare(a.scope, b.scope), cmp.Compare(a.owner, b.owner))
}

// applicants returns the ticked targets, the best-supported first, and notes those that are passed over.
func (a *admission) applicants() []applicant {
	named, answered := a.named(), a.answered()
	candidates := append(a.Candidates(a.proposal), a.wildcardsOfReview()...)
	slices.SortStableFunc(candidates, func(x, y Candidate) int {
		return cmp.Or(cmp.Compare(y.Verdict, x.Verdict), y.Support-x.Support)
	})
	var applicants []applicant
	for _, c := range candidates {
		isOurs := c.Verdict == propose.Ours || answered[c.Name]
		ticked, reviewed := a.choice.Review[c.Name]
		isOpen := !reviewed && c.Status != state.Declined
		switch {
		case ticked, isOpen && answered[c.Name], isOpen && isOurs && a.choice.Review == nil:
			for _, scope := range c.scopes {
				t := *c.Target
				t.Owner = a.ownerIn(scope, c.Target, a.proposal)
				applicants = append(applicants, applicant{&t, scope, sourceOf(c.Target, isOurs, named[c.Name])})
			}
		case isOpen && a.choice.Review == nil:
			a.passOver(c, named[c.Name])
		}
	}
	return applicants
}

func (a *admission) passOver(c Candidate, isNamed bool) {
	if c.Disagrees != "" {
		a.outcome.Limited = append(a.outcome.Limited, Cover{Target: c.Name, Entry: c.Disagrees, Author: ByUser})
	} else {
		a.outcome.Unsure++
	}
	if c.Status == "" && isNamed {
		a.State.Targets[c.Name] = state.Decision{Status: state.Seen}
	}
}

// answered returns the targets of the questions that the review has answered since the proposal was judged.
func (a *admission) answered() map[string]bool {
	targets := map[string]bool{}
	for _, question := range a.proposal.Questions {
		answers := func(h propose.Holding) bool {
			return h.Kind == question.Holding.Kind && h.Name == question.Holding.Name
		}
		if slices.ContainsFunc(a.choice.Answers, answers) {
			for _, name := range question.Targets {
				targets[name] = true
			}
		}
	}
	return targets
}

// wildcardsOfReview returns the ticked wildcards that the proposal does not offer. Each belongs with its hosts.
func (a *admission) wildcardsOfReview() []Candidate {
	var candidates []Candidate
	scopesOf := a.scopesIn(a.proposal)
	for _, name := range slices.Sorted(maps.Keys(a.choice.Review)) {
		proposed := a.proposal.Find(name)
		isProposed := proposed != nil && proposed.Verdict != propose.Theirs
		if !a.choice.Review[name] || isProposed || !isOffered(name) {
			continue
		}
		wildcard := &propose.Target{Target: targetNamed(name), Verdict: propose.Unsure}
		for _, host := range a.proposal.Targets {
			if host.Verdict != propose.Theirs && target.Covers(name, host.Name) {
				wildcard.Owner = cmp.Or(wildcard.Owner, host.Owner)
				wildcard.Replaces = append(wildcard.Replaces, host.Name)
			}
		}
		scopes := where(scopesOf(wildcard), func(scope string) bool { return !a.trustsIn(scope, wildcard.Target) })
		candidates = append(candidates, Candidate{Target: wildcard, scopes: scopes})
	}
	return candidates
}

func sourceOf(t *propose.Target, isOurs, isNamed bool) state.Source {
	switch {
	case isNamed && isOurs:
		return state.FromRepository
	case isNamed:
		return state.FromReview
	case t.Purpose >= finding.Transcript:
		return state.FromTranscript
	}
	return state.FromUser
}

func (a *admission) admit(next applicant) {
	claims := a.claimsFor(next)
	if len(claims) == 0 {
		return
	}
	a.in(next.scope).add(claims...)
	a.lift(next.Name)
	a.State.Targets[next.Name] = a.accepted(next.source)
	a.admitted = true
}

// claimsFor gives a target that has no owner of its own, as an unsure one may, to the org of the repositories.
func (a *admission) claimsFor(next applicant) []entry.Claim {
	t := *next.Target
	t.Owner = cmp.Or(t.Owner, ownerOf(a.choice.orgOf(t.Target, a.proposal).Name))
	return trustClaims(&t)
}

// fill admits as many applicants as fit into a share, in their order, and evicts nothing.
func (a *admission) fill(s share, applicants []applicant, facts []entry.Claim) {
	protectionsOf := map[string][]entry.Claim{}
	for _, p := range a.protections {
		for _, t := range p.targets {
			protectionsOf[t.Name] = append(protectionsOf[t.Name], p.claims...)
		}
	}
	present := slices.Concat(a.in(s.scope).ownedBy(s.owner), facts)
	var needs [][]entry.Claim
	for _, next := range applicants {
		needs = append(needs, slices.Concat(a.claimsFor(next), protectionsOf[next.Name]))
	}
	overflows := func(last int) bool { return entry.Overflows(slices.Concat(present, slices.Concat(needs[:last+1]...))) }
	room := len(applicants)
	if overflows(room - 1) {
		room = sort.Search(room, overflows)
	}
	for i, next := range applicants {
		switch {
		case i < room:
			a.admit(next)
		case a.trustsIn(s.scope, next.Target.Target): // a wildcard has taken it in
			a.State.Targets[next.Name] = a.accepted(next.source)
		default:
			a.outcome.LeftOut = append(a.outcome.LeftOut, next.Name)
			if !a.Trusts(next.Target.Target) {
				a.State.Targets[next.Name] = state.Decision{Status: state.LeftOut}
			}
		}
	}
}
