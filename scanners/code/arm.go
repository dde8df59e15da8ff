package code

import (
	"slices"
	"strings"

	"trustmap/scanners/finding"
)

// arm is one outcome of a test: that its subject is true, or equals a text; or that it does not.
type arm struct {
	subject   string
	site      *expression // stands for a subject that has no name
	equals    string
	isNegated bool
}

func (a arm) negated() arm {
	a.isNegated = !a.isNegated
	return a
}

// excludes reports whether two arms cannot both be taken. Their values are never combined, which would make up a name.
func (a arm) excludes(b arm) bool {
	switch {
	case a.subject != b.subject || a.site != b.site:
		return false
	case a.equals == b.equals:
		return a.isNegated != b.isNegated
	}
	return !a.isNegated && !b.isNegated && a.equals != "" && b.equals != ""
}

// together returns the arms of both lists, if all of them can be taken.
func together(a, b []arm) ([]arm, bool) {
	all := slices.Clip(a)
	for _, next := range b {
		if slices.ContainsFunc(a, next.excludes) {
			return nil, false
		}
		if !slices.Contains(a, next) {
			all = append(all, next)
		}
	}
	return all, true
}

// environmentOf returns the environment that the arms single out, as stage == "prod" and isProd do.
func environmentOf(arms []arm) finding.Environment {
	var env finding.Environment
	for _, a := range arms {
		switch {
		case a.isNegated:
		case a.equals != "":
			env = env.Then(finding.EnvironmentNamed(strings.ToLower(a.equals)))
		default:
			env = env.Then(finding.EnvironmentIn(a.subject))
		}
	}
	return env
}

// armOf returns the arm in which a test holds. Tests of one subject share their arms, wherever they stand.
func armOf(test *expression) arm {
	isNegated := false
	for test.form == operatorForm && test.text == "!" {
		test, isNegated = test.parts[0], !isNegated
	}
	taken := arm{isNegated: isNegated}
	if test.form == operatorForm && (test.text == "==" || test.text == "!=") && test.last().form == stringForm {
		taken.equals = test.last().text
		if test.text == "!=" {
			taken = taken.negated()
		}
		if taken.equals == "" { // to be empty is not to be true
			taken = taken.negated()
		}
		test = test.parts[0]
	}
	names := test.path()
	if test.form == callForm && len(test.parts) > 1 {
		names = append(names, test.parts[1].path()...)
	}
	taken.subject = strings.Join(names, ".")
	if taken.subject == "" {
		taken.site = test
	}
	return taken
}
