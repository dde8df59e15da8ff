package writer

import (
	"errors"
	"slices"

	"trustmap/writer/entry"
	"trustmap/writer/settings"
	"trustmap/writer/state"
)

// Add appends a sentence of the user's to a list.
func Add(list, text string) Operation {
	return func(d *Draft) error {
		d.addSentence(list, text)
		return nil
	}
}

// addSentence merges a sentence in trustmap's own wording with its other entries, as the next run would.
func (d *Draft) addSentence(list, text string) {
	if e, ok := entry.Read(text); ok && list == settings.Environment {
		d.in(everywhere).add(e.Claims...)
		for _, claim := range where(e.Claims, entry.Claim.Trusts) {
			d.State.Targets[claim.Subject] = d.accepted(state.FromUser)
		}
		return
	}
	d.State.Sentences = union(d.State.Sentences, []string{state.Fingerprint(list, text)})
	id := listID{list, everywhere}
	if !slices.Contains(d.lists[id], text) {
		d.lists[id] = append(slices.Clip(d.lists[id]), text)
		d.keepDefaults(list)
	}
}

// The ways in which Remove is refused.
var (
	ErrNoSuchSentence = errors.New("the list has no such sentence")
	ErrTrustmaps      = errors.New("that entry is in trustmap's wording")
)

// Remove takes the user's sentences that pass a test out of a list.
func Remove(list string, isMeant func(text string) bool) Operation {
	return func(d *Draft) error {
		id := listID{list, everywhere}
		text, found := first(d.lists[id], isMeant)
		switch {
		case !found:
			return ErrNoSuchSentence
		case list == settings.Environment && entry.IsTrustmaps(text) && !holdsToken(text):
			return ErrTrustmaps
		}
		keptDefaults := settings.KeepsDefaults(list, d.lists[id])
		d.lists[id] = slices.DeleteFunc(slices.Clone(d.lists[id]), isMeant)
		if keptDefaults && !settings.KeepsDefaults(list, d.lists[id]) {
			d.keepDefaults(list)
		}
		return nil
	}
}

// Sentences returns, by list, the user's sentences that trustmap wrote for them and that are still there.
func (d *Draft) Sentences() map[string][]string {
	sentences := map[string][]string{}
	for _, list := range settings.Lists {
		sentences[list] = where(d.lists[listID{list, everywhere}], func(text string) bool {
			return slices.Contains(d.State.Sentences, state.Fingerprint(list, text))
		})
	}
	return sentences
}

// keepDefaults puts "$defaults" in a list exactly once, unless the list spells the built-in entries out.
func (d *Draft) keepDefaults(list string) {
	id := listID{list, everywhere}
	entries := d.lists[id]
	place := slices.Index(entries, settings.Defaults)
	if place < 0 && settings.SpellsOutDefaults(list, entry.Others(entries)) {
		return
	}
	others := where(entries, func(text string) bool { return text != settings.Defaults })
	d.lists[id] = slices.Insert(others, max(place, 0), settings.Defaults)
}

// RestoreDefaults puts "$defaults" back in each list that has lost the built-in entries, in the place of a
// misspelling if there is one.
func RestoreDefaults(d *Draft) error {
	for _, list := range settings.Lists {
		id := listID{list, everywhere}
		if settings.KeepsDefaults(list, d.lists[id]) {
			continue
		}
		i := slices.IndexFunc(d.lists[id], settings.IsMisspeltDefaults)
		if i >= 0 {
			d.lists[id] = slices.Clone(d.lists[id])
			d.lists[id][i] = settings.Defaults
		}
		d.keepDefaults(list)
	}
	return nil
}
