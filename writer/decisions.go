package writer

import (
	"maps"
	"slices"

	"trustmap/scanners/target"
	"trustmap/writer/entry"
	"trustmap/writer/state"
)

// OrgDecisions is what the user has decided for one org, as the config file has it.
type OrgDecisions struct {
	Org         target.Target // the zero Target for projects without a remote
	Name        string
	Domains     []string
	Trust, Skip []target.Target
	IsScoped    bool
}

// Decisions returns what it takes, besides the repositories, to come to the same entries on another machine.
func (d *Draft) Decisions() []OrgDecisions {
	var orgs []OrgDecisions
	for _, org := range append(d.Orgs(), target.Target{}) {
		record := d.State.Orgs[org.Name]
		orgs = append(orgs, OrgDecisions{Org: org, Name: d.nameOf(org), Domains: record.Domains, IsScoped: record.IsScoped})
	}
	var trusted []string
	for _, name := range slices.Sorted(maps.Keys(d.State.Targets)) {
		isOrg := slices.ContainsFunc(orgs, func(o OrgDecisions) bool { return o.Org.Name == name })
		if claim, scope, ok := d.onUsersWord(name); ok && !isOrg {
			o := &orgs[d.placeOfTrusted(orgs, claim, scope)]
			o.Trust = append(o.Trust, targetNamed(name))
			trusted = append(trusted, name)
		}
	}
	for _, name := range union(d.decided(state.Declined, true), d.decided(state.Declined, false), d.deletedByHand()) {
		isOverruled := slices.ContainsFunc(trusted, func(wide string) bool { return target.Covers(wide, name) })
		t, err := target.Parse(name)
		if err != nil || isOverruled || d.State.Targets[name].IsUnanswered() {
			continue
		}
		o := &orgs[max(d.placeOfNamed(orgs, name), 0)]
		o.Skip = append(o.Skip, t)
	}
	return orgs
}

func (d *Draft) deletedByHand() []string {
	if d.WasReset {
		return nil
	}
	return d.Vanished()
}

func (d *Draft) nameOf(org target.Target) string {
	claims := d.claims[d.scopeOf(org.Name)].byKey[org.Name]
	claim, _ := first(claims, isOrg)
	return claim.Detail
}

// onUsersWord finds a trusted target that no verdict would bring back.
func (d *Draft) onUsersWord(name string) (claim entry.Claim, scope string, ok bool) {
	decision := d.State.Targets[name]
	if decision.Status != state.Accepted || decision.Source == state.FromRepository || decision.Source == state.Adopted {
		return claim, "", false
	}
	for _, scope := range d.scopes() {
		claims := d.claims[scope].trusting(name)
		if len(claims) > 0 {
			return claims[0], scope, true
		}
	}
	return claim, "", false
}

// placeOfTrusted returns the index of the org that a claim speaks for. The last is that of no org.
func (d *Draft) placeOfTrusted(orgs []OrgDecisions, claim entry.Claim, scope string) int {
	isIts := func(o OrgDecisions) bool {
		if scope != everywhere {
			return o.Org.Name == scope
		}
		// An org on a forge is worded in its own name, whichever table it stands in.
		return !o.IsScoped && (ownerOf(o.Org.Name) == claim.Owner || claim.Slot == entry.SourceControl)
	}
	i := slices.IndexFunc(orgs, isIts)
	if i >= 0 {
		return i
	}
	return len(orgs) - 1
}

// placeOfNamed returns the index of an org whose repository names a target, or -1.
func (d *Draft) placeOfNamed(orgs []OrgDecisions, name string) int {
	return slices.IndexFunc(orgs, func(o OrgDecisions) bool {
		names := func(path string) bool { return d.State.Repositories[path].Names[name] != nil }
		return o.Org.Valid() && slices.ContainsFunc(d.repositoriesOf(o.Org.Name), names)
	})
}
