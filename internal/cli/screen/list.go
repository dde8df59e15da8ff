package screen

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"trustmap/scanners/target"
)

// List is what a checklist shows: sections of rows, which unfold to items. Its texts must be Safe.
type List struct {
	Title    string
	Sections []*Section
	// Advise, where it is set, is called after each change. What it returns may be slow, and runs beside the screen, so it
	// must not look at the list.
	Advise func() func() Advice
}

// Advice is what the ticks come to.
type Advice struct {
	Warning string
	// Offer is a wildcard that would help, and Gain says how.
	Offer *Item
	Gain  string
}

// Section is the rows under one heading.
type Section struct {
	Title string
	Rows  []*Row
}

// Row is a holding with its items. One without a label is shown as its only item.
type Row struct {
	Label   string
	Summary string // of the items, as "12 hosts"
	Reason  string
	Items   []*Item
	// All is the wildcard for the whole of a domain.
	All *Item
	// Yes says that the user ticked the row as a whole, and not just items in it.
	Yes bool

	unfolded bool
}

// Item is one thing to tick.
type Item struct {
	Label string
	// Name is that of the target that a tick trusts, if there is one. By it, wildcards take in other items.
	Name    string
	Tag     string // a word of warning after the label
	Reason  string
	Warning string
	Places  []string
	Ticked  bool
	// Declined says that the user has said no to it, so that no wildcard takes it in without a second key press.
	Declined bool
	// Refusal says why it cannot be ticked.
	Refusal string
	// Needs is the item without which this one has no effect.
	Needs *Item

	coveredBy *Item
}

// RowOf returns a row that is shown as an item.
func RowOf(item *Item) *Row { return &Row{Items: []*Item{item}} }

// IsWildcard reports whether the item can take in others.
func (i *Item) IsWildcard() bool { return strings.HasPrefix(i.Name, "*.") }

// IsCovered reports whether a ticked wildcard takes the item in.
func (i *Item) IsCovered() bool { return i.coveredBy != nil }

// IsOn reports whether the item takes effect.
func (i *Item) IsOn() bool {
	return (i.Ticked || i.IsCovered()) && (i.Needs == nil || i.Needs.IsOn())
}

// goesWithRow is false for what only a tick of its own can tick.
func (i *Item) goesWithRow() bool { return !i.IsWildcard() && i.Refusal == "" }

func (r *Row) folds() bool { return r.Label != "" }

// Rows yields the rows of all sections.
func (l *List) Rows() iter.Seq[*Row] {
	return func(yield func(*Row) bool) {
		for _, section := range l.Sections {
			for _, row := range section.Rows {
				if !yield(row) {
					return
				}
			}
		}
	}
}

// Items returns every item once, the wildcards for whole domains too.
func (l *List) Items() []*Item {
	var items, wholes []*Item
	for row := range l.Rows() {
		items = append(items, row.Items...)
		if row.All != nil && !slices.Contains(wholes, row.All) {
			wholes = append(wholes, row.All)
		}
	}
	return append(items, wholes...)
}

// settle works out what the ticked wildcards take in, and takes back a yes that has nothing left.
func (l *List) settle() {
	items := l.Items()
	wildcards := slices.DeleteFunc(slices.Clone(items), func(item *Item) bool { return !item.Ticked || !item.IsWildcard() })
	for _, item := range items {
		item.coveredBy = nil
		i := slices.IndexFunc(wildcards, func(w *Item) bool { return target.Covers(w.Name, item.Name) })
		if i >= 0 {
			item.coveredBy = wildcards[i]
		}
	}
	for row := range l.Rows() {
		row.Yes = row.Yes && slices.ContainsFunc(row.Items, (*Item).IsOn)
	}
}

// tick ticks what can be ticked without a question.
func tick(items []*Item) {
	for _, item := range items {
		if item.goesWithRow() {
			item.Ticked, item.Declined = true, false
		}
	}
}

// untick also takes back the wildcards that would keep the items trusted, and returns their names.
func (l *List) untick(items []*Item) (takenBack []string) {
	for _, item := range items {
		item.Declined = item.Declined || item.IsOn()
		item.Ticked = false
	}
	for _, wildcard := range l.Items() {
		if !wildcard.Ticked || !wildcard.IsWildcard() {
			continue
		}
		if slices.ContainsFunc(items, func(item *Item) bool { return target.Covers(wildcard.Name, item.Name) }) {
			wildcard.Ticked = false
			takenBack = append(takenBack, wildcard.Name)
		}
	}
	return takenBack
}

// untickedUnder returns the hosts that a wildcard would newly take in.
func (l *List) untickedUnder(wildcard *Item) []*Item {
	return slices.DeleteFunc(l.Items(), func(item *Item) bool {
		return item.IsOn() || item.IsWildcard() || !target.Covers(wildcard.Name, item.Name)
	})
}

// adopt returns the list's own item for an offered wildcard. A new one goes in front of the first ticked host under it.
func (l *List) adopt(offer *Item) *Item {
	items := l.Items()
	i := slices.IndexFunc(items, func(item *Item) bool { return item.Name == offer.Name })
	if i >= 0 {
		return items[i]
	}
	isUnder := func(item *Item) bool { return item.Ticked && target.Covers(offer.Name, item.Name) }
	for row := range l.Rows() {
		i := slices.IndexFunc(row.Items, isUnder)
		if i >= 0 && row.folds() {
			row.Items = slices.Insert(row.Items, i, offer)
			return offer
		}
	}
	last := l.Sections[len(l.Sections)-1]
	last.Rows = append(last.Rows, RowOf(offer))
	return offer
}

// tally counts the items that take effect, and those that could. A wildcard is a way to tick hosts, and is not counted.
func tally(items []*Item) (on, all int) {
	for _, item := range items {
		if !item.goesWithRow() {
			continue
		}
		all++
		if item.IsOn() {
			on++
		}
	}
	return on, all
}

// some names the first few of the items.
func some(items []*Item, named int) string {
	var names []string
	for _, item := range items[:min(len(items), named)] {
		names = append(names, item.Label)
	}
	if len(items) > named {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), len(items)-named)
	}
	return strings.Join(names, ", ")
}
