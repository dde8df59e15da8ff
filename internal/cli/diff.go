package cli

import (
	"strings"

	"trustmap/internal/cli/screen"
	"trustmap/internal/secret"
	"trustmap/writer"
	"trustmap/writer/settings"
)

// diffContext is how many unchanged entries are shown around a change.
const diffContext = 2

type diffLine struct {
	mark byte
	text string
}

// diff prints the lists that change, and nothing else of the file, which can hold API keys.
func (c *console) diff(file settings.File, lists []writer.ListChange) {
	for _, list := range lists {
		c.paint(screen.Bold, "%s: %s.%s", placeOf(file, list.Scope), settings.Block, list.Name)
		lines, old := diffLines(list), map[string]bool{}
		hidden := 0
		for i, line := range lines {
			if !isNearChange(lines, i) {
				hidden++
				if i == len(lines)-1 || isNearChange(lines, i+1) {
					c.paint(screen.Dim, "  … %s", count(hidden, "unchanged entry"))
					hidden = 0
				}
				continue
			}
			text := screen.Safe(secret.Redact(line.text))
			switch line.mark {
			case '-':
				for word := range strings.FieldsSeq(text) {
					old[strings.TrimSuffix(word, ",")] = true
				}
				c.paint(screen.Red, "- %s", text)
			case '+':
				c.print(c.added(text, old))
			default:
				c.paint(screen.Dim, "  %s", text)
			}
		}
	}
}

// added sets off the new names in an entry that replaces a long one.
func (c *console) added(text string, old map[string]bool) string {
	words := strings.Split("+ "+text, " ")
	if len(old) == 0 {
		return c.colours.Paint(screen.Green, "+ "+text)
	}
	for i, word := range words {
		style := screen.Green
		if strings.ContainsAny(strings.TrimSuffix(word, ":"), ".:/") && !old[strings.TrimSuffix(word, ",")] {
			style += ";" + screen.Bold
		}
		words[i] = c.colours.Paint(style, word)
	}
	return strings.Join(words, " ")
}

func isNearChange(lines []diffLine, i int) bool {
	for _, line := range lines[max(i-diffContext, 0):min(i+diffContext+1, len(lines))] {
		if line.mark != ' ' {
			return true
		}
	}
	return false
}

// diffLines needs no search for a common order, since trustmap never reorders a list.
func diffLines(list writer.ListChange) []diffLine {
	surplus := map[string]int{}
	for _, text := range list.Before {
		surplus[text]++
	}
	for _, text := range list.After {
		surplus[text]--
	}
	var lines []diffLine
	for before, after := list.Before, list.After; len(before)+len(after) > 0; {
		switch {
		case len(before) > 0 && len(after) > 0 && before[0] == after[0]:
			lines = append(lines, diffLine{' ', before[0]})
			before, after = before[1:], after[1:]
		case len(before) > 0 && (len(after) == 0 || surplus[before[0]] > 0):
			surplus[before[0]]--
			lines = append(lines, diffLine{'-', before[0]})
			before = before[1:]
		default:
			surplus[after[0]]++
			lines = append(lines, diffLine{'+', after[0]})
			after = after[1:]
		}
	}
	return lines
}
