package writer

import (
	"maps"
	"slices"

	"trustmap/propose"
	"trustmap/scanners/target"
	"trustmap/writer/entry"
	"trustmap/writer/state"
)

// ScopedOrg is an org whose entries stay out of the settings, and that trustmap run hands to Claude Code.
type ScopedOrg struct {
	Org     string   `json:"org"`
	Entries []string `json:"entries"` // of the environment list, without "$defaults"
}

// ScopedOrgs lists the orgs with scope = "project", by name.
func (d *Draft) ScopedOrgs() []ScopedOrg {
	var orgs []ScopedOrg
	for _, org := range d.scopedNames() {
		orgs = append(orgs, ScopedOrg{org, append([]string{}, d.lists[environmentOf(org)]...)})
	}
	return orgs
}

func (d *Draft) scopedNames() []string {
	return where(slices.Sorted(maps.Keys(d.State.Orgs)), func(org string) bool { return d.State.Orgs[org].IsScoped })
}

// Orgs returns the accepted orgs, by name: those of the applied repositories, and those that entries call the user's own.
func (d *Draft) Orgs() []target.Target {
	names := slices.Collect(maps.Keys(d.State.Orgs))
	for _, repository := range d.State.Repositories {
		names = append(names, repository.Org)
	}
	for _, set := range d.claims {
		for _, claim := range set.all() {
			if claim.Slot == entry.Organization {
				names = append(names, claim.Subject)
			}
		}
	}
	var orgs []target.Target
	for _, name := range union(names) {
		if org, err := target.ParseOrg(name); err == nil {
			orgs = append(orgs, org)
		}
	}
	return orgs
}

// Owns reports whether the user has said that an org is theirs, or trusts all its code.
func (d *Draft) Owns(org target.Target) bool { return d.Trusts(org) || slices.Contains(d.Orgs(), org) }

func (d *Draft) scopeOf(org string) string {
	if d.State.Orgs[org].IsScoped {
		return org
	}
	return everywhere
}

// scopeOfOwner is for what has no repository or org to go by, but only the name that entries call its org.
func (d *Draft) scopeOfOwner(owner string) string {
	scope, _ := first(d.scopedNames(), func(org string) bool { return ownerOf(org) == owner })
	return scope
}

func ownerOf(org string) string {
	if org == "" {
		return ""
	}
	return propose.OwnerOf(targetNamed(org))
}

// scopesIn returns a function that tells where a target of a proposal belongs: with the repositories that give it its
// verdict. One that an unscoped repository needs holds everywhere.
func (d *Draft) scopesIn(proposal *propose.Proposal) func(*propose.Target) []string {
	if len(d.scopedNames()) == 0 {
		return func(*propose.Target) []string { return []string{everywhere} }
	}
	scopesOf := map[string][]string{}
	for _, repository := range proposal.Repositories {
		for _, t := range repository.Targets {
			merged := proposal.Find(t.Name)
			if merged != nil && merged.Verdict == t.Verdict {
				scopesOf[t.Name] = append(scopesOf[t.Name], d.scopeFor(repository.Remote.Org.Name, t.Owner))
			}
		}
	}
	return func(t *propose.Target) []string {
		if d.State.Orgs[t.Name].IsScoped {
			return []string{t.Name}
		}
		var scopes []string
		for _, name := range append([]string{t.Name}, t.Replaces...) {
			scopes = append(scopes, scopesOf[name]...)
		}
		switch {
		case len(scopes) == 0 && t.Home:
			return []string{everywhere}
		case len(scopes) == 0:
			return []string{d.scopeOfOwner(t.Owner)}
		case slices.Contains(scopes, everywhere):
			return []string{everywhere}
		}
		return union(scopes)
	}
}

// ownerIn returns in whose name a target is worded in a scope. Of a target that several orgs share, a proposal keeps one
// owner, and a scoped org's name must stand in no other's entries.
func (d *Draft) ownerIn(scope string, t *propose.Target, proposal *propose.Proposal) string {
	switch {
	case t.Kind == target.SourceControl, scope == everywhere && d.scopeOfOwner(t.Owner) == everywhere:
		return t.Owner
	case scope != everywhere:
		return ownerOf(scope)
	}
	for _, repository := range proposal.Repositories {
		own, ok := first(repository.Targets, func(own propose.Target) bool { return own.Name == t.Name })
		if ok && own.Verdict == t.Verdict && d.scopeFor(repository.Remote.Org.Name, own.Owner) == everywhere {
			return own.Owner
		}
	}
	return t.Owner
}

// scopeFor places what a repository of an org says of an owner. What it says of a scoped org stays with that org.
func (d *Draft) scopeFor(org, owner string) string {
	if d.State.Orgs[org].IsScoped || ownerOf(org) == owner {
		return d.scopeOf(org)
	}
	return d.scopeOfOwner(owner)
}

// setScopes carries out the config file's scopes.
func (d *Draft) setScopes(scoped map[string]bool) {
	for _, org := range slices.Sorted(maps.Keys(scoped)) {
		record := d.State.Orgs[org]
		if scoped[org] && !record.IsScoped && d.hasVanished(targetNamed(org)) {
			d.reopen(org)
		}
		record.IsScoped = scoped[org]
		d.setOrg(org, record)
		if !record.IsScoped {
			d.move(d.claims[org].all(), org, everywhere)
		}
	}
	d.keepApart()
}

// keepApart moves what the settings say for a scoped org into its scope, also what another machine has written since.
func (d *Draft) keepApart() {
	for _, org := range d.scopedNames() {
		moving := d.claimsInSettings(org)
		d.move(moving, everywhere, org)
		for _, claim := range moving {
			d.reasons[claim.Key()] = "trusted only in the projects of " + org
		}
	}
}

// reopen makes news again of what has vanished of an org. Another machine has moved it into its own state, and that is
// no word against it.
func (d *Draft) reopen(org string) {
	own := d.namedBy(func(r state.Repository) bool { return r.Org == org })
	d.dropVanished(func(key string) bool { return own[key] })
}

func (d *Draft) move(claims []entry.Claim, from, to string) {
	for _, claim := range claims {
		d.in(from).remove(claim)
		d.in(to).add(claim)
	}
}

func (d *Draft) setOrg(name string, org state.Org) {
	d.State.Orgs[name] = org
	if !org.IsScoped && len(org.Domains) == 0 {
		delete(d.State.Orgs, name)
	}
}

// claimsInSettings returns what the settings say for an org: what its repositories alone name, and what is said in its name.
func (d *Draft) claimsInSettings(org string) []entry.Claim {
	owner := ownerOf(org)
	own := d.namedBy(func(r state.Repository) bool { return r.Org == org })
	others := d.namedBy(func(r state.Repository) bool { return r.Org != org })
	// An org of the same name on another forge shares its sentences.
	namesakes := d.namedBy(func(r state.Repository) bool { return r.Org != org && ownerOf(r.Org) == owner })
	accepted := d.Orgs()
	return where(d.claims[everywhere].all(), func(c entry.Claim) bool {
		key := c.Key()
		switch {
		case key == org:
			return true
		case slices.ContainsFunc(accepted, func(other target.Target) bool { return other.Name == key }):
			return false
		case c.Owner == owner:
			return !namesakes[key]
		}
		return own[key] && !others[key] && !slices.ContainsFunc(accepted, hasOwner(c.Owner))
	})
}

func hasOwner(owner string) func(target.Target) bool {
	return func(org target.Target) bool { return propose.OwnerOf(org) == owner }
}
