package writer

import (
	"errors"
	"slices"
	"time"

	"trustmap/writer/entry"
	"trustmap/writer/settings"
	"trustmap/writer/state"
)

// ErrNothingToUndo says that no edit is on record.
var ErrNothingToUndo = errors.New("there is nothing to undo")

// Undo reverses the last edit and its state. What others have changed since stays, and so does a target out that
// somebody has since deleted.
func Undo(d *Draft) error {
	if len(d.State.Edits) == 0 {
		return ErrNothingToUndo
	}
	last := len(d.State.Edits) - 1
	edit := d.State.Edits[last]
	if d.isMissing && slices.ContainsFunc(edit.Lists, func(l state.ListEdit) bool { return l.Scope == everywhere }) {
		return ErrMissing
	}
	d.undone, d.State.Edits = &edit, d.State.Edits[:last]
	d.State.Revert(edit.Before)
	for _, listEdit := range edit.Lists {
		if listEdit.List == settings.Environment {
			d.undoClaims(listEdit)
		}
		d.undoTexts(listEdit)
	}
	d.outcome.Undone = "trustmap " + edit.Command + " of " + edit.Time.Local().Format(time.DateTime)
	return nil
}

// undoClaims goes by what the entries said, since others may have changed them since.
func (d *Draft) undoClaims(edit state.ListEdit) {
	var removedTexts []string
	for _, removal := range edit.Removed {
		removedTexts = append(removedTexts, removal.Text)
	}
	added, removed := setOf(entry.ClaimsIn(edit.Added)), setOf(entry.ClaimsIn(removedTexts))
	// The claims that no entry spells out are no part of the edit, and would come to light once a wildcard goes.
	now := setOf(entry.ClaimsIn(d.lists[environmentOf(edit.Scope)]))
	returning := where(removed.all(), func(c entry.Claim) bool {
		isDeletedSince := c.Trusts() && added.covers(c.Subject) && !now.covers(c.Subject)
		return !added.has(c) && !isDeletedSince
	})
	now.remove(where(added.all(), func(c entry.Claim) bool { return !removed.has(c) })...)
	now.add(returning...)
	d.claims[edit.Scope] = now
}

// undoTexts puts the list back as far as it is untouched, so that entries regain their places and their wording.
// "$defaults" is left to undoDefaults.
func (d *Draft) undoTexts(edit state.ListEdit) {
	id := listID{edit.List, edit.Scope}
	list := where(d.lists[id], func(text string) bool { return text == settings.Defaults || !slices.Contains(edit.Added, text) })
	offset := 0
	if slices.Contains(edit.Added, settings.Defaults) && slices.Index(list, settings.Defaults) == 0 {
		offset = 1
	}
	for _, removal := range edit.Removed {
		if !slices.Contains(list, removal.Text) && !settings.IsMisspeltDefaults(removal.Text) {
			list = slices.Insert(list, min(removal.Index+offset, len(list)), removal.Text)
		}
	}
	d.lists[id] = list
}

// undoDefaults takes "$defaults" out only where that gives the list as it was: under entries that came later, its loss
// would drop the built-in ones.
func (d *Draft) undoDefaults(edit state.ListEdit) {
	id := listID{edit.List, edit.Scope}
	list := slices.Clone(d.lists[id])
	place := slices.Index(list, settings.Defaults)
	returned := ListChange{Before: d.found.lists[id], After: list}.NewEntries()
	isAsItWas := state.Fingerprint(entry.Others(list)...) == edit.Before
	refillsList := len(returned) > 0 && len(d.found.lists[id]) == 0 && !isAsItWas
	needsDefaults := slices.ContainsFunc(returned, entry.IsTrustmaps) || refillsList
	if place < 0 && needsDefaults && edit.Scope == everywhere {
		d.keepDefaults(edit.List)
	}
	if place < 0 || !slices.Contains(edit.Added, settings.Defaults) {
		return
	}
	list = slices.Delete(list, place, place+1)
	for _, removal := range edit.Removed {
		if settings.IsMisspeltDefaults(removal.Text) {
			list = slices.Insert(list, place, removal.Text)
		}
	}
	keepsEntries := slices.ContainsFunc(edit.Added, entry.IsTrustmaps) && slices.ContainsFunc(list, entry.IsTrustmaps)
	if !keepsEntries && state.Fingerprint(entry.Others(list)...) == edit.Before {
		d.lists[id] = list
	}
}

// withoutCreatedKeys removes the list and the block that the undone edit created, if they are empty again.
func withoutCreatedKeys(document *settings.Document, undone *state.Edit) (_ *settings.Document, err error) {
	for _, edit := range undone.Lists {
		if edit.NoList && err == nil {
			document, err = document.WithoutEmpty(settings.Block, edit.List)
		}
		if edit.NoBlock && err == nil {
			document, err = document.WithoutEmpty(settings.Block)
		}
	}
	return document, err
}
