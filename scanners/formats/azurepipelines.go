package formats

import (
	"cmp"
	"path"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
	"trustmap/scanners/vars"
)

func isAzurePipeline(r reader.Reader, document *tree.Node) bool {
	if cmp.Or(document.Get("steps"), document.Get("jobs"), document.Get("stages"), document.Get("extends")) == nil {
		return false
	}
	return strings.Contains(r.Text, "- task:") || strings.Contains(r.Text, "- template:") || document.Get("pool") != nil
}

func readAzurePipelines(r reader.Reader) error {
	return each(r, parseYAML, func(pipeline *tree.Node) { readPipeline(r, pipeline) })
}

// readPipeline leaves the parameters of a template unknown. They are filled in where a pipeline uses it.
func readPipeline(r reader.Reader, pipeline *tree.Node) {
	r.Sign("ci:azure")
	r.ParenVars = true
	r.Walk(pipeline.Get("parameters"))
	var p azurePipeline
	if isEntryPipeline(r, pipeline) {
		p.templatesLeft = maxAzureTemplates
		defineAzureParameters(r, pipeline, invocation{})
	}
	p.read(r, withoutKeys(pipeline, "parameters"))
}

func isEntryPipeline(r reader.Reader, pipeline *tree.Node) bool {
	for range pipeline.All("trigger", "pr", "schedules", "pool", "resources", "name", "extends") {
		return true
	}
	return pipeline.Get("parameters") == nil || strings.Contains(reader.Base(r.Path), "azure-pipeline")
}

// maxAzureTemplates bounds the uses of templates that are followed for one pipeline.
const maxAzureTemplates = 100

type azurePipeline struct {
	templatesLeft int
	count         rereading
}

// azureLevels are the keys that lead from a pipeline down to its steps.
var azureLevels = table.Set(`stages jobs steps extends
	strategy runOnce rolling canary preDeploy deploy routeTraffic postRouteTraffic`)

// isCondition recognises ${{ if }} and ${{ each }}, which stand as keys.
func isCondition(node *tree.Node) bool { return strings.HasPrefix(node.Key, "${{") }

// read reads a pipeline, a stage, a job or a step, with the variables of those around it.
func (p *azurePipeline) read(r reader.Reader, node *tree.Node) {
	if saysFalse(node.String("enabled")) || saysFalse(node.String("condition")) {
		return
	}
	variables := node.Get("variables")
	r = r.In(node.String("stage") + " " + node.String("job") + " " + node.String("deployment"))
	r.Vars = r.Vars.Inner()
	p.define(r, variables, vars.Choice{})
	rest := mapNode("")
	var levels []*tree.Node
	for _, field := range withoutKeys(node, "variables").Items() {
		if azureLevels.Has(field.Key) || isCondition(field) {
			levels = append(levels, field)
		} else {
			rest.Children = append(rest.Children, field)
		}
	}
	inside := r.Beside(rest)
	ignoreImagePaths(inside, variables)
	inside.Walk(variables)
	readAzureTask(inside, node)
	container := node.Get("container")
	if container.String() != "" {
		takeNow(inside, container, reader.Image, finding.Fetches)
	}
	r.Walk(rest)
	called, template := p.template(inside, node)
	if template != nil {
		p.read(called, template)
	}
	for _, level := range levels {
		for inner := range level.All("") {
			p.read(inside, inner)
		}
	}
}

// template returns the template of this repository that a node uses, and the reader that has its parameters.
func (p *azurePipeline) template(r reader.Reader, node *tree.Node) (reader.Reader, *tree.Node) {
	name, _ := r.Vars.One(strings.TrimSuffix(node.String("template"), "@self"))
	file := path.Join(path.Dir(r.Path), name)
	if strings.HasPrefix(name, "/") {
		file = path.Clean(name[1:])
	}
	if name == "" || p.templatesLeft == 0 || !r.Repo.Has(file) {
		return r, nil
	}
	p.templatesLeft--
	r.Out.Inputs = append(r.Out.Inputs, file)
	template := firstOf(sharedYAML(r.Repo, file))
	if !p.count.allows(r, template) {
		return r, nil
	}
	called := inFile(r, file)
	called.Vars = r.Vars.Inner()
	defineAzureParameters(called, template, invocation{arguments: node.Get("parameters"), scope: r.Vars})
	return called, withoutKeys(template, "parameters")
}

// defineAzureParameters reads both forms: a list of declarations, and a map of defaults.
func defineAzureParameters(r reader.Reader, pipeline *tree.Node, call invocation) {
	for _, parameter := range pipeline.Get("parameters").Items() {
		name := cmp.Or(parameter.Key, parameter.String("name"))
		values := choicesOf(name, cmp.Or(parameter.Get("default"), parameter))
		if call.scope == nil && parameter.Get("values") != nil { // a person chooses
			values = choicesOf(name, parameter.Get("values"))
		}
		argument := call.arguments.Get(name)
		if argument != nil {
			values = call.scope.Expand(argument.Text)
		}
		r.Vars.Set("parameters."+name, values...)
	}
}

// define takes variables from a map, a list or a template. Those under a condition are one arm.
func (p *azurePipeline) define(r reader.Reader, variables *tree.Node, arm vars.Choice) {
	for _, variable := range variables.Items() {
		switch {
		case isCondition(variable):
			p.define(r, variable, vars.Choice{Group: vars.Branches, Arm: armOfCondition(variable.Key)})
		case variable.Kind == tree.Scalar:
			defineAzureVariable(r, variable.Key, arm, vars.Value{Text: variable.Text})
		case variable.Get("name") != nil:
			defineAzureVariable(r, variable.String("name"), arm, vars.Value{Text: variable.String("value")})
		case variable.Get("template") != nil:
			called, template := p.template(r, variable)
			filled := withParameters(called, template.Get("variables"))
			called.Vars = r.Vars
			p.define(called, filled, arm)
		default:
			p.define(r, variable, arm)
		}
	}
}

// withParameters fills in a template's parameters, which its variables cannot look up once they are the caller's.
func withParameters(r reader.Reader, variables *tree.Node) *tree.Node {
	if variables == nil {
		return nil
	}
	return rewritten(variables, func(node *tree.Node) {
		text := node.Text
		node.Text = vars.Replace(text, func(ref vars.Reference) string {
			original := text[ref.Start:ref.End]
			value, isOne := r.Vars.One(original)
			if isOne && strings.HasPrefix(ref.Inner, "parameters.") {
				return value
			}
			return original
		})
	})
}

// armOfCondition keeps a negated condition from naming the environment that it rules out.
func armOfCondition(condition string) string {
	if table.MatchAny("*ne(* *not(* *notIn(*", condition) {
		return strings.ToLower(strings.Join(table.Split(condition), ""))
	}
	return condition
}

// defineAzureVariable also gives it the name that scripts know it by.
func defineAzureVariable(r reader.Reader, name string, arm vars.Choice, value vars.Value) {
	for _, spelling := range []string{name, strings.ToUpper(strings.ReplaceAll(name, ".", "_"))} {
		if arm.Group == "" {
			r.Vars.Set(spelling, value)
		} else {
			r.Vars.Add(spelling, arm, value)
		}
	}
}
