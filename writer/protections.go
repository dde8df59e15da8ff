package writer

import (
	"maps"
	"slices"

	"trustmap/propose"
	"trustmap/scanners/target"
	"trustmap/writer/entry"
	"trustmap/writer/state"
)

// Protection is something that an entry would put on the guarded side of the boundary. It is written unless
// Choice.Review[Key] is false, and one of a target only once that target is trusted.
type Protection struct {
	Key      string             `json:"-"`
	Name     string             `json:"name"` // a target, or "namespace shop" or "cluster blue"
	Slot     entry.Slot         `json:"slot"`
	Reason   string             `json:"reason"`
	Evidence []propose.Evidence `json:"evidence"`
	// Declined says that the user declined or deleted it before, so that it is written only if it is ticked.
	Declined bool `json:"-"`
}

// protection is a Protection with what it takes to write it.
type protection struct {
	Protection
	claims  []entry.Claim
	targets []*propose.Target // none for a namespace or a cluster
	scopes  []string
}

var guardReasons = map[string]string{
	"Public":                    "anyone can read it",
	string(entry.Sensitive):     "only production names it, and its name does not say so",
	string(entry.IaCScopes):     "a production account or state",
	string(entry.SensitiveData): "tagged as personal or confidential",
}

func newProtection(claims []entry.Claim, evidence []propose.Evidence) protection {
	c := claims[0]
	described := Protection{Key: c.ProtectionKey(), Name: c.Name(), Slot: c.Slot, Reason: guardReasons[c.Guard()]}
	described.Evidence = append([]propose.Evidence{}, evidence...)
	return protection{Protection: described, claims: claims}
}

// Protections returns the protections of a proposal that are not written yet.
func (d *Draft) Protections(proposal *propose.Proposal) []Protection {
	return d.protections(proposal, false)
}

// ProtectionsInForce returns the others.
func (d *Draft) ProtectionsInForce(proposal *propose.Proposal) []Protection {
	return d.protections(proposal, true)
}

func (d *Draft) protections(proposal *propose.Proposal, inForce bool) []Protection {
	var protections []Protection
	for _, p := range d.protectionsIn(proposal) {
		isLacking := slices.ContainsFunc(p.scopes, func(scope string) bool { return !d.guardsIn(scope, p.claims[0]) })
		if isLacking != inForce {
			protections = append(protections, p.Protection)
		}
	}
	return protections
}

// protectionsIn returns all that a proposal shows to need protection.
func (d *Draft) protectionsIn(proposal *propose.Proposal) []protection {
	var protections []protection
	scopesOf := d.scopesIn(proposal)
	for i := range proposal.Targets {
		t := &proposal.Targets[i]
		if t.Verdict == propose.Theirs {
			continue
		}
		byGuard := map[string][]entry.Claim{}
		for _, claim := range where(entry.ProtectionsOf(t), entry.Claim.IsValid) {
			byGuard[claim.Guard()] = append(byGuard[claim.Guard()], claim)
		}
		for _, guard := range slices.Sorted(maps.Keys(byGuard)) {
			p := newProtection(byGuard[guard], t.Evidence)
			p.targets, p.scopes = []*propose.Target{t}, scopesOf(t)
			protections = append(protections, p)
		}
	}
	protections = append(gathered(protections), d.spacesIn(proposal)...)
	for i, p := range protections {
		protections[i].Declined = d.staysUnguarded(p)
	}
	return protections
}

func (d *Draft) spacesIn(proposal *propose.Proposal) []protection {
	byKey := map[string]protection{}
	for _, repository := range proposal.Repositories {
		for _, space := range repository.Spaces {
			claim, ok := entry.OfSpace(space)
			if !ok {
				continue
			}
			p, known := byKey[claim.Key()]
			if !known {
				p = newProtection([]entry.Claim{claim}, space.Evidence)
				p.Reason = "production is deployed there, and its name does not say so"
			}
			p.scopes = union(p.scopes, []string{d.scopeFor(repository.Remote.Org.Name, claim.Owner)})
			byKey[claim.Key()] = p
		}
	}
	var protections []protection
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		protections = append(protections, byKey[key])
	}
	return protections
}

// mostListed is how many production hosts under one parent are named one by one. More would fill an org's share.
const mostListed = 200

