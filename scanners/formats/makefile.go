package formats

import (
	"cmp"
	"slices"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/reader"
	"trustmap/scanners/target"
	"trustmap/scanners/tree"
	"trustmap/scanners/vars"
)

// maxMakeIncludes bounds the files that one Makefile takes variables from.
const maxMakeIncludes = 20

// makefile is a Makefile or a justfile that is being read.
type makefile struct {
	reader.Reader
	isJust   bool
	included []string
	// settings holds, by variable, the assignments of the file itself that no later one has replaced.
	settings map[string][]makeSetting
	// fixed holds the variables that have one value whatever the environment says.
	fixed map[string]string
	// ofTarget lists the variables that each target sets for itself.
	ofTarget map[string][]string
}

type makeSetting struct {
	value *tree.Node
	arm   string
}

// readMakefile reads the assignments first, since a variable may be used before the line that sets it.
func readMakefile(r reader.Reader) error {
	r.ParenVars = true
	isJust := table.MatchAny("*justfile *.just", reader.Base(r.Path))
	m := makefile{Reader: r, isJust: isJust, settings: map[string][]makeSetting{}}
	m.fixed, m.ofTarget = map[string]string{}, map[string][]string{}
	lines := makeLines(r.Text, m.isJust)
	m.define(lines, true)
	m.readSettings()
	m.readRecipes(lines)
	return nil
}

func (m *makefile) define(lines []makeLine, isOwn bool) {
	for _, line := range lines {
		line.branch.decide(m.fixed)
		if line.isUntaken() {
			continue
		}
		text, isEval := strings.CutPrefix(line.text, "$(eval ")
		if isEval {
			text = strings.TrimSuffix(text, ")")
		} else if line.isRecipe {
			continue
		}
		text = withoutMakeComment(strings.ReplaceAll(text, "\\\n", " "))
		word, names, _ := strings.Cut(text, " ")
		if table.MatchAny("include -include sinclude", word) {
			m.include(names, line.arm)
		} else if a, ok := parseMakeAssignment(text); ok {
			if a.arm != "" && a.operator != "?=" && len(m.ofTarget[a.arm]) < maxVariables {
				m.ofTarget[a.arm] = append(m.ofTarget[a.arm], a.name)
			}
			a.arm, a.line = cmp.Or(a.arm, line.arm), line.number
			m.assign(a, isOwn)
		}
	}
}

func (m *makefile) include(names, arm string) {
	for name := range strings.FieldsSeq(withoutMakeFunctions(names)) {
		files := m.FilesNamed(name)
		for _, file := range files {
			if len(m.included) == maxMakeIncludes || slices.Contains(m.included, file) {
				continue
			}
			m.included = append(m.included, file)
			if len(files) > 1 {
				arm = reader.Base(file)
			}
			text := m.Include(file)
			if len(text) > maxShort {
				continue
			}
			lines := makeLines(text, false)
			for i := range lines {
				lines[i].arm = cmp.Or(lines[i].arm, arm)
			}
			m.define(lines, false)
		}
	}
}

func (m *makefile) assign(a makeAssignment, isOwn bool) {
	if a.operator == "?=" && m.Vars.Has(a.name) {
		return
	}
	text := withoutMakeFunctions(strings.Trim(a.text, `"'`))
	if m.isJust {
		text = justValue(a.text)
	}
	values := m.valuesOf(a, text)
	delete(m.fixed, a.name)
	if a.arm == "" && text != "" && table.MatchAny("= := ::=", a.operator) {
		m.fixed[a.name] = text
	}
	if a.arm != "" {
		m.Vars.Add(a.name, vars.Choice{Group: vars.Branches, Arm: a.arm}, values...)
	} else {
		m.Vars.Set(a.name, values...)
	}
	if a.arm == "" && a.operator != "+=" {
		delete(m.settings, a.name)
	}
	if isOwn {
		m.keepSetting(a, text)
	}
}

func (m *makefile) valuesOf(a makeAssignment, text string) []vars.Value {
	switch a.operator {
	case "!=":
		return []vars.Value{{Text: target.Unknown}}
	case ":=", "::=", ":::=":
		if !m.isJust { // whose variables may be set in any order
			return m.Vars.Expand(text)
		}
	case "+=":
		if m.Vars.Has(a.name) {
			return m.Vars.Expand("${" + a.name + "} " + text)
		}
	}
	return []vars.Value{{Text: text}}
}

func (m *makefile) keepSetting(a makeAssignment, text string) {
	value := tree.Leaf(a.name, text, a.line)
	if strings.HasPrefix(text, "-") || a.operator == "!=" {
		value.Key = "command"
	}
	if !m.isJust && strings.HasPrefix(a.operator, ":") && strings.Contains(text, "$") { // its variables may change later
		m.In(a.arm).Walk(value)
		return
	}
	m.settings[a.name] = append(m.settings[a.name], makeSetting{value, a.arm})
}

func (m *makefile) readSettings() {
	var all []makeSetting
	for _, settings := range m.settings {
		all = append(all, settings...)
	}
	slices.SortFunc(all, func(a, b makeSetting) int { return a.value.Line - b.value.Line })
	for _, setting := range all {
		m.In(setting.arm).Walk(setting.value)
	}
}

func (m *makefile) readRecipes(lines []makeLine) {
	inRule, arm := m.Reader, ""
	for _, line := range lines {
		if !line.isRecipe || line.isUntaken() || strings.HasPrefix(line.text, "$(eval ") {
			continue
		}
		if line.arm != arm {
			inRule, arm = m.In(line.arm), line.arm
			inRule.Vars = m.scopeOf(arm)
		}
		inRule.Lines(withoutMakeFunctions(strings.TrimLeft(line.text, "@-+")), line.number)
	}
}

// scopeOf returns the variables of a target's recipe, in which its own values replace all others.
func (m *makefile) scopeOf(rule string) *vars.Scope {
	scope, own := m.Vars.Inner(), vars.Choice{Group: vars.Branches, Arm: rule}
	for _, name := range m.ofTarget[rule] {
		var values []vars.Value
		for _, value := range m.Vars.Values(name) {
			if slices.Contains(value.When, own) {
				values = append(values, vars.Value{Text: value.Text, Foreign: value.Foreign})
			}
		}
		scope.Set(name, values...)
	}
	return scope
}

// withoutMakeFunctions makes $(subst a,b,$(X)) and ${X:a=b} unknown, which would pass for a command and for a default.
func withoutMakeFunctions(text string) string {
	return vars.Replace(text, func(ref vars.Reference) string {
		isFunction := ref.Opening == "$(" && strings.ContainsAny(ref.Inner, " :")
		isSubstitution := ref.Opening == "${" && table.Match("*:*=*", ref.Inner)
		isForShell := strings.HasSuffix(text[:ref.Start], "$")
		if isForShell || !isFunction && !isSubstitution {
			return text[ref.Start:ref.End]
		}
		return "$(unknown.function)" + strings.Repeat("\\\n", strings.Count(ref.Inner, "\n"))
	})
}

// justValue returns a string, or the default in env("NAME", "default"). Any other expression is unknown.
func justValue(expression string) string {
	if table.MatchAny("env(*,*) env_var_or_default(*,*)", expression) {
		_, expression, _ = strings.Cut(strings.TrimSuffix(expression, ")"), ",")
		expression = strings.TrimSpace(expression)
	}
	text := strings.Trim(expression, `"'`)
	if len(text) != len(expression)-2 || strings.ContainsAny(text, `"'`) {
		return target.Unknown
	}
	return text
}
