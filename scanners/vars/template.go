package vars

import (
	"strings"

	"trustmap/internal/table"
)

// Blank makes a Helm, Jinja, Handlebars or ERB template parse as the format that it produces, with every line where
// it was. An action that stands alone on its line goes. One inside a value becomes a reference, which resolves if it
// names a variable and is unknown otherwise. GitHub's ${{ }} stays, since it is valid YAML.
func Blank(text string) string {
	if !strings.Contains(text, "{{") && !strings.Contains(text, "{%") && !strings.Contains(text, "<%") {
		return text
	}
	text = markActions(text)
	if !strings.Contains(text, openMark) {
		return text
	}
	lines := strings.Split(text, "\n")
	indentBelow := 0
	for i := len(lines) - 1; i >= 0; i-- {
		if strings.Contains(lines[i], openMark) {
			lines[i] = withoutBlockActions(lines[i], indentBelow)
		}
		content := strings.TrimLeft(lines[i], " ")
		if content != "" && content[0] != '#' {
			indentBelow = len(lines[i]) - len(content)
		}
	}
	return strings.Join(lines, "\n")
}

func markActions(text string) string {
	var out strings.Builder
	finder := actionFinder{unclosed: map[string]bool{}}
	copied, lineEnds := 0, 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '{', '<':
			length, inner := finder.at(text, i)
			if length == 0 {
				continue
			}
			if copied == 0 {
				out.Grow(len(text))
			}
			out.WriteString(text[copied:i])
			out.WriteString(standIn(inner))
			lineEnds += strings.Count(inner, "\n")
			copied = i + length
			i = copied - 1
		case '\n':
			if lineEnds > 0 { // the lines of a long action follow the line that it is in
				out.WriteString(text[copied:i])
				out.WriteString(strings.Repeat("\n", lineEnds))
				copied, lineEnds = i, 0
			}
		}
	}
	if copied == 0 {
		return text
	}
	out.WriteString(text[copied:])
	return out.String()
}

// withoutBlockActions takes out the actions that print whole lines: those that have a line to themselves, and those
// after a key whose other entries follow below it.
func withoutBlockActions(line string, indentBelow int) string {
	before, _, _ := strings.Cut(line, openMark)
	if !OnlyActions(line[len(before):]) {
		return line
	}
	key := strings.TrimSpace(before)
	indent := len(before) - len(strings.TrimLeft(before, " -"))
	startsBlock := strings.HasSuffix(key, ":") && indentBelow > indent
	startsText := table.MatchAny("*| *|- *> *>-", key) && strings.Contains(key, ": ")
	switch {
	case key == "":
		return ""
	case startsBlock || startsText:
		return before
	}
	return line
}

// OnlyActions reports whether a text is nothing but what Blank left of actions.
func OnlyActions(text string) bool {
	text = strings.TrimSpace(text)
	for strings.HasPrefix(text, openMark) {
		_, text, _ = strings.Cut(text, closeMark)
		text = strings.TrimSpace(text)
	}
	return text == ""
}

// Mask hides the references that YAML does not allow in every place, though the tools that fill them in do: ${PORT}
// in a flow list, and Maven's @project.version@ at the start of a value.
func Mask(text string) string {
	return Replace(text, func(ref Reference) string {
		original := text[ref.Start:ref.End]
		switch {
		case !table.MatchAny("${ ${{ @ %{ %( #{", ref.Opening) || strings.Contains(original, "\n"):
			return original
		case strings.ContainsAny(ref.Inner, `[]{},"'# `):
			return openMark + closeMark
		}
		return openMark + ref.Inner + closeMark
	})
}

// BlankJSON makes a template of JSON parse, as Terraform's templatefile takes one. References inside strings are valid
// as they stand; one in a value's place becomes null, and any other goes.
func BlankJSON(text string) string { return blankOutsideStrings(text, ':', "null") }

// BlankTOML does the same for TOML.
func BlankTOML(text string) string { return blankOutsideStrings(text, '=', `""`) }

func blankOutsideStrings(text string, beforeValue byte, empty string) string {
	at, inString, previous := 0, false, byte(0)
	return Replace(text, func(ref Reference) string {
		for ; at < ref.Start; at++ {
			switch text[at] {
			case '\\':
				at++
			case '"':
				inString = !inString
			case '\n':
				inString = false
			}
			if at < ref.Start && text[at] > ' ' {
				previous = text[at]
			}
		}
		original := text[ref.Start:ref.End]
		if inString || ref.Opening == "$" {
			return original
		}
		at = ref.End
		blank := strings.Repeat("\n", strings.Count(original, "\n"))
		if previous != beforeValue || ref.Opening == "%{" {
			return blank
		}
		previous = 0
		return empty + blank
	})
}
