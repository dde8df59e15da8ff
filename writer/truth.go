package writer

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"trustmap/internal/secret"
	"trustmap/scanners/target"
	"trustmap/writer/entry"
	"trustmap/writer/state"
)

// Author is whose an entry is.
type Author string

// The authors.
const (
	ByTrustmap Author = "trustmap"
	ByUser     Author = "user"
	ByManaged  Author = "managed"
)

// Cover is an entry that makes a target trusted.
type Cover struct {
	Target string
	Entry  string
	Author Author
	// Above is the wildcard, subnet or host in trustmap's entry, if that does not name the target itself.
	Above string
	// Scope is the org in whose projects alone the entry holds, if any.
	Scope string
}

// Trusts reports whether some entry trusts a target, whoever wrote it, if only in one org's projects.
func (d *Draft) Trusts(t target.Target) bool {
	for _, set := range d.claims {
		if set.covers(t.Name) {
			return true
		}
	}
	host, isPath := hostAbove(t)
	return d.othersTrust(t) || isPath && d.Trusts(host)
}

// hostAbove returns the host of a target such as api.acme.com/v1, whose trust takes that target in.
func hostAbove(t target.Target) (host target.Target, ok bool) {
	isPath := t.Kind == target.Domain && t.Host() != "" && strings.HasPrefix(t.Name, t.Host()+"/") && !t.IsSubnet()
	return target.Target{Name: t.Host(), Kind: target.Domain}, isPath
}

func (d *Draft) othersTrust(t target.Target) bool { return d.users.Covers(t) || d.managed.Covers(t) }

// TrustsFor reports whether a target is trusted in the projects of an org, which may be the zero Target.
func (d *Draft) TrustsFor(org, t target.Target) bool {
	host, isPath := hostAbove(t)
	return d.trustsIn(d.scopeOf(org.Name), t) || isPath && d.TrustsFor(org, host)
}

// trustsIn reports whether a target is trusted in the sessions of a scope.
func (d *Draft) trustsIn(scope string, t target.Target) bool {
	return d.coversIn(scope, t.Name) || d.othersTrust(t)
}

func (c content) coversIn(scope, name string) bool {
	return c.claims[everywhere].covers(name) || c.claims[scope].covers(name)
}

// Covering returns the entry that makes a target trusted. One that holds in every project comes first.
func (d *Draft) Covering(t target.Target) (Cover, bool) {
	return d.CoveringIn(t, func(string) bool { return true })
}

// CoveringIn is Covering for the projects of the scoped orgs that pass a test, and of no others.
func (d *Draft) CoveringIn(t target.Target, isHere func(org string) bool) (Cover, bool) {
	if cover, ok := d.coverIn(everywhere, t); ok {
		return cover, true
	}
	if text, ok := d.users.Covering(t); ok {
		return Cover{Target: t.Name, Entry: text, Author: ByUser}, true
	}
	if text, ok := d.managed.Covering(t); ok {
		return Cover{Target: t.Name, Entry: text, Author: ByManaged}, true
	}
	for _, scope := range where(d.scopes(), isHere) {
		if cover, ok := d.coverIn(scope, t); ok {
			return cover, true
		}
	}
	host, isPath := hostAbove(t)
	if !isPath {
		return Cover{}, false
	}
	cover, ok := d.CoveringIn(host, isHere)
	if cover.Author == ByTrustmap {
		cover.Above = cmp.Or(cover.Above, host.Name)
	}
	cover.Target = t.Name
	return cover, ok
}

func (d *Draft) coverIn(scope string, t target.Target) (Cover, bool) {
	if !d.claims[scope].covers(t.Name) {
		return Cover{}, false
	}
	cover := Cover{Target: t.Name, Author: ByTrustmap, Scope: scope}
	for _, text := range d.lists[environmentOf(scope)] {
		claim, ok := setOf(entry.ClaimsIn([]string{text})).covering(t.Name)
		if !ok {
			continue
		}
		cover.Entry, cover.Above = text, claim.Subject
		if claim.Subject == t.Name {
			cover.Above = ""
			break
		}
	}
	return cover, true
}

// ScopeOfTrust returns a scoped org whose entries trust a target that is not trusted everywhere, or "".
func (d *Draft) ScopeOfTrust(name string) string {
	scope, _ := first(d.scopes(), func(scope string) bool { return d.claims[scope].covers(name) })
	if scope == everywhere || d.othersTrust(targetNamed(name)) {
		return everywhere
	}
	return scope
}

// Names reports whether one of trustmap's entries names a target, a namespace or a cluster, in any slot.
func (d *Draft) Names(subject string) bool {
	for _, set := range d.claims {
		if slices.ContainsFunc(set.all(), func(c entry.Claim) bool { return c.Subject == subject && !c.Fact }) {
			return true
		}
	}
	return false
}

// Entries returns the entries in the settings that are in trustmap's wording, fit to be shown.
func (d *Draft) Entries() []string {
	entries := where(d.lists[environmentOf(everywhere)], entry.IsTrustmaps)
	for i, text := range entries {
		if holdsToken(text) {
			entries[i] = secret.Redact(text)
		}
	}
	return entries
}

// Vanished returns the accepted targets that no entry trusts any more. Somebody took them out, so they stay out until a
// person asks for them again.
func (d *Draft) Vanished() []string { return d.decided(state.Accepted, false) }

// Disputed returns the targets that are declined here, and that an entry trusts all the same.
func (d *Draft) Disputed() []string { return d.decided(state.Declined, true) }

func (d *Draft) decided(status state.Status, trusted bool) []string {
	return where(slices.Sorted(maps.Keys(d.State.Targets)), func(name string) bool {
		return d.State.Targets[name].Status == status && d.TrustsName(name) == trusted
	})
}

// TrustsName is Trusts for a name from the state.
func (d *Draft) TrustsName(name string) bool {
	return d.claims[everywhere].names(name) || d.Trusts(targetNamed(name))
}

// Duplicates returns the targets in trustmap's entries that managed settings trust too.
func (d *Draft) Duplicates() []string {
	var names []string
	for _, set := range d.claims {
		for _, claim := range set.all() {
			if claim.Trusts() && d.isManaged(claim) {
				names = append(names, claim.Subject)
			}
		}
	}
	return union(names)
}

// isManaged reports whether managed settings say all that a claim says.
func (d *Draft) isManaged(c entry.Claim) bool {
	switch {
	case c.Fact, c.Protects():
		return d.managed.Says(c)
	case c.Slot == entry.Organization && c.Detail != "": // the user's own name for the org
		return false
	}
	return d.managed.Covers(targetNamed(c.Subject))
}

// dropDuplicates takes out what managed settings say too. Should the administrator take a target out, it is news again.
func (d *Draft) dropDuplicates() {
	for scope, set := range d.claims {
		for _, claim := range where(set.all(), d.isManaged) {
			d.drop(scope, claim, "managed settings have it")
		}
	}
}

// IsIgnored reports whether a name is trusted only by settings that Claude Code ignores. Managed settings hold all the same.
func (d *Draft) IsIgnored(name string) bool {
	_, isManaged := d.managed.Covering(targetNamed(name))
	return d.WhyIgnored() != "" && !isManaged && d.TrustsName(name) && d.ScopeOfTrust(name) == everywhere
}
