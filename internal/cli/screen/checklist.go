package screen

import (
	"errors"
	"os"
	"slices"
	"strings"
	"sync"

	"charm.land/bubbles/v2/key"
	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
)

// ErrCancelled says that the user left a screen without accepting it.
var ErrCancelled = errors.New("cancelled")

// Checklist lets the user tick items, in place.
func Checklist(title string, items []Item) error {
	section := &Section{}
	for i := range items {
		section.Rows = append(section.Rows, RowOf(&items[i]))
	}
	return Review(&List{Title: title, Sections: []*Section{section}})
}

// Review lets the user tick a list's items, in place.
func Review(list *List) error {
	c := newChecklist(list, ColoursOf(os.Stderr))
	defer c.advisers.Wait()
	return run(c, &c.accepted)
}

// run draws a screen on standard error until it ends.
func run(model tea.Model, accepted *bool) error {
	_, err := tea.NewProgram(model, tea.WithOutput(os.Stderr)).Run()
	if errors.Is(err, tea.ErrInterrupted) || err == nil && !*accepted {
		return ErrCancelled
	}
	return err
}

// line is one line of the list: a heading, a row, or an item.
type line struct {
	section *Section
	row     *Row  // nil on a heading
	item    *Item // nil on a heading, and on a row that folds
}

func (l line) isHeading() bool { return l.row == nil }

type checklist struct {
	list   *List
	lines  []line
	cursor int
	top    int // the first line on the screen
	filter textinput.Model

	widestLabel int

	notice     string // what the last key did, where that is not plain to see
	confirming *Item  // the wildcard that the same key will tick, declined hosts and all

	advice   Advice
	advising bool // advice is being worked out
	changed  bool // since that began
	advisers sync.WaitGroup

	keys          keyMap
	showsAllKeys  bool
	width, height int
	colours       Colours
	accepted      bool
}

func newChecklist(list *List, colours Colours) *checklist {
	c := &checklist{list: list, filter: newInput("/"), keys: newKeyMap(), width: 80, height: 24, colours: colours}
	list.settle()
	if list.Advise != nil {
		c.advice = list.Advise()()
	}
	c.layOut()
	return c
}

func (c *checklist) Init() tea.Cmd { return nil }

func (c *checklist) Update(message tea.Msg) (tea.Model, tea.Cmd) {
	var next tea.Cmd
	switch m := message.(type) {
	case tea.WindowSizeMsg:
		if m.Width > 0 && m.Height > 0 {
			c.width, c.height = m.Width, m.Height
		}
	case Advice:
		c.advice, c.advising = m, false
	case tea.PasteMsg:
		c.typeInFilter(m)
	case tea.KeyPressMsg:
		next = c.press(m)
	}
	c.scroll()
	if next == nil {
		next = c.advise()
	}
	return c, next
}

// advise starts on new advice after a change, unless some is under way.
func (c *checklist) advise() tea.Cmd {
	if !c.changed || c.advising || c.list.Advise == nil {
		return nil
	}
	c.changed, c.advising = false, true
	work, done := c.list.Advise(), make(chan Advice, 1)
	c.advisers.Go(func() { done <- work() })
	return func() tea.Msg { return <-done }
}

func (c *checklist) press(pressed tea.KeyPressMsg) tea.Cmd {
	confirming := c.confirming
	c.notice, c.confirming = "", nil
	switch {
	case key.Matches(pressed, c.keys.interrupt):
		return tea.Quit
	case c.filter.Focused():
		c.pressInFilter(pressed)
	case pressed.Code == tea.KeyEscape && c.isFiltered():
		c.clearFilter()
	case key.Matches(pressed, c.keys.leave):
		return tea.Quit
	case key.Matches(pressed, c.keys.accept):
		c.accepted = true
		return tea.Quit
	case key.Matches(pressed, c.keys.filter):
		c.filter.Focus()
	case key.Matches(pressed, c.keys.help):
		c.showsAllKeys = !c.showsAllKeys
	case len(c.lines) == 0:
	case key.Matches(pressed, c.keys.tick, c.keys.group, c.keys.wildcard, c.keys.offer):
		c.change(pressed, confirming)
	default:
		c.navigate(pressed)
	}
	return nil
}

