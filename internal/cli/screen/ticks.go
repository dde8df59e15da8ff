package screen

import (
	"fmt"
	"slices"
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"
)

// change carries out a key that ticks or unticks. confirming is the wildcard that the key before asked about.
func (c *checklist) change(pressed tea.KeyPressMsg, confirming *Item) {
	at := c.current()
	isInRow := at.item != nil && at.row.folds()
	switch {
	case key.Matches(pressed, c.keys.offer):
		c.takeOffer(confirming)
	case key.Matches(pressed, c.keys.wildcard):
		c.toggleDomain(at.row, confirming)
	case key.Matches(pressed, c.keys.group) && !isInRow:
		c.toggleRows(at.section.Rows)
	case key.Matches(pressed, c.keys.group) || at.item == nil:
		c.toggleRows([]*Row{at.row})
	default:
		c.toggleItem(at.item, confirming)
	}
	c.list.settle()
	c.layOut()
	c.changed = true
}

func (c *checklist) takeOffer(confirming *Item) {
	if c.advice.Offer == nil {
		return
	}
	wildcard := c.list.adopt(c.advice.Offer)
	if !wildcard.IsOn() {
		c.toggleItem(wildcard, confirming)
	}
}

// toggleDomain goes between all of a domain and only the hosts found.
func (c *checklist) toggleDomain(row *Row, confirming *Item) {
	switch {
	case row.All == nil:
		c.notice = "Only a domain of your own can be trusted as a whole."
	case row.All.Ticked:
		row.All.Ticked = false
	default:
		c.toggleItem(row.All, confirming)
		if row.All.Ticked {
			tick(row.Items)
			row.Yes = true
		}
	}
}

// toggleRows unticks the rows' items if all are ticked, and else ticks them. What the filter hides stays as it is.
func (c *checklist) toggleRows(rows []*Row) {
	var items []*Item
	for _, row := range rows {
		items = append(items, c.matching(row)...)
	}
	if !slices.ContainsFunc(items, func(item *Item) bool { return item.goesWithRow() && !item.Ticked && !item.IsCovered() }) {
		c.untick(append(items, c.wholesOf(rows)...))
		return
	}
	tick(items)
	for _, row := range rows {
		row.Yes = row.Yes || !c.isFiltered()
	}
}

func (c *checklist) wholesOf(rows []*Row) []*Item {
	var wholes []*Item
	for _, row := range rows {
		if row.All != nil && !c.isFiltered() {
			wholes = append(wholes, row.All)
		}
	}
	return wholes
}

func (c *checklist) toggleItem(item, confirming *Item) {
	switch {
	case item.IsOn():
		c.untick([]*Item{item})
	case item.Refusal != "":
		c.notice = item.Refusal
	case item.Needs != nil && !item.Needs.IsOn():
		c.notice = "This applies only once " + item.Needs.Label + " is ticked."
	case item.IsWildcard():
		c.tickWildcard(item, item == confirming)
	default:
		tick([]*Item{item})
	}
}

func (c *checklist) untick(items []*Item) {
	takenBack := c.list.untick(items)
	if len(takenBack) > 0 {
		c.notice = "Took back " + strings.Join(takenBack, " and ") + ", which would have kept that trusted."
	}
}

// tickWildcard asks first where the wildcard would take in a host that the user declined.
func (c *checklist) tickWildcard(wildcard *Item, confirmed bool) {
	unticked := c.list.untickedUnder(wildcard)
	declined := slices.DeleteFunc(slices.Clone(unticked), func(item *Item) bool { return !item.Declined })
	if len(declined) > 0 && !confirmed {
		c.notice = fmt.Sprintf("Press again to tick %s. It takes in what you declined: %s.", wildcard.Label, some(declined, 2))
		c.confirming = wildcard
		return
	}
	wildcard.Ticked = true
	if len(unticked) > 0 {
		c.notice = fmt.Sprintf("%s also takes in %s.", wildcard.Label, some(unticked, 2))
	}
}
