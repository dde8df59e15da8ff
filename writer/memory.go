package writer

import (
	"maps"
	"slices"

	"trustmap/propose"
	"trustmap/scanners/target"
	"trustmap/writer/state"
)

// Recall tells the judge what the user answered before, and what the applied repositories outside its run have proven.
// A holding whose targets the user all declined teaches nothing.
func Recall(s *state.State, team *propose.Team) {
	for _, org := range slices.Sorted(maps.Keys(s.Orgs)) {
		team.Answers = append(team.Answers, domainHoldings(org, s.Orgs[org].Domains)...)
	}
	isWanted := func(name string) bool { return s.Targets[name].Status != state.Declined }
	for _, path := range slices.Sorted(maps.Keys(s.Repositories)) {
		repository := s.Repositories[path]
		isInRun := func(clone *propose.Clone) bool {
			hasMovedHere := repository.Remote != "" && clone.Scan.Origin().String() == repository.Remote && IsMissing(path)
			return clone.Scan.Path == path || hasMovedHere
		}
		if slices.ContainsFunc(team.Clones, isInRun) {
			team.Answers = append(team.Answers, domainHoldings("", repository.Domains)...)
			continue
		}
		for _, proof := range repository.Proves {
			if len(proof.Targets) == 0 || slices.ContainsFunc(proof.Targets, isWanted) {
				team.Remembered = append(team.Remembered, proof.Holding)
			}
		}
	}
}

func domainHoldings(org string, domains []string) []propose.Holding {
	var holdings []propose.Holding
	for _, domain := range domains {
		holdings = append(holdings, propose.Holding{Org: org, Kind: propose.DomainHolding, Name: domain})
	}
	return holdings
}

func proofsOf(judged propose.Judgement) []state.Proof {
	var proofs []state.Proof
	for _, holding := range judged.Proves {
		proof := state.Proof{Holding: holding}
		for _, t := range judged.Targets {
			if t.Verdict != propose.Theirs && liesIn(t, holding) {
				proof.Targets = append(proof.Targets, t.Name)
			}
		}
		proofs = append(proofs, proof)
	}
	return proofs
}

func liesIn(t propose.Target, holding propose.Holding) bool {
	if t.Holding.Kind == holding.Kind && t.Holding.Name == holding.Name {
		return true
	}
	return holding.Kind == propose.DomainHolding && isUnder(t.Target, holding.Name)
}

func isUnder(t target.Target, domain string) bool {
	return t.Host() == domain || target.Covers("*."+domain, t.Host())
}

func proves(repository state.Repository, proof state.Proof) bool {
	return slices.ContainsFunc(repository.Proves, func(p state.Proof) bool { return p.Holding == proof.Holding })
}

// remember keeps the user's answers for the next runs. A new one reopens the hosts that a review left unticked.
func (d *Draft) remember(proposal *propose.Proposal, answers []propose.Holding) {
	for _, answer := range answers {
		switch {
		case answer.Kind != propose.DomainHolding:
		case answer.Org != "":
			d.addDomain(answer.Org, answer.Name)
		default:
			for _, judged := range askers(proposal, answer) {
				d.addDomainOf(judged, answer.Name)
			}
		}
	}
	for _, domain := range d.outcome.Answered {
		maps.DeleteFunc(d.State.Targets, func(name string, decision state.Decision) bool {
			return decision.IsUnanswered() && isUnder(targetNamed(name), domain)
		})
	}
}

// askers returns the repositories that name a host under a domain, or all of them if none does yet.
func askers(proposal *propose.Proposal, answer propose.Holding) []propose.Judgement {
	naming := where(proposal.Repositories, func(judged propose.Judgement) bool {
		return slices.ContainsFunc(judged.Targets, func(t propose.Target) bool { return isUnder(t.Target, answer.Name) })
	})
	if len(naming) == 0 {
		return proposal.Repositories
	}
	return naming
}

func (d *Draft) addDomainOf(judged propose.Judgement, domain string) {
	if judged.Remote.Org.Valid() {
		d.addDomain(judged.Remote.Org.Name, domain)
	} else if repository, ok := d.State.Repositories[judged.Path]; ok && !slices.Contains(repository.Domains, domain) {
		repository.Domains = union(repository.Domains, []string{domain})
		d.State.Repositories[judged.Path] = repository
		d.outcome.Answered = union(d.outcome.Answered, []string{domain})
	}
}

func (d *Draft) addDomain(org, domain string) {
	record := d.State.Orgs[org]
	if !slices.Contains(record.Domains, domain) {
		record.Domains = union(record.Domains, []string{domain})
		d.setOrg(org, record)
		d.outcome.Answered = union(d.outcome.Answered, []string{domain})
	}
}

// Domains returns the domains that the user has said are theirs, for any org.
func (d *Draft) Domains() []string {
	var domains []string
	for _, org := range d.State.Orgs {
		domains = union(domains, org.Domains)
	}
	for _, repository := range d.State.Repositories {
		domains = union(domains, repository.Domains)
	}
	return domains
}
