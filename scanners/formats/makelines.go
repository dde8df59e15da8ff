package formats

import (
	"strconv"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader/shell"
)

// makeLine is a line with its continuations.
type makeLine struct {
	text     string
	number   int
	arm      string // the rule or the conditional that it is in
	isRecipe bool
}

// makeLines returns the lines that are neither blank, comments nor conditionals. The body of a `define` counts as a recipe.
func makeLines(text string, anyIndent bool) []makeLine {
	var lines []makeLine
	var conditionals []string
	rule, inDefine := "", false
	for number, raw := range shell.ContinuedLines(text, 1) {
		line := makeLine{text: strings.TrimSpace(raw), number: number}
		isIndented := strings.HasPrefix(raw, "\t") || anyIndent && strings.HasPrefix(raw, " ")
		word := table.Before(line.text, " \t(")
		last := len(conditionals) - 1
		switch {
		case line.text == "" || line.text[0] == '#':
		case word == "define" || word == "endef":
			rule, inDefine = strconv.Itoa(number), word == "define"
		case inDefine || rule != "" && isIndented:
			line.arm, line.isRecipe = rule, true
			lines = append(lines, line)
		case table.MatchAny("ifeq ifneq ifdef ifndef", word):
			conditionals = append(conditionals, makeArm(line))
		case word == "else" && last >= 0:
			conditionals[last] = makeArm(line)
		case word == "endif" && last >= 0:
			conditionals = conditionals[:last]
		default:
			if last >= 0 {
				line.arm = conditionals[last]
			}
			lines = append(lines, line)
			rule = makeRule(line.text, anyIndent)
		}
	}
	return lines
}

// makeArm names a conditional's arm after the environment that it tests for, or else after its line.
func makeArm(line makeLine) string {
	_, value, _ := strings.Cut(line.text, ",")
	value = strings.Trim(value, ` "')`)
	if strings.Contains(line.text, "ifeq") && finding.EnvironmentNamed(value) != "" {
		return value
	}
	return strconv.Itoa(line.number)
}

// makeRule returns the first target of the rule that a line starts, or "". A justfile's parameters may have defaults.
func makeRule(text string, hasDefaults bool) string {
	targets, rest, found := strings.Cut(text, ":")
	isAssignment := strings.HasPrefix(strings.TrimLeft(rest, ":"), "=") || strings.Contains(targets, "=") && !hasDefaults
	if !found || isAssignment {
		return ""
	}
	return table.Before(strings.TrimPrefix(targets, "@"), " \t")
}

// withoutMakeComment keeps a # that is inside a word, since that is how people write it in a URL or a shell command.
func withoutMakeComment(text string) string {
	text, _, _ = strings.Cut(text, " #")
	text, _, _ = strings.Cut(text, "\t#")
	return text
}

type makeAssignment struct {
	name, operator, text string
	arm                  string // the target or the conditional that it holds for
	line                 int
}

// parseMakeAssignment reads `[target:] [export] NAME := text`, with any of Make's operators.
func parseMakeAssignment(line string) (a makeAssignment, ok bool) {
	left, text, found := strings.Cut(line, "=")
	name := strings.TrimRight(left, ":?+!")
	a.operator, a.text = left[len(name):]+"=", strings.TrimSpace(text)
	if targets, variable, ok := strings.Cut(name, ":"); ok {
		a.arm, name = table.Before(targets, " \t"), variable
	}
	for word := range strings.FieldsSeq(name) {
		if a.name != "" && !table.MatchAny("export override private", a.name) {
			return a, false
		}
		a.name = word
	}
	return a, found && table.IsName(a.name)
}
