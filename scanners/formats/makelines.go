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
	branch   *makeBranch
}

// makeBranch is one arm of a conditional.
type makeBranch struct {
	arm, test        string
	outer, before    *makeBranch // before is the arm that an else follows
	isDecided        bool
	isUntaken, isMet bool // isMet: this arm or one before it is sure to be taken
}

// decide works out, once, whether the arm is taken, from the variables that have one sure value.
func (b *makeBranch) decide(fixed map[string]string) {
	if b == nil || b.isDecided {
		return
	}
	b.outer.decide(fixed)
	b.before.decide(fixed)
	holds, isKnown := makeTest(b.test, fixed)
	isTooLate := b.before != nil && b.before.isMet
	b.isDecided, b.isMet = true, isTooLate || isKnown && holds
	b.isUntaken = isTooLate || isKnown && !holds || b.outer != nil && b.outer.isUntaken
}

// makeTest evaluates ifeq ($(NAME),text). An environment's name stays open, since it is given on the command line.
func makeTest(test string, fixed map[string]string) (holds, isKnown bool) {
	word, operands, _ := strings.Cut(strings.TrimPrefix(test, "else "), " ")
	left, right, _ := strings.Cut(operands, ",")
	value, isFixed := fixed[strings.Trim(left, ` "$(){}`)]
	right = strings.Trim(right, ` ")`)
	isOpen := strings.ContainsAny(value+right, "$#'") || finding.EnvironmentNamed(value)+finding.EnvironmentNamed(right) != ""
	return (value == right) == (word == "ifeq"), isFixed && !isOpen && table.MatchAny("ifeq ifneq", word)
}

// makeLines returns the lines that are neither blank, comments nor conditionals. The body of a `define` counts as a recipe.
func makeLines(text string, anyIndent bool) []makeLine {
	var lines []makeLine
	var branch *makeBranch
	rule, inDefine := "", false
	for number, raw := range shell.ContinuedLines(text, 1) {
		line := makeLine{text: strings.TrimSpace(raw), number: number, branch: branch}
		isIndented := strings.HasPrefix(raw, "\t") || anyIndent && strings.HasPrefix(raw, " ")
		word := table.Before(line.text, " \t(")
		switch {
		case line.text == "" || line.text[0] == '#':
		case word == "define" || word == "endef":
			rule, inDefine = strconv.Itoa(number), word == "define"
		case inDefine || rule != "" && isIndented:
			line.arm, line.isRecipe = rule, true
			lines = append(lines, line)
		case table.MatchAny("ifeq ifneq ifdef ifndef", word):
			branch = &makeBranch{arm: makeArm(line), test: line.text, outer: branch}
		case word == "else" && branch != nil:
			branch = &makeBranch{arm: makeArm(line), test: line.text, outer: branch.outer, before: branch}
		case word == "endif" && branch != nil:
			branch = branch.outer
		default:
			if branch != nil {
				line.arm = branch.arm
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

func (line makeLine) isUntaken() bool { return line.branch != nil && line.branch.isUntaken }
