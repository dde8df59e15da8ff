package writer

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"trustmap/writer/entry"
	"trustmap/writer/settings"
	"trustmap/writer/state"
)

// Sort is the kind of a Shift.
type Sort int

// The sorts, in the order in which they are shown.
const (
	Comes Sort = iota // a target becomes trusted
	Goes
	Moves // a trusted target is worded differently
	Guarded
	Unguarded
	Stated // a fact, or whose an org is
	Unstated
	Added // a sentence, or "$defaults"
	Removed
)

// Shift is one thing that a change does, as a person would put it.
type Shift struct {
	Sort Sort
	// Name is a target, a fact, a namespace or a cluster, or else a whole sentence.
	Name string
	// Note is the slot or the list, or the reason.
	Note  string
	Scope string
}

// Widens reports whether the shift lets auto mode do more. A sentence counts, unless its place shows that it cannot.
func (s Shift) Widens() bool {
	isEnvironment := s.Note == settings.Environment
	switch {
	case s.Sort == Removed && settings.IsMisspeltDefaults(s.Name):
		return false
	case s.Sort == Stated: // what the user calls an org is free text
		return s.Note == string(entry.Organization) && strings.Contains(s.Name, calledAs)
	case s.Sort == Added && isEnvironment:
		return s.Name != settings.Defaults && !entry.OnlyGuards(s.Name)
	case s.Sort == Added:
		return s.Note == settings.Allow
	case s.Sort == Removed && isEnvironment:
		return s.Name != settings.Defaults && !entry.OnlyTrusts(s.Name)
	case s.Sort == Removed:
		return s.Note != settings.Allow
	}
	return s.Sort == Comes || s.Sort == Moves || s.Sort == Unguarded
}

// Differences returns what would change if a rolled-out block were replaced with other lists.
func Differences(old *settings.Document, lists map[string][]string) []Shift {
	d := newDraft(old, state.New(), nil)
	d.users = entry.CoverageOf(nil) // the new lists replace the old sentences too
	for _, name := range settings.Lists {
		d.lists[listID{name, everywhere}] = lists[name]
	}
	d.claims[everywhere] = setOf(entry.ClaimsIn(lists[settings.Environment]))
	return d.shifts()
}

// shifts compares what the operation found with what it leaves.
func (d *Draft) shifts() []Shift {
	var shifts []Shift
	for _, scope := range d.scopes() {
		before, after := d.found.claims[scope], d.claims[scope]
		keys := union(slices.Collect(maps.Keys(before.byKey)), slices.Collect(maps.Keys(after.byKey)))
		for _, key := range keys {
			if !slices.Equal(before.byKey[key], after.byKey[key]) {
				shifts = append(shifts, d.trustShifts(scope, key)...)
				shifts = append(shifts, d.remarkShifts(scope, key)...)
			}
		}
	}
	for _, list := range d.changedLists() {
		shifts = append(shifts, sentenceShifts(list)...)
	}
	slices.SortStableFunc(shifts, func(a, b Shift) int { return cmp.Compare(a.Sort, b.Sort) })
	return shifts
}

func (d *Draft) trustShifts(scope, name string) []Shift {
	before, after := d.found.claims[scope].trusting(name), d.claims[scope].trusting(name)
	shift := func(sort Sort, note string) []Shift { return []Shift{{sort, name, note, scope}} }
	switch {
	case len(before)+len(after) == 0:
		return nil
	case len(before) == 0 && (d.found.coversIn(scope, name) || d.othersTrust(targetNamed(name))):
		if d.isImplied(scope, after[0]) || after[0].Public {
			return nil
		}
		return shift(Moves, "now named under "+wordingOf(after))
	case len(before) == 0 && d.isImplied(scope, after[0]):
		return nil // the wildcard has a line of its own
	case len(before) == 0:
		return shift(Comes, string(after[0].Slot))
	case len(after) == 0 && d.coversIn(scope, name):
		return nil
	case len(after) == 0 && before[0].Public && d.reasons[name] == "" && d.othersTrust(targetNamed(name)):
		return nil // the entry only called it public, which has a line of its own
	case len(after) == 0:
		return shift(Goes, d.reasons[name])
	case wordingOf(before) != wordingOf(after):
		return shift(Moves, "from "+wordingOf(before)+" to "+wordingOf(after))
	}
	return nil
}

