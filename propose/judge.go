package propose

import (
	"slices"
	"strings"

	"trustmap/scanners/finding"
)

// trial is one repository while it is judged.
type trial struct {
	standing
	clone    *Clone
	estate   *estate
	subjects []*subject
}

// Judge learns each org's holdings from all of its repositories, and then gives a verdict on each target.
func (t *Team) Judge() *Proposal {
	trials := make([]*trial, len(t.Clones))
	byOrg := map[string][]*trial{}
	for i, clone := range t.Clones {
		trials[i] = &trial{standing: t.standingOf(clone), clone: clone, subjects: subjectsOf(clone)}
		byOrg[trials[i].group()] = append(byOrg[trials[i].group()], trials[i])
	}
	for _, together := range byOrg {
		t.learn(together)
	}
	judged := make([]Judgement, len(trials))
	for i, trial := range trials {
		judged[i] = trial.judge()
	}
	return merge(judged, slices.Concat(t.Claimed, t.upstreams))
}

// group names the repositories that are judged together. One that is in doubt, or has no org, stands alone.
func (tr *trial) group() string {
	if tr.doubt != "" || !tr.home.Valid() {
		return tr.clone.Scan.Path
	}
	return tr.home.Name
}

// learn finds the holdings of the org that some repositories belong to.
func (t *Team) learn(trials []*trial) {
	e := newEstate(trials[0].home)
	var subjects []*subject
	for _, tr := range trials {
		tr.estate = e
		e.addOrg(tr.home)
		e.addOrg(tr.clone.Org())
		for _, org := range tr.also {
			e.addOrg(org)
		}
		e.learnFrom(tr.clone.Scan)
		subjects = append(subjects, tr.subjects...)
	}
	answers, remembered := e.own(t.Answers), e.own(t.Remembered)
	e.placeAll(subjects, slices.Concat(answers, remembered))

	e.spread()
	if t.Authors != nil && e.awaitsAuthors() {
		for _, tr := range trials {
			addDomains(e.authors, t.Authors(tr.clone.Scan.Path))
		}
		e.spread()
	}
	// What the files prove by themselves is told apart, so that a memory cannot keep itself alive.
	for _, h := range e.holdings {
		h.isProvenHere = h.proof != nil
	}
	e.answers, e.remembered = answers, remembered
	if len(answers)+len(remembered) > 0 {
		e.spread()
	}
}

// awaitsAuthors reports whether history could settle a question, since reading it takes time.
func (e *estate) awaitsAuthors() bool {
	return slices.ContainsFunc(e.holdings, func(h *holding) bool {
		return h.Kind == DomainHolding && h.proof == nil && len(h.shown) > 0 && !h.isVendors
	})
}

func (tr *trial) judge() Judgement {
	scan := tr.clone.Scan
	result := Judgement{
		Path: scan.Path, Remote: scan.Origin(), Branch: scan.Branch, Skipped: scan.Skipped, Inputs: scan.Inputs, Also: tr.also,
	}
	owner := ""
	if tr.home.Valid() {
		owner = OwnerOf(tr.home)
	}
	result.Targets = make([]Target, 0, len(tr.subjects))
	proves := map[*holding]bool{}
	for _, s := range tr.subjects {
		judged := s.describe(tr.rule(s), owner)
		judged.Home = tr.mine[s.Name] != ""
		result.Targets = append(result.Targets, judged)
		for _, h := range s.holdings {
			if h.isProvenHere && judged.Verdict == Ours && h.Kind != OrgHolding && !proves[h] {
				proves[h] = true
				result.Proves = append(result.Proves, h.Holding)
			}
		}
	}
	if tr.doubt != "" || !tr.home.Valid() {
		result.Proves = nil
	}
	if tr.doubt != "" {
		return result
	}
	for _, space := range scan.Spaces {
		evidence := []Evidence{{File: space.File, Line: space.Line}}
		result.Spaces = append(result.Spaces, Space{space.Kind, space.Name, owner, evidence})
	}
	result.Facts = factsOf(scan, result.Targets, owner)
	return result
}

func factsOf(scan *finding.Scan, targets []Target, owner string) []Fact {
	found := slices.Clone(scan.Facts)
	for _, t := range targets {
		if t.Verdict != Ours || t.Endpoint != "" {
			continue
		}
		found = append(found, finding.FactsOf("target:"+t.Scheme())...)
		found = append(found, finding.FactsOf("target:"+strings.ReplaceAll(t.Product, " ", ""))...)
	}
	var facts []Fact
	for _, fact := range found {
		owned := Fact{fact, owner}
		if !slices.Contains(facts, owned) {
			facts = append(facts, owned)
		}
	}
	return facts
}
