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

// Choice is what the user said about a proposal.
type Choice struct {
	Trust, Skip []target.Target
	// Orgs are those that the user said were theirs, by repository.
	Orgs map[string][]target.Target
	// Review holds the ticks of the targets that a checklist showed. Without one, it is nil, and ours is ticked.
	Review map[string]bool
	// Answers are the domains that the user said are theirs, with --domain or in the review.
	Answers []propose.Holding
	// Names are what the user calls their orgs, by org.
	Names map[string]string
	// Sentences are the user's own, by list.
	Sentences map[string][]string
}

// Apply adds what the user chose of a proposal, and records its repositories. It takes out only what they skip.
func Apply(proposal *propose.Proposal, choice Choice) Operation {
	return func(d *Draft) error {
		d.Adopt(proposal)
		for _, repository := range proposal.Repositories {
			d.record(repository, choice.Orgs[repository.Path], func([]string) bool { return true })
		}
		d.choose(proposal, choice)
		return nil
	}
}

// Choose is Apply for a draft whose state is thrown away, and so needs no record of the repositories.
func Choose(proposal *propose.Proposal, choice Choice) Operation {
	return func(d *Draft) error {
		d.choose(proposal, choice)
		return nil
	}
}

// acceptance is a target or a fact that waits for room in the list.
type acceptance struct {
	key    string
	record state.Record
}

func (d *Draft) choose(proposal *propose.Proposal, choice Choice) {
	for _, t := range choice.Skip {
		d.decline(t.Name, "you skipped it")
	}
	for name, ticked := range choice.Review {
		if !ticked && d.State.Targets[name].Status != state.Accepted {
			d.State.Targets[name] = state.Record{Status: state.Declined, Since: d.now, Claims: d.State.Targets[name].Claims}
		}
	}
	named := d.named()
	waiting := d.trustedByHand(proposal, choice.Trust)
	candidates := d.Candidates(proposal)
	slices.SortStableFunc(candidates, func(a, b Candidate) int { return cmp.Or(cmp.Compare(b.Verdict, a.Verdict), b.Support-a.Support) })
	for _, c := range candidates {
		switch unreviewed := choice.Review == nil && c.Status != state.Declined; {
		case slices.ContainsFunc(choice.Trust, func(t target.Target) bool { return t.Name == c.Name }):
		case choice.Review[c.Name] || unreviewed && c.Verdict == propose.Ours:
			source := state.FromRepository
			if c.Purpose >= finding.Transcript && !named[c.Name] {
				source = state.FromTranscript
			} else if !named[c.Name] {
				source = state.FromUser
			}
			waiting = append(waiting, d.acceptance(c.Target, source))
		case unreviewed:
			if d.outcome.Unsure++; c.Status == "" && named[c.Name] {
				d.State.Targets[c.Name] = state.Record{Status: state.Seen}
			}
		}
	}
	d.admit(waiting, proposal.Facts)
	for key, record := range d.State.Targets {
		if record.Source == state.Adopted && named[key] {
			record.Source = state.FromRepository
			d.State.Targets[key] = record
		}
	}
}

func (d *Draft) acceptance(t *propose.Target, source state.Source) acceptance {
	claims := entry.Of(t)
	for _, remark := range d.State.Targets[t.Name].Claims {
		if !slices.ContainsFunc(claims, func(c entry.Claim) bool { return c.Slot == remark.Slot }) {
			claims = append(claims, remark)
		}
	}
	return acceptance{t.Name, state.Record{Status: state.Accepted, Source: source, Since: d.now, Claims: claims}}
}

func (d *Draft) trustedByHand(proposal *propose.Proposal, targets []target.Target) []acceptance {
	var waiting []acceptance
	for _, t := range targets {
		if record := d.State.Targets[t.Name]; record.Status == state.Accepted {
			record.Source = state.FromUser
			d.State.Targets[t.Name] = record
		} else if !d.covered().Covers(t) && !slices.ContainsFunc(waiting, func(a acceptance) bool { return a.key == t.Name }) {
			waiting = append(waiting, d.acceptance(proposal.ByHand(t), state.FromUser))
		}
	}
	return waiting
}

// admit accepts the best-supported targets that there is room for, and evicts none. Facts come only with a target:
// alone they are no reason to change the settings.
func (d *Draft) admit(waiting []acceptance, facts []propose.Fact) {
	// A claim that did not read back would make the whole state count as damaged, and no repository may cause that.
	waiting = slices.DeleteFunc(waiting, func(a acceptance) bool {
		return slices.ContainsFunc(a.record.Claims, func(c entry.Claim) bool { return !c.IsValid() })
	})
	if len(waiting) == 0 {
		return
	}
	for _, fact := range facts {
		claim, ok := entry.OfFact(fact)
		if status := d.State.Targets[claim.Key()].Status; ok && status != state.Accepted && status != state.Declined && !d.covered().States(claim) {
			record := state.Record{Status: state.Accepted, Source: state.FromRepository, Since: d.now, Claims: []entry.Claim{claim}}
			waiting = append(waiting, acceptance{claim.Key(), record})
		}
	}
	claims := d.claims()
	overflows := func(count int) bool {
		all := slices.Clone(claims)
		for _, a := range waiting[:count] {
			all = append(all, a.record.Claims...)
		}
		return entry.Overflows(all)
	}
	room := len(waiting)
	if overflows(room) {
		room = max(sort.Search(len(waiting), overflows)-1, 0)
	}
	for i, a := range waiting {
		isFact := a.record.Claims[0].Fact
		switch {
		case i < room:
			if d.State.Targets[a.key] = a.record; !isFact {
				d.outcome.Added = append(d.outcome.Added, a.key)
			}
		case !isFact:
			d.State.Targets[a.key] = state.Record{Status: state.LeftOut, Claims: d.State.Targets[a.key].Claims}
			d.outcome.LeftOut = append(d.outcome.LeftOut, a.key)
		}
	}
	slices.Sort(d.outcome.Added)
}

// decline takes a target out and keeps it out. A wildcard that covers it has to go too; its other hosts stay.
func (d *Draft) decline(name, reason string) {
	for _, key := range slices.Sorted(maps.Keys(d.State.Targets)) {
		if d.State.Targets[key].Status == state.Accepted && (key == name || target.Covers(key, name)) {
			if delete(d.State.Targets, key); key != name {
				d.outcome.Gone = append(d.outcome.Gone, Gone{key, "it covers " + name})
			} else {
				d.outcome.Gone = append(d.outcome.Gone, Gone{key, reason})
			}
		}
	}
	d.State.Targets[name] = state.Record{Status: state.Declined, Since: d.now}
}

// dropOrphanFacts takes out the facts of an org that has no target left.
func (d *Draft) dropOrphanFacts() {
	hadTargets, hasTargets := ownersOfTargets(d.base), ownersOfTargets(d.State)
	for key, record := range d.State.Targets {
		if len(record.Claims) == 0 || !record.Claims[0].Fact {
			continue
		}
		if owner := record.Claims[0].Owner; !hasTargets[owner] && (hadTargets[owner] || d.base.Targets[key].Status != state.Accepted) {
			delete(d.State.Targets, key)
		}
	}
}

func ownersOfTargets(s *state.State) map[string]bool {
	owners := map[string]bool{}
	for _, record := range s.Targets {
		for _, claim := range record.Claims {
			owners[claim.Owner] = owners[claim.Owner] || !claim.Fact
		}
	}
	return owners
}