// pressInFilter takes every key for text, except those that are no text.
func (c *checklist) pressInFilter(pressed tea.KeyPressMsg) {
	switch {
	case key.Matches(pressed, c.keys.accept):
		c.filter.Blur()
	case pressed.Code == tea.KeyEscape:
		c.clearFilter()
	case pressed.Code == tea.KeyUp || pressed.Code == tea.KeyDown:
		c.filter.Blur()
		c.navigate(pressed)
	default:
		c.typeInFilter(pressed)
	}
}

func (c *checklist) typeInFilter(message tea.Msg) {
	before := c.filter.Value()
	c.filter, _ = c.filter.Update(message) // its commands blink the cursor
	if c.filter.Value() != before {
		c.lines = nil // so that the cursor goes to the first match
		c.layOut()
	}
}

func (c *checklist) clearFilter() {
	c.filter.Reset()
	c.filter.Blur()
	c.layOut()
}

func (c *checklist) isFiltered() bool { return c.filter.Value() != "" }

// matching returns those of a row's items that the filter lets through.
func (c *checklist) matching(row *Row) []*Item {
	if !c.isFiltered() {
		return row.Items
	}
	wanted := strings.ToLower(strings.TrimSpace(c.filter.Value()))
	return slices.DeleteFunc(slices.Clone(row.Items), func(item *Item) bool {
		return !strings.Contains(strings.ToLower(item.Label), wanted) && !strings.Contains(item.Tag, wanted)
	})
}

func (c *checklist) isUnfolded(row *Row) bool { return row.unfolded || c.isFiltered() }

// layOut lists the lines anew, and keeps the cursor on its line, or else on that line's row.
func (c *checklist) layOut() {
	was := c.current()
	c.lines = nil
	for _, section := range c.list.Sections {
		var lines []line
		for _, row := range section.Rows {
			lines = append(lines, c.linesOf(section, row)...)
		}
		if len(lines) > 0 && section.Title != "" {
			c.lines = append(c.lines, line{section: section})
		}
		c.lines = append(c.lines, lines...)
	}
	c.widestLabel = 0
	for _, l := range c.lines {
		if !l.isHeading() {
			c.widestLabel = max(c.widestLabel, ansi.StringWidth(c.label(l)))
		}
	}
	at := slices.Index(c.lines, was)
	if at < 0 {
		at = slices.Index(c.lines, line{section: was.section, row: was.row})
	}
	c.moveTo(at, 1)
}

func (c *checklist) linesOf(section *Section, row *Row) []line {
	items := c.matching(row)
	if len(items) == 0 {
		return nil
	}
	if !row.folds() {
		return []line{{section, row, items[0]}}
	}
	lines := []line{{section, row, nil}}
	if c.isUnfolded(row) {
		for _, item := range items {
			lines = append(lines, line{section, row, item})
		}
	}
	return lines
}

func (c *checklist) current() line {
	if len(c.lines) == 0 {
		return line{}
	}
	return c.lines[c.cursor]
}

// moveTo puts the cursor on a line, or past it in the given direction if it is a heading.
func (c *checklist) moveTo(at, direction int) {
	c.cursor = max(min(at, len(c.lines)-1), 0)
	switch {
	case len(c.lines) == 0 || !c.current().isHeading():
	case c.cursor == 0:
		c.cursor++
	default:
		c.cursor += direction
	}
}

func (c *checklist) navigate(pressed tea.KeyPressMsg) {
	switch {
	case key.Matches(pressed, c.keys.up):
		c.moveTo(c.cursor-1, -1)
	case key.Matches(pressed, c.keys.down):
		c.moveTo(c.cursor+1, 1)
	case key.Matches(pressed, c.keys.pageUp):
		c.moveTo(c.cursor-c.listHeight(), -1)
	case key.Matches(pressed, c.keys.pageDown):
		c.moveTo(c.cursor+c.listHeight(), 1)
	case key.Matches(pressed, c.keys.first):
		c.moveTo(0, 1)
	case key.Matches(pressed, c.keys.last):
		c.moveTo(len(c.lines), 1)
	case key.Matches(pressed, c.keys.unfold, c.keys.fold):
		c.current().row.unfolded = key.Matches(pressed, c.keys.unfold)
		c.layOut()
	}
}

// scroll keeps the cursor on the screen, together with the line above it, which may be its heading.
func (c *checklist) scroll() {
	height := c.listHeight()
	c.top = min(c.top, c.cursor-1, len(c.lines)-height)
	c.top = max(c.top, c.cursor-height+1, 0)
}
