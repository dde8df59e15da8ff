package writer

import (
	"slices"

	"trustmap/propose"
	"trustmap/scanners/target"
	"trustmap/writer/state"
)

// Candidate is a target that is not trusted yet and could be.
type Candidate struct {
	*propose.Target
	// Status is empty if the target is new. One that is Declined is trusted only if a person ticks it.
	Status state.Status
	// Vanished says that it counts as declined because somebody took it out of the settings.
	Vanished bool
	// Disagrees is the user's own entry that limits trust to some of this org's repositories, if there is one.
	Disagrees string

	scopes []string // those that lack it
}

// IsNews reports whether the target is the team's and nobody has decided on it.
func (c Candidate) IsNews() bool {
	return c.Verdict == propose.Ours && c.Status != state.Declined && c.Status != state.LeftOut
}

// Candidates returns the targets that a person could still tick.
func (d *Draft) Candidates(proposal *propose.Proposal) []Candidate {
	var candidates []Candidate
	scopesOf, overDeclined := d.scopesIn(proposal), d.wildcardsOverDeclined()
	for i := range proposal.Targets {
		t := &proposal.Targets[i]
		if t.Verdict == propose.Theirs {
			continue
		}
		c := Candidate{Target: t, Status: d.State.Targets[t.Name].Status}
		c.scopes = where(scopesOf(t), func(scope string) bool { return !d.trustsIn(scope, t.Target) })
		if len(c.scopes) == 0 {
			continue
		}
		switch {
		case c.Status == state.Declined:
		case d.hasVanished(t.Target):
			c.Status, c.Vanished = state.Declined, true
		case overDeclined[t.Name]:
			c.Status = state.Declined
		case d.addsNoHost(t):
			c.Status = state.LeftOut
		case c.Status == state.Accepted: // in another scope, or before a reset
			c.Status = ""
		}
		candidates = append(candidates, d.withinUsersLimit(c))
	}
	return candidates
}

// hasVanished does not count a reset, after which all starts afresh.
func (d *Draft) hasVanished(t target.Target) bool {
	return d.State.Targets[t.Name].Status == state.Accepted && !d.WasReset && !d.Trusts(t)
}

// wildcardsOverDeclined returns the wildcards that would take in a host that is to stay out.
func (d *Draft) wildcardsOverDeclined() map[string]bool {
	wildcards := map[string]bool{}
	for name, decision := range d.State.Targets {
		isOut := decision.Status == state.Declined || decision.Status == state.Accepted && !d.WasReset && !d.TrustsName(name)
		if !isOut {
			continue
		}
		for _, wildcard := range wildcardsOver(name) {
			wildcards[wildcard] = true
		}
	}
	return wildcards
}

// addsNoHost reports whether a target is a wildcard whose known hosts are all trusted already.
func (d *Draft) addsNoHost(t *propose.Target) bool {
	return len(t.Replaces) > 0 && !slices.ContainsFunc(t.Replaces, func(host string) bool { return !d.TrustsName(host) })
}

// withinUsersLimit makes an org unsure where the user's own entry trusts only some of its repositories.
func (d *Draft) withinUsersLimit(c Candidate) Candidate {
	c.Disagrees = d.users.Limiting(c.Target.Target)
	if c.Disagrees == "" {
		return c
	}
	limited := *c.Target
	limited.Verdict = propose.Unsure
	limited.Reason = "your own entry limits trust to named repositories; the two would disagree"
	c.Target = &limited
	return c
}
