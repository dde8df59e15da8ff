package writer

import (
	"maps"
	"slices"

	"trustmap/scanners/target"
	"trustmap/writer/entry"
	"trustmap/writer/settings"
	"trustmap/writer/state"
)

// Forgetting is what the user wants out.
type Forgetting struct {
	// Paths are recorded repositories and folders. The targets that only they name go with them.
	Paths []string
	// Orgs go with all their targets and repositories.
	Orgs []target.Target
	// Domains are answers that the user takes back. The hosts that repositories gave under them go too.
	Domains []string
	// Targets and Spaces go, and then stay out.
	Targets []target.Target
	Spaces  []string
}

// Forget takes out what the user wants out, and reports what is trusted all the same.
func Forget(f Forgetting) Operation {
	return func(d *Draft) error {
		if d.isMissing && d.WasReset { // what it trusts would be back with the file
			return ErrMissing
		}
		for _, org := range f.Orgs {
			d.forgetOrg(org.Name)
		}
		for _, path := range f.Paths {
			d.forgetPath(path)
		}
		if len(f.Paths)+len(f.Orgs) > 0 {
			named := d.named()
			d.dropUnnamed(named)
			d.dropUnnamedProtections(named)
		}
		for _, domain := range f.Domains {
			d.forgetDomain(domain)
		}
		for _, space := range f.Spaces {
			d.forgetSpace(space)
		}
		for _, org := range f.Orgs {
			d.outcome.unwanted = append(d.outcome.unwanted, org.Name)
		}
		for name, decision := range d.base.Targets {
			_, isKept := d.State.Targets[name]
			if decision.Status == state.Accepted && !isKept && d.othersTrust(targetNamed(name)) {
				d.outcome.unwanted = append(d.outcome.unwanted, name)
			}
		}
		d.skip(f.Targets, "forgotten", entry.Claim.Protects)
		return nil
	}
}

// skip takes targets out of trustmap's entries, with those of their protections that pass a test, and keeps them out.
func (d *Draft) skip(targets []target.Target, reason string, goes func(entry.Claim) bool) {
	var names []string
	for _, t := range targets {
		decision := d.State.Targets[t.Name]
		if decision.Status != state.Declined || decision.IsUnanswered() {
			decision = d.declined()
		}
		d.untrust(t.Name)
		d.State.Targets[t.Name] = decision
		d.reasons[t.Name] = reason
		names = append(names, t.Name)
	}
	d.dropWithTrust(names, goes)
	d.outcome.unwanted = append(d.outcome.unwanted, names...)
}

// forgetPath keeps a repository in a remembered folder from coming back as a new clone.
func (d *Draft) forgetPath(path string) {
	delete(d.State.Folders, path)
	repository, isRepository := d.State.Repositories[path]
	if !isRepository {
		return
	}
	delete(d.State.Repositories, path)
	for dir, folder := range d.State.Folders {
		if settings.Inside(path, []string{dir}) {
			d.State.Folders[dir] = state.Folder{Except: union(folder.Except, []string{path})}
		}
	}
	if len(d.repositoriesOf(repository.Org)) == 0 {
		org := d.State.Orgs[repository.Org]
		org.Domains = nil
		d.setOrg(repository.Org, org)
	}
}

func (d *Draft) repositoriesOf(org string) []string {
	isIts := func(path string) bool { return d.State.Repositories[path].Org == org }
	return where(slices.Sorted(maps.Keys(d.State.Repositories)), isIts)
}

// forgetOrg leaves no word on the org behind, so that it can be applied afresh. A target that another org's repository
// shows to be its own stays, in that org's name.
func (d *Draft) forgetOrg(org string) {
	shared, scoped := d.claimsInSettings(org), d.claims[org].all()
	own := d.namedBy(func(r state.Repository) bool { return r.Org == org })
	for _, path := range d.repositoriesOf(org) {
		delete(d.State.Repositories, path)
	}
	for path, repository := range d.State.Repositories {
		repository.Orgs = where(repository.Orgs, func(other string) bool { return other != org })
		repository.Proves = where(repository.Proves, func(p state.Proof) bool { return p.Org != org })
		d.State.Repositories[path] = repository
	}
	delete(d.State.Orgs, org)
	for _, claim := range scoped {
		d.drop(org, claim, "of "+org)
	}
	for _, claim := range shared {
		heir, hasHeir := d.heirOf(claim)
		if !hasHeir {
			d.drop(everywhere, claim, "of "+org)
			continue
		}
		d.claims[everywhere].remove(claim)
		claim.Owner = ownerOf(heir)
		d.in(d.scopeOf(heir)).add(claim)
	}
	named := d.named()
	maps.DeleteFunc(d.State.Targets, func(name string, decision state.Decision) bool {
		// Once its entry has vanished, nothing tells whose a target was that the user trusted by hand.
		mayBeIts := own[name] || decision.Status == state.Accepted
		wasItsAlone := name == org || mayBeIts && !named[name]
		return wasItsAlone && !d.TrustsName(name)
	})
}

// drop takes a claim out, and the acceptance with it, so that it does not count as deleted by hand.
func (d *Draft) drop(scope string, claim entry.Claim, reason string) {
	d.claims[scope].remove(claim)
	d.reasons[claim.Key()] = reason
	for _, l := range d.ledgersOf(claim) {
		if l.decisions[l.key].Status == state.Accepted {
			delete(l.decisions, l.key)
		}
	}
}

// heirOf returns the org of a recorded repository that shows a claim's target to be its own.
func (d *Draft) heirOf(c entry.Claim) (string, bool) {
	path, ok := first(slices.Sorted(maps.Keys(d.State.Repositories)), func(path string) bool {
		repository := d.State.Repositories[path]
		return repository.Names[c.Key()] != nil && !slices.Contains(repository.Unsure, c.Key())
	})
	return d.State.Repositories[path].Org, ok && c.Slot != entry.SourceControl && c.Slot != entry.Organization
}

func (d *Draft) forgetDomain(domain string) {
	isOther := func(name string) bool { return name != domain }
	for name, org := range d.State.Orgs {
		org.Domains = where(org.Domains, isOther)
		d.setOrg(name, org)
	}
	for path, repository := range d.State.Repositories {
		repository.Domains = where(repository.Domains, isOther)
		repository.Proves = where(repository.Proves, func(p state.Proof) bool { return isOther(p.Name) })
		d.State.Repositories[path] = repository
	}
	var dropped []string
	for name, decision := range d.State.Targets {
		if decision.Status == state.Accepted && decision.Source.FollowsRepositories() && isUnder(targetNamed(name), domain) {
			d.reasons[name] = "under " + domain
			d.untrust(name)
			dropped = append(dropped, name)
		}
	}
	d.dropWithTrust(dropped, entry.Claim.Protects)
}

func (d *Draft) forgetSpace(name string) {
	for _, set := range d.claims {
		for _, claim := range set.all() {
			if claim.IsSpace() && claim.Subject == name {
				set.remove(claim)
				d.State.Protections[claim.ProtectionKey()] = d.declined()
			}
		}
	}
}
