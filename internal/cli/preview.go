package cli

import (
	"slices"
	"strings"

	"trustmap/internal/cli/screen"
	"trustmap/internal/secret"
	"trustmap/propose"
	"trustmap/writer"
	"trustmap/writer/settings"
)

// marks are how each sort of shift is shown.
var marks = map[writer.Sort]struct {
	heading, sign string
	style         screen.Style
}{
	writer.Comes:     {"Trusted", "+", screen.Green},
	writer.Goes:      {"Taken out", "-", screen.Red},
	writer.Moves:     {"Reworded", "~", screen.Yellow},
	writer.Guarded:   {"Protected", "+", screen.Green},
	writer.Unguarded: {"No longer protected", "-", screen.Red},
	writer.Stated:    {"Context", "+", screen.Green},
	writer.Unstated:  {"Context taken out", "-", screen.Red},
	writer.Added:     {"Sentences", "+", screen.Green},
	writer.Removed:   {"Sentences taken out", "-", screen.Red},
}

// placeOf says where the entries of a scope are kept.
func placeOf(file settings.File, scope string) string {
	if scope == "" {
		return file.String()
	}
	return "the projects of " + scope + ", under trustmap run"
}

// preview lists what comes and goes, one to a line. The proposal, which may be nil, gives the reasons.
func (c *console) preview(shifts []writer.Shift, proposal *propose.Proposal) {
	column := 0
	for _, shift := range shifts {
		if !isSentence(shift) {
			column = max(column, min(len(shift.Name), widestName))
		}
	}
	for len(shifts) > 0 {
		head := shifts[0]
		size := slices.IndexFunc(shifts, func(s writer.Shift) bool { return s.Sort != head.Sort || s.Scope != head.Scope })
		if size < 0 {
			size = len(shifts)
		}
		heading := marks[head.Sort].heading
		if head.Scope != "" {
			heading += ", only in the projects of " + head.Scope
		}
		c.paint(screen.Bold, "%s (%d)", heading, size)
		for _, shift := range shifts[:size] {
			c.print(c.shiftLine(shift, column, proposal))
		}
		shifts = shifts[size:]
	}
}

func isSentence(shift writer.Shift) bool {
	return shift.Sort == writer.Added || shift.Sort == writer.Removed
}

func (c *console) shiftLine(shift writer.Shift, column int, proposal *propose.Proposal) string {
	mark := marks[shift.Sort]
	if isSentence(shift) {
		list := shift.Note
		if shift.Name == settings.Defaults {
			list = "Claude Code's built-in entries of " + list
		}
		return c.colours.Paint(mark.style, screen.Safe(mark.sign+" "+secret.Redact(shift.Name))) + "  (" + list + ")"
	}
	note := screen.Safe(shift.Note)
	if proposal != nil && shift.Sort == writer.Comes {
		t := proposal.Find(shift.Name)
		if t != nil && t.Verdict == propose.Ours {
			note = c.reasonAndPlace(t)
		}
	}
	name := c.colours.Paint(mark.style, screen.Safe(mark.sign+" "+shift.Name))
	return strings.TrimRight(name+strings.Repeat(" ", max(column-len(shift.Name), 0)+2)+note, " ")
}
