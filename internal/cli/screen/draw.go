package screen

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
)

// The screen is the title, the list, a rule, the details of the cursor's line, and the footer.
func (c *checklist) View() tea.View {
	height := c.listHeight()
	lines := slices.Concat(c.header(), fitted(c.listLines(height), height), []string{c.rule(height)},
		fitted(c.details(), c.detailsHeight()), c.footer())
	for i, text := range lines {
		lines[i] = ansi.Truncate(text, c.width, "…")
	}
	view := tea.NewView(strings.Join(lines, "\n"))
	view.AltScreen = true
	return view
}

// fitted cuts or pads lines to a height.
func fitted(lines []string, height int) []string {
	return append(lines, make([]string, height)...)[:height]
}

func (c *checklist) listHeight() int {
	return max(c.height-len(c.header())-1-c.detailsHeight()-len(c.footer()), 1)
}

func (c *checklist) detailsHeight() int { return min(c.height/6, 6) }

func (c *checklist) header() []string { return append(c.wrapped(Bold, c.list.Title), "") }

func (c *checklist) wrapped(style Style, text string) []string {
	return c.colours.wrapped(style, text, c.width)
}

func (c *checklist) listLines(height int) []string {
	if len(c.lines) == 0 {
		return []string{"  Nothing matches."}
	}
	shown := c.lines[c.top:min(c.top+height, len(c.lines))]
	column := min(c.widestLabel, c.width/2)
	lines := make([]string, len(shown))
	for i, l := range shown {
		lines[i] = c.draw(l, c.top+i == c.cursor, column)
	}
	return lines
}

func (c *checklist) draw(l line, isCurrent bool, column int) string {
	paint := c.colours.Paint
	if l.isHeading() {
		return paint(Bold, l.section.Title)
	}
	start := "  " + c.box(l) + " "
	label := cutMiddle(c.label(l), c.width-ansi.StringWidth(start))
	padding := strings.Repeat(" ", max(column-ansi.StringWidth(label), 0))
	if isCurrent {
		start, label = paint(Cyan, "> ")+c.box(l)+" ", paint(Cyan, label)
	}
	var remarks []string
	if l.item == nil {
		remarks = []string{c.summary(l.row), paint(Yellow, tagsOf(l.row)), paint(Dim, l.row.Reason)}
	} else {
		remarks = []string{paint(Yellow, l.item.Tag), paint(Dim, l.item.Reason)}
	}
	remarks = slices.DeleteFunc(remarks, func(remark string) bool { return remark == "" })
	text := start + label
	if ansi.StringWidth(text+padding)+len("  a…") <= c.width { // so that it is never the name that is cut off
		text += padding + "  " + strings.Join(remarks, "  ")
	}
	return text
}

// label is a line's name, behind its mark of folding.
func (c *checklist) label(l line) string {
	switch {
	case !l.row.folds():
		return "  " + l.item.Label
	case l.item != nil:
		return "    " + l.item.Label
	case c.isUnfolded(l.row):
		return "▾ " + l.row.Label
	}
	return "▸ " + l.row.Label
}

// The boxes.
const (
	boxOff      = "[ ]"
	boxOn       = "[x]"
	boxPartly   = "[-]"
	boxWildcard = "[*]"
	boxNone     = "   "
)

func (c *checklist) box(l line) string {
	box := itemBox(l.item)
	if l.item == nil {
		box = rowBox(l.row)
	}
	if box == boxOff || box == boxNone {
		return box
	}
	return c.colours.Paint(Green, box)
}

func itemBox(item *Item) string {
	switch {
	case item == nil:
		return boxNone
	case item.IsCovered() || item.IsOn() && item.IsWildcard():
		return boxWildcard
	case item.IsOn():
		return boxOn
	case item.Refusal != "":
		return boxNone
	}
	return boxOff
}

func rowBox(row *Row) string {
	on, all := tally(row.Items)
	switch {
	case row.All != nil && row.All.IsOn() && on == all:
		return boxWildcard
	case !slices.ContainsFunc(row.Items, (*Item).IsOn):
		return boxOff
	case on == all:
		return boxOn
	}
	return boxPartly
}

func (c *checklist) summary(row *Row) string {
	on, all := tally(row.Items)
	_, shown := tally(c.matching(row))
	switch {
	case shown < all:
		return fmt.Sprintf("%s, %d shown", row.Summary, shown)
	case rowBox(row) == boxWildcard:
		return "all of it"
	case 0 < on && on < all:
		return fmt.Sprintf("%d of %s", on, row.Summary)
	case slices.ContainsFunc(row.Items, func(item *Item) bool { return item.Ticked && item.IsWildcard() }):
		return row.Summary + ", with a wildcard"
	}
	return row.Summary
}

// tagsOf counts the tags of a row's ticked items, so that folding hides no warning.
func tagsOf(row *Row) string {
	var tags []string
	counts := map[string]int{}
	for _, item := range row.Items {
		if item.Tag == "" || !item.IsOn() || item.IsWildcard() {
			continue
		}
		if counts[item.Tag] == 0 {
			tags = append(tags, item.Tag)
		}
		counts[item.Tag]++
	}
	for i, tag := range tags {
		tags[i] = fmt.Sprintf("%d %s", counts[tag], tag)
	}
	return strings.Join(tags, ", ")
}

// rule says how many lines are off the screen.
func (c *checklist) rule(height int) string {
	text := "──"
	if c.top > 0 {
		text += fmt.Sprintf(" %d above ──", c.top)
	}
	below := len(c.lines) - c.top - height
	if below > 0 {
		text += fmt.Sprintf(" %d below ──", below)
	}
	return c.colours.Paint(Dim, text+strings.Repeat("─", max(c.width-ansi.StringWidth(text), 0)))
}