// gathered protects a crowd of production hosts by the narrowest wildcard over them.
func gathered(protections []protection) []protection {
	under := map[string][]int{}
	for i, p := range protections {
		if p.Slot == entry.Sensitive {
			for _, wildcard := range wildcardsOver(p.Name) {
				under[wildcard] = append(under[wildcard], i)
			}
		}
	}
	var wildcards []protection
	isGathered := map[string]bool{}
	for _, wildcard := range slices.SortedFunc(maps.Keys(under), narrowerFirst) {
		crowd := where(under[wildcard], func(i int) bool { return !isGathered[protections[i].Key] })
		if len(crowd) <= mostListed || !isOffered(wildcard) {
			continue
		}
		sample := protections[crowd[0]]
		claim := entry.Claim{Slot: entry.Sensitive, Owner: sample.claims[0].Owner, Subject: wildcard}
		p := newProtection([]entry.Claim{claim}, sample.Evidence)
		p.Reason = "too many production hosts lie under it to name each"
		wildcards = where(wildcards, func(narrower protection) bool { return !target.Covers(wildcard, narrower.Name) })
		for _, i := range under[wildcard] {
			isGathered[protections[i].Key] = true
			p.targets = append(p.targets, protections[i].targets...)
			p.scopes = union(p.scopes, protections[i].scopes)
		}
		wildcards = append(wildcards, p)
	}
	return append(where(protections, func(p protection) bool { return !isGathered[p.Key] }), wildcards...)
}

// guardsIn reports whether some entry gives a protection in the sessions of a scope, whoever wrote it.
func (d *Draft) guardsIn(scope string, c entry.Claim) bool {
	return d.claims[everywhere].guards(c) || d.claims[scope].guards(c) || d.users.Says(c) || d.managed.Says(c)
}

// staysUnguarded reports whether the user declined a protection, or deleted it and left its target trusted.
func (d *Draft) staysUnguarded(p protection) bool {
	status := d.State.Protections[p.Key].Status
	if status != state.Accepted || d.WasReset {
		return status == state.Declined
	}
	if slices.ContainsFunc(d.scopes(), func(scope string) bool { return d.guardsIn(scope, p.claims[0]) }) {
		return false
	}
	wasTrusted := func(t *propose.Target) bool { return d.trustedAtFirst(t.Target) }
	return len(p.targets) == 0 || slices.ContainsFunc(p.targets, wasTrusted)
}

func (d *Draft) trustedAtFirst(t target.Target) bool {
	covers := func(scope string) bool { return d.found.coversIn(scope, t.Name) }
	return d.othersTrust(t) || slices.ContainsFunc(d.found.scopes(), covers)
}

// chosen returns the protections that are to be written, and notes those that a review declined.
func (d *Draft) chosen(protections []protection, review map[string]bool) []protection {
	var chosen []protection
	for _, p := range protections {
		ticked, reviewed := review[p.Key]
		if ticked || !reviewed && !p.Declined {
			chosen = append(chosen, p)
		} else if reviewed && d.State.Protections[p.Key].Status != state.Declined {
			d.State.Protections[p.Key] = d.declined()
		}
	}
	return chosen
}

// protect writes the protections of what is trusted, through whichever entry. They need no room.
func (d *Draft) protect(protections []protection) {
	for _, p := range protections {
		for _, scope := range p.scopes {
			isTrusted := func(t *propose.Target) bool { return d.trustsIn(scope, t.Target) }
			if d.guardsIn(scope, p.claims[0]) || len(p.targets) > 0 && !slices.ContainsFunc(p.targets, isTrusted) {
				continue
			}
			d.guard(scope, p.claims)
			d.State.Protections[p.Key] = d.accepted(state.FromRepository)
		}
	}
}

func (d *Draft) guard(scope string, claims []entry.Claim) {
	name := claims[0].Key()
	if d.claims[everywhere].names(name) {
		scope = everywhere
	}
	set := d.in(scope)
	plain := set.trusting(name)
	if claims[0].Public && len(plain) > 0 {
		set.setPublic(name, true)
		return
	}
	for _, claim := range claims {
		if len(plain) > 0 {
			claim.Owner = plain[0].Owner
		}
		set.add(claim)
	}
	if claims[0].Public && d.State.Targets[name].Status != state.Declined {
		d.State.Targets[name] = d.accepted(state.FromRepository)
	}
}

// setPublic moves a target into the entry for what anyone can read, or out of it.
func (s claimSet) setPublic(name string, public bool) {
	for _, claim := range s.trusting(name) {
		moved := claim
		moved.Public = public
		if moved.IsValid() {
			s.remove(claim)
			s.add(moved)
		}
	}
}

// unguard takes a protection out, and leaves its target as trusted as it was.
func (d *Draft) unguard(set claimSet, c entry.Claim) {
	delete(d.State.Protections, c.ProtectionKey())
	if c.Public && !d.othersTrust(targetNamed(c.Subject)) {
		set.setPublic(c.Subject, false)
	} else {
		set.remove(c)
	}
}
