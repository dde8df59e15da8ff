package vars

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"trustmap/scanners/target"
)

// condition is GitHub's way to choose a value: name == 'x' && then || otherwise.
type condition struct {
	name, literal   string
	equal, notEqual string // the expressions for the two cases
}

var conditionPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\(?([\w.-]+) *([=!]=) *'([^']*)'\)? *&& *('[^']+'|[\w.-]+) *\|\| *(.+)$`)
})

func cutCondition(inner string) (c condition, ok bool) {
	if !strings.Contains(inner, "&&") {
		return c, false
	}
	parts := conditionPattern().FindStringSubmatch(inner)
	if parts == nil {
		return c, false
	}
	c = condition{name: parts[1], literal: parts[3], equal: parts[4], notEqual: withoutBrackets(parts[5])}
	if parts[2] == "!=" {
		c.equal, c.notEqual = c.notEqual, c.equal
	}
	return c, true
}

func withoutBrackets(text string) string {
	if inner, ok := strings.CutPrefix(text, "("); ok && closing(inner, ")") == len(inner)-1 {
		return strings.TrimSpace(inner[:len(inner)-1])
	}
	return text
}

// chosen gives the case that each value of the name leads to. Where the name is not known, each case is some run's.
func (e *expansion) chosen(c condition) (results []Value) {
	take := func(when []Choice, expression string) {
		results = append(results, e.product([]Value{{When: when}}, "", e.alternatives(expression))...)
	}
	for _, value := range e.variable(c.name) {
		switch {
		case strings.EqualFold(value.Text, c.literal):
			take(value.When, c.equal)
		case !strings.Contains(value.Text, target.Unknown):
			take(value.When, c.notEqual)
		case strings.HasPrefix(c.name, "github.repository"): // one case is for a fork, and nothing says which
			return unknown()
		default:
			group := c.name + "==" + c.literal
			take(append(slices.Clip(value.When), Choice{group, c.literal}, Choice{c.name, c.literal}), c.equal)
			take(append(slices.Clip(value.When), Choice{group, "otherwise"}), c.notEqual)
		}
	}
	return results[:min(len(results), maxResults)]
}
