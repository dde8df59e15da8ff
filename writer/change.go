package writer

import (
	"cmp"
	"maps"
	"slices"

	"trustmap/writer/entry"
	"trustmap/writer/settings"
	"trustmap/writer/state"
)

// Outcome is what an operation has to tell, beyond what comes and goes.
type Outcome struct {
	Room
	Unsure   int      // targets passed over without a review
	Limited  []Cover  // orgs passed over because the user's own entry is narrower
	Adopted  int      // targets
	Answered []string // domains that are newly remembered
	Waiting  []Shift  // for a person
	Undone   string   // the command that is undone, and when it ran

	unwanted []string // targets that the user wants out
}

// ListChange is one list before and after a change.
type ListChange struct {
	Name          string
	Scope         string // the scoped org whose list it is, if any
	Before, After []string
}

// NewEntries returns the entries that a list gains.
func (c ListChange) NewEntries() []string {
	return where(c.After, func(text string) bool { return !slices.Contains(c.Before, text) })
}

// Change is what an operation comes to.
type Change struct {
	Outcome
	Lists  []ListChange // those that differ
	Shifts []Shift
	// StillTrusted holds the targets that the user wanted out, each with the entry that trusts it all the same.
	StillTrusted []Cover
	// Draft is the settings and the state after the change.
	Draft *Draft

	document *settings.Document
	from     loaded
}

// InSettings returns the changed lists of the settings file itself.
func (c *Change) InSettings() []ListChange {
	return where(c.Lists, func(list ListChange) bool { return list.Scope == everywhere })
}

// Widens reports whether the change lets auto mode do more, or prepares that.
func (c *Change) Widens() bool {
	dropsBuiltIn := func(list ListChange) bool {
		had, has := settings.KeepsDefaults(list.Name, list.Before), settings.KeepsDefaults(list.Name, list.After)
		return had && !has && list.Name != settings.Allow
	}
	return len(c.Answered) > 0 || slices.ContainsFunc(c.Shifts, Shift.Widens) || slices.ContainsFunc(c.InSettings(), dropsBuiltIn)
}

// Run applies an operation and works out the new settings and state.
func (d *Draft) Run(command string, operation Operation) (*Change, error) {
	if err := operation(d); err != nil {
		return nil, err
	}
	d.finish()
	change := &Change{Outcome: d.outcome, Lists: d.changedLists(), Shifts: d.shifts(), Draft: d, document: d.document}
	for _, name := range union(d.outcome.unwanted) {
		if cover, ok := d.Covering(targetNamed(name)); ok {
			change.StillTrusted = append(change.StillTrusted, cover)
		}
	}
	var err error
	for _, list := range change.InSettings() {
		change.document, err = change.document.WithList(list.Name, list.After)
		if err != nil {
			return nil, err
		}
	}
	if d.undone != nil {
		change.document, err = withoutCreatedKeys(change.document, d.undone)
		return change, err
	}
	if d.WasReset && len(d.lists[environmentOf(everywhere)]) > 0 {
		d.startAfresh()
	}
	if len(change.Lists) > 0 {
		d.State.Push(d.editOf(command, change.Lists))
	}
	return change, nil
}

// finish words the claims as entries.
func (d *Draft) finish() {
	if d.undone == nil {
		d.dropOrphanFacts()
	}
	for scope, set := range d.claims {
		set.shareOrgNames()
		id := environmentOf(scope)
		before := d.lists[id]
		d.lists[id] = entry.Rewrite(before, entry.Draft(set.all()), d.rewords)
		switch {
		case scope != everywhere && len(d.lists[id]) == 0:
			delete(d.State.Scoped, scope)
		case scope != everywhere:
			d.State.Scoped[scope] = d.lists[id]
		case d.undone == nil && !slices.Equal(before, d.lists[id]):
			d.keepDefaults(settings.Environment)
		}
	}
	if d.undone != nil {
		for _, edit := range d.undone.Lists {
			d.undoDefaults(edit)
		}
	}
}

// shareOrgNames gives an org that joins an Organization entry the name that the entry has.
func (s claimSet) shareOrgNames() {
	for _, claim := range s.all() {
		if claim.Slot == entry.Organization && claim.Detail != "" && s.has(claim) {
			s.callOrgs(claim.Owner, claim.Detail)
		}
	}
}

func (d *Draft) changedLists() []ListChange {
	var lists []ListChange
	for _, id := range slices.SortedFunc(maps.Keys(d.lists), compareLists) {
		if !slices.Equal(d.found.lists[id], d.lists[id]) {
			lists = append(lists, ListChange{id.name, id.scope, d.found.lists[id], d.lists[id]})
		}
	}
	return lists
}

func compareLists(a, b listID) int {
	return cmp.Or(cmp.Compare(a.scope, b.scope), slices.Index(settings.Lists, a.name)-slices.Index(settings.Lists, b.name))
}

// startAfresh is for the write that makes a new list after a reset. What went with the old list was not deleted one by
// one, so it must not count as such from now on.
func (d *Draft) startAfresh() { d.dropVanished(func(string) bool { return true }) }

// dropVanished drops the acceptance of the targets, facts and protections that no entry gives, and whose keys pass a test.
func (d *Draft) dropVanished(passes func(key string) bool) {
	for _, name := range where(d.Vanished(), passes) {
		delete(d.State.Targets, name)
	}
	present := map[string]bool{}
	for _, set := range d.claims {
		for _, claim := range set.all() {
			present[claim.Key()], present[claim.ProtectionKey()] = true, true
		}
	}
	isGone := func(key string, decision state.Decision) bool {
		return decision.Status == state.Accepted && !present[key]
	}
	maps.DeleteFunc(d.State.Facts, func(key string, decision state.Decision) bool {
		return isGone(key, decision) && passes(key)
	})
	maps.DeleteFunc(d.State.Protections, func(key string, decision state.Decision) bool {
		return isGone(key, decision) && passes(entry.KeyProtectedBy(key))
	})
}

func (d *Draft) editOf(command string, lists []ListChange) state.Edit {
	edit := state.Edit{Time: d.now, Command: command, Before: d.State.Since(d.base)}
	for _, list := range lists {
		listEdit := state.ListEdit{List: list.Name, Scope: list.Scope, Before: state.Fingerprint(entry.Others(list.Before)...)}
		listEdit.Note(list.Before, list.After)
		if list.Scope == everywhere {
			listEdit.NoList = !d.document.Has(settings.Block, list.Name)
			listEdit.NoBlock = !d.document.Has(settings.Block)
		}
		edit.Lists = append(edit.Lists, listEdit)
	}
	return edit
}