func (d *Draft) isImplied(scope string, c entry.Claim) bool {
	return entry.IsImplied(c, d.claims[scope].above(c.Subject))
}

// wordingOf sums up how claims trust one target, as in "Key internal services (acme, Jenkins)".
func wordingOf(claims []entry.Claim) string {
	var details []string
	for _, c := range claims {
		details = append(details, c.Detail)
	}
	details = append([]string{claims[0].Owner}, union(details)...)
	details = where(details, func(detail string) bool { return detail != "" })
	if len(details) == 0 {
		return string(claims[0].Slot)
	}
	return string(claims[0].Slot) + " (" + strings.Join(details, ", ") + ")"
}

// remarkShifts covers all but trust: protections, facts, and whose an org is.
func (d *Draft) remarkShifts(scope, key string) []Shift {
	before, after := d.found.claims[scope], d.claims[scope]
	var shifts []Shift
	add := func(sort Sort, name, note string) {
		shift := (Shift{sort, name, note, scope})
		if !slices.Contains(shifts, shift) {
			shifts = append(shifts, shift)
		}
	}
	for _, c := range where(after.byKey[key], func(c entry.Claim) bool { return !before.has(c) }) {
		switch {
		case c.Protects() && !before.guards(c):
			add(Guarded, c.Name(), c.Guard())
		case isRemark(c) && !entry.IsImplied(c, after.all()):
			add(Stated, remarkOf(c), string(c.Slot))
		}
	}
	for _, c := range where(before.byKey[key], func(c entry.Claim) bool { return !after.has(c) }) {
		switch {
		case c.Protects() && !d.isStillGuarded(scope, c):
			add(Unguarded, c.Name(), c.Guard())
		case isOrg(c) && slices.ContainsFunc(after.byKey[key], isOrg): // it has a new name, which has its own line
		case isRemark(c) && !entry.IsImplied(c, slices.Concat(before.all(), after.all())):
			add(Unstated, remarkOf(c), string(c.Slot))
		}
	}
	return shifts
}

// isStillGuarded also holds for a public target that is no longer trusted: then nothing may be sent there at all.
func (d *Draft) isStillGuarded(scope string, c entry.Claim) bool {
	return d.guardsIn(scope, c) || c.Public && !d.trustsIn(scope, targetNamed(c.Subject))
}

func isOrg(c entry.Claim) bool { return c.Slot == entry.Organization }

func isRemark(c entry.Claim) bool { return c.Fact || isOrg(c) }

const calledAs = " as "

func remarkOf(c entry.Claim) string {
	if c.Detail != "" {
		return c.Subject + calledAs + c.Detail
	}
	return c.Subject
}

func sentenceShifts(list ListChange) []Shift {
	var shifts []Shift
	isSentence := func(text string) bool { return list.Name != settings.Environment || !entry.IsTrustmaps(text) }
	for _, text := range where(list.NewEntries(), isSentence) {
		shifts = append(shifts, Shift{Added, text, list.Name, list.Scope})
	}
	for _, text := range where(list.Before, func(text string) bool { return !slices.Contains(list.After, text) }) {
		e, isTrustmaps := entry.Read(text)
		switch {
		case isSentence(text):
			shifts = append(shifts, Shift{Removed, text, list.Name, list.Scope})
		case isTrustmaps && e.HoldsToken:
			name := "a name under " + string(e.Group.Slot)
			shifts = append(shifts, Shift{Goes, name, "it is a credential; replace it", list.Scope})
		case isTrustmaps && e.IsFormer && !hasFormer(list.After) && len(list.NewEntries()) > 0:
			shifts = append(shifts, Shift{Moves, string(e.Group.Slot), "in today's wording", list.Scope})
		}
	}
	return slices.Compact(shifts)
}

func hasFormer(list []string) bool {
	return slices.ContainsFunc(list, func(text string) bool {
		e, _ := entry.Read(text)
		return e.IsFormer
	})
}

func holdsToken(text string) bool {
	e, _ := entry.Read(text)
	return e.HoldsToken
}
