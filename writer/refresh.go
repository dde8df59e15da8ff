package writer

import (
	"maps"
	"path/filepath"
	"slices"

	"trustmap/propose"
	"trustmap/writer/entry"
	"trustmap/writer/state"
)

// Refresh is for a person to confirm. It takes out what no recorded repository names any more, and adds what the user
// chose. A repository that is not in the proposal, or a file that could not be read, removes nothing.
func Refresh(proposal *propose.Proposal, choice Choice) Operation {
	return func(d *Draft) error {
		d.refresh(proposal, choice)
		return nil
	}
}

func (d *Draft) refresh(proposal *propose.Proposal, choice Choice) {
	for _, judged := range proposal.Repositories {
		d.follow(judged)
		d.setRepository(judged.Path, d.rescanned(judged, choice.Checkouts[judged.Path]))
	}
	d.credit(proposal)
	named := d.named()
	d.dropUnnamed(named)
	d.dropUnnamedProtections(named)
	d.choose(proposal, choice)
}

// RefreshUnattended only takes out: what the choice skips, and what a repository that was seen whole has stopped naming.
// Anyone who lands a commit decides what a scan says, so it adds, rewords and learns nothing, and drops no
// protection. All that Refresh would do beyond this is reported as waiting.
func RefreshUnattended(proposal *propose.Proposal, choice Choice) Operation {
	return func(d *Draft) error {
		if d.WasReset { // the file may only be away for now
			return nil
		}
		blindSpots := map[string]string{}
		seen := map[string]bool{}
		for _, judged := range proposal.Repositories {
			checkout := choice.Checkouts[judged.Path]
			addNames(seen, describe(judged, checkout))
			if !d.follow(judged) {
				continue // a new clone is recorded once a person has seen it
			}
			blindSpots[judged.Path] = d.blindSpot(judged, checkout)
			if blindSpots[judged.Path] == "" {
				d.recordUnattended(judged, checkout)
			}
		}
		d.credit(proposal)
		d.skip(choice.Skip, "the config file skips it", needsTrust)
		maps.Copy(seen, d.named())
		d.dropUnnamed(seen)
		d.outcome.Waiting = d.waiting(proposal, choice, blindSpots)
		return nil
	}
}

func (d *Draft) recordUnattended(judged propose.Judgement, checkout Checkout) {
	now, earlier := d.rescanned(judged, checkout), d.State.Repositories[judged.Path]
	now.Proves = where(now.Proves, func(p state.Proof) bool { return proves(earlier, p) })
	now.Orgs = earlier.Orgs
	d.setRepository(judged.Path, now)
}

// waiting returns what a person would be shown next.
func (d *Draft) waiting(proposal *propose.Proposal, choice Choice, blindSpots map[string]string) []Shift {
	attended := d.fork()
	attended.refresh(proposal, choice)
	attended.finish()
	shifts := attended.shifts()
	for i, shift := range shifts {
		path, _ := d.lastNamedBy(shift.Name)
		if shift.Sort == Goes && blindSpots[path] != "" {
			shifts[i].Note += ", but " + blindSpots[path]
		}
	}
	for _, name := range attended.outcome.LeftOut {
		if d.State.Targets[name].Status != state.LeftOut {
			shifts = append(shifts, Shift{Sort: Comes, Name: name, Note: "there is no room for it"})
		}
	}
	return shifts
}

// dropUnnamed takes out the targets and facts that came from a repository and that none names now.
func (d *Draft) dropUnnamed(named map[string]bool) {
	var dropped []string
	for name, decision := range d.State.Targets {
		switch {
		case named[name], decision.Status == state.Declined:
		case decision.Source.FollowsRepositories():
			d.reasons[name] = d.whyGone(name)
			d.untrust(name)
			dropped = append(dropped, name)
		case decision.Status != state.Accepted, decision.Source == state.Adopted && !d.TrustsName(name):
			delete(d.State.Targets, name)
		}
	}
	d.dropWithTrust(dropped, needsTrust)
	for key, decision := range d.State.Facts {
		if !named[key] && decision.Source.FollowsRepositories() {
			delete(d.State.Facts, key)
			for _, set := range d.claims {
				set.remove(set.byKey[key]...)
			}
		}
	}
}

// needsTrust reports whether a protection says nothing once its target is not trusted. A machine is no less production
// for that, so its protection is for a person to drop.
func needsTrust(protection entry.Claim) bool { return protection.Public || protection.IsMisplaced() }

// untrust takes a target out of trustmap's entries, and the decision on it out of the state. The entry that calls it
// public stays for now: it is a protection.
func (d *Draft) untrust(name string) {
	delete(d.State.Targets, name)
	for _, set := range d.claims {
		set.remove(where(set.byKey[name], func(c entry.Claim) bool { return !c.Protects() })...)
	}
}

// dropWithTrust lets the protections that pass a test go with their targets, unless a wildcard or another entry still
// trusts those.
func (d *Draft) dropWithTrust(names []string, goes func(entry.Claim) bool) {
	slices.SortFunc(names, func(a, b string) int { return narrowerFirst(b, a) }) // a wildcard before its hosts
	for _, name := range names {
		if d.isTrustedOtherwise(name) {
			continue
		}
		for _, set := range d.claims {
			for _, claim := range where(set.byKey[name], goes) {
				if claim.Trusts() || !entry.IsBroad(name) { // a wildcard also guards hosts that are trusted by name
					set.remove(claim)
					delete(d.State.Protections, claim.ProtectionKey())
				}
			}
		}
	}
}

// isTrustedOtherwise reports whether a target is trusted by more than trustmap's naming it.
func (d *Draft) isTrustedOtherwise(name string) bool {
	for _, set := range d.claims {
		if _, ok := set.over(name); ok {
			return true
		}
	}
	return d.othersTrust(targetNamed(name))
}

// dropUnnamedProtections takes out the protections that came from a repository, of what none names now.
func (d *Draft) dropUnnamedProtections(named map[string]bool) {
	isUnnamed := func(key string, decision state.Decision) bool {
		return decision.Source.FollowsRepositories() && !named[entry.KeyProtectedBy(key)]
	}
	for _, set := range d.claims {
		for _, claim := range where(set.all(), entry.Claim.Protects) {
			// What the user trusts by hand keeps what was once learnt of it.
			isKept := d.State.Targets[claim.Key()].Status == state.Accepted
			if isKept || !isUnnamed(claim.ProtectionKey(), d.State.Protections[claim.ProtectionKey()]) {
				continue
			}
			set.remove(claim)
		}
	}
	maps.DeleteFunc(d.State.Protections, func(key string, decision state.Decision) bool {
		return isUnnamed(key, decision) && d.State.Targets[entry.KeyProtectedBy(key)].Status != state.Accepted
	})
}

// lastNamedBy returns a repository that named a target before the operation, and the file.
func (d *Draft) lastNamedBy(name string) (path, file string) {
	for _, path := range slices.Sorted(maps.Keys(d.base.Repositories)) {
		files := d.base.Repositories[path].Names[name]
		if len(files) > 0 {
			return path, files[0]
		}
	}
	return "", ""
}

func (d *Draft) whyGone(name string) string {
	path, file := d.lastNamedBy(name)
	if path == "" {
		return "no repository names it any more"
	}
	_, isRecorded := d.State.Repositories[path]
	if !isRecorded && !IsMissing(path) {
		return "only " + filepath.Base(path) + " named it"
	}
	return "no longer named by " + filepath.Base(path) + "/" + file
}
