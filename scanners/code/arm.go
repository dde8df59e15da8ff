package code

import (
	"slices"
	"strings"

	"trustmap/internal/table"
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
	case !a.sharesSubject(b):
		return false
	case a.equals == b.equals:
		return a.isNegated != b.isNegated
	}
	return !a.isNegated && !b.isNegated && a.equals != "" && b.equals != ""
}

// stageFile is the subject of the arms that are the stages' files of settings.
const stageFile = "the stage's file"

// sharesSubject takes a test of the stage's name for a test of which file was loaded.
func (a arm) sharesSubject(b arm) bool {
	if (a.subject == stageFile) != (b.subject == stageFile) {
		return a.namesStage() && b.namesStage()
	}
	return a.subject == b.subject && a.site == b.site
}

func (a arm) namesStage() bool {
	name := strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(a.subject), "name"), "_")
	return a.subject == stageFile || table.MatchAny("*stage *env *environment *stack", name)
}

// inArms leaves out the texts that cannot hold in the arms that are being read.
func (e *evaluator) inArms(v *value) *value {
	isExcluded := func(t text) bool {
		_, ok := together(t.when, e.when)
		return !ok
	}
	if len(e.when) == 0 || !e.spend(len(v.texts)*len(e.when)/lookupsPerStep) || !slices.ContainsFunc(v.texts, isExcluded) {
		return v
	}
	return e.mapTexts(v, func(t text) (text, bool) { return t, !isExcluded(t) })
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
