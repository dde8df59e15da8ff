package screen

import (
	"fmt"
	"slices"
	"strings"

	"charm.land/bubbles/v2/key"
)

// details says more of the cursor's line than fits in it.
func (c *checklist) details() []string {
	at := c.current()
	switch {
	case c.notice != "":
		return c.wrapped(Yellow, c.notice)
	case at.isHeading():
		return nil
	case at.item != nil:
		return c.itemDetails(at)
	}
	lines := slices.Concat(c.wrapped("", joined(at.row.Label, at.row.Reason)), c.states(at.row))
	return append(lines, c.contents(at.row, c.detailsHeight()-len(lines))...)
}

// contents names as many of a row's items as fit in some lines.
func (c *checklist) contents(row *Row, height int) []string {
	const mostNamed = 20
	items := slices.DeleteFunc(slices.Clone(row.Items), (*Item).IsWildcard)
	for named := min(len(items), mostNamed); named > 0; named-- {
		lines := c.colours.wrapped(Dim, some(items, named), c.width-2)
		if len(lines) > height {
			continue
		}
		for i := range lines {
			lines[i] = "  " + lines[i]
		}
		return lines
	}
	return nil
}

func (c *checklist) itemDetails(at line) []string {
	item := at.item
	lines := slices.Concat(c.wrapped("", joined(item.Label, item.Reason)), c.wrapped(Yellow, item.Warning))
	if item.IsCovered() {
		lines = append(lines, c.wrapped(Green, "Taken in by "+item.coveredBy.Label)...)
	}
	if !at.row.folds() {
		lines = append(lines, c.states(at.row)...)
	}
	for _, place := range item.Places {
		lines = append(lines, c.colours.Paint(Dim, "  "+CutStart(place, c.width-2)))
	}
	return lines
}

func joined(label, reason string) string {
	if reason == "" {
		return label
	}
	return label + ": " + reason
}

// states shows the three states of a domain, and which one holds.
func (c *checklist) states(row *Row) []string {
	if row.All == nil || row.All.Refusal != "" {
		return nil
	}
	box := rowBox(row)
	state := func(holds bool, text string) string {
		if holds {
			return c.colours.Paint(Green, "(•) "+text)
		}
		return "( ) " + text
	}
	return []string{"  " + state(box == boxOff, "none") + "   " + state(box == boxOn, "only the hosts found") + "   " +
		state(box == boxWildcard, "w: all of "+row.All.Label)}
}

func (c *checklist) footer() []string {
	lines := slices.Concat(c.wrapped(Yellow, c.advice.Warning), c.offer(), []string{c.status()})
	for text := range strings.SplitSeq(c.help(), "\n") {
		lines = append(lines, c.colours.Paint(Dim, text))
	}
	return lines
}

func (c *checklist) offer() []string {
	if c.advice.Offer == nil {
		return nil
	}
	return c.wrapped(Yellow, "Press W to trust "+c.advice.Offer.Label+", "+c.advice.Gain+".")
}

func (c *checklist) status() string {
	items := c.list.Items()
	on, all := tally(items)
	text := fmt.Sprintf("%d of %d ticked", on, all)
	wildcards := slices.DeleteFunc(items, func(item *Item) bool { return !item.IsWildcard() || !item.Ticked || item.IsCovered() })
	if len(wildcards) > 0 {
		text += ", with " + some(wildcards, 2)
	}
	if c.filter.Focused() || c.isFiltered() {
		return c.filter.View() + "  " + text
	}
	return text
}

func (c *checklist) help() string {
	k, help := c.keys, newHelp()
	switch {
	case c.filter.Focused():
		return help.ShortHelpView([]key.Binding{meaning("enter", "keep the filter"), meaning("esc", "clear it")})
	case c.showsAllKeys:
		return help.FullHelpView([][]key.Binding{
			{k.up, k.down, k.pageUp, k.pageDown}, {k.first, k.last, k.unfold, k.fold},
			{k.tick, k.group, k.wildcard, k.offer}, {k.filter, k.accept, k.leave, k.help},
		})
	case c.isFiltered():
		return help.ShortHelpView([]key.Binding{k.tick, meaning("g", "group"), k.accept, meaning("esc", "show all"), k.help})
	}
	keys := []key.Binding{k.tick, k.filter, k.accept, k.leave, k.help}
	row := c.current().row
	if row != nil && row.folds() {
		keys = slices.Insert(keys, 1, k.unfold)
		if row.unfolded {
			keys[1] = k.fold
		}
	}
	return help.ShortHelpView(keys)
}
