package code

import (
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/tree"
)

// What Source.Setting is asked for, besides the names of settings.
const (
	StackName   = "the stack"
	ProjectName = "the project"
	EachStage   = "each stage" // the entries of the context that are named after a stage
)

// namespace marks the object that Pulumi's Config makes. No field of a program has this name.
const namespace = " namespace"

// projectSetting reads CDK's node.tryGetContext(name), and Pulumi's getStack() and new Config().require(name).
func (e *evaluator) projectSetting(c *invocation) (*value, bool) {
	if e.Setting == nil {
		return nil, false
	}
	name, isNamed := c.argument(0).certain()
	isContext := table.MatchAny("trygetcontext try_get_context getcontext get_context", c.method())
	switch {
	case table.MatchAny("config pulumi.config config.new", c.name) && !c.lastArgument().isCollection && !c.named.isMap():
		return configOf(c), true
	case table.MatchAny("*getstack pulumi.get_stack get_stack ctx.stack", c.name) && len(c.arguments) == 0:
		return e.setting(StackName, c.line)
	case table.MatchAny("pulumi.getproject pulumi.get_project ctx.project", c.name):
		return e.setting(ProjectName, c.line)
	case isContext && isNamed:
		return e.setting(name, c.line)
	case isContext && len(c.arguments) == 1 && armOf(c.syntax.parts[1]).namesStage():
		stages := e.valueOf(&tree.Node{Kind: tree.Map, Children: e.Setting(EachStage)}, c.line)
		return e.member(stages, c.argument(0), c.syntax.parts[1]), true
	}
	prefix, isConfig := c.receiver.get(namespace).only()
	if !isNamed || !isConfig || !table.MatchAny("get* require*", c.method()) {
		return nil, false
	}
	return e.setting(prefix+name, c.line)
}

// configOf keeps what a Config's names start with, which is nothing for the project's own.
func configOf(c *invocation) *value {
	prefix, isKnown := c.lastArgument().only()
	switch {
	case !isKnown && len(c.arguments) > 0:
		return unknown()
	case prefix != "":
		prefix += ":"
	}
	return &value{fields: []field{{namespace, literal(prefix, c.line), c.line}}}
}

func (e *evaluator) setting(name string, line int) (*value, bool) {
	settings := e.Setting(name)
	return e.passedThrough(name, e.asDefault(e.oneOf(settings, stageFile, line))), len(settings) > 0
}

// oneOf returns the value that is each of the settings where the subject equals its key.
func (e *evaluator) oneOf(settings []*tree.Node, subject string, line int) *value {
	result := unknown()
	for _, setting := range settings {
		var when []arm
		if setting.Key != "" {
			when = []arm{{subject: subject, equals: setting.Key}}
		}
		result = e.either(result, nil, e.valueOf(setting, line), when)
	}
	return result
}

// dataFile reads require(`config/${stage}.json`), and a parser's call on what readFileSync or open gives for such a path.
func (e *evaluator) dataFile(c *invocation) (*value, bool) {
	if e.Data == nil || len(c.arguments) == 0 {
		return nil, false
	}
	if table.MatchAny("json.parse json.load yaml.parse yaml.load yaml.safe_load", c.name) {
		return c.argument(0), c.argument(0).isMap()
	}
	if c.name != "require" && c.name != "open" && c.method() != "readfilesync" {
		return nil, false
	}
	var documents []*tree.Node
	for _, name := range e.filePath(c).texts {
		documents = append(documents, e.Data(e.Path, name.text)...)
	}
	return e.oneOf(documents, stageFile, c.line), len(documents) > 0
}

// filePath returns a call's first argument, which may be made by path.join.
func (e *evaluator) filePath(c *invocation) *value {
	x := c.syntax.parts[1]
	if x.form != callForm || !table.MatchAny("join resolve *path.join path.resolve", strings.Join(x.parts[0].path(), ".")) {
		return c.argument(0)
	}
	return e.interleave(e.collect(x.parts[1:], c.scope), literal("/", c.line), c.line)
}

func (e *evaluator) valueOf(node *tree.Node, line int) *value {
	if node.Kind == tree.Scalar {
		return literal(node.Text, line)
	}
	all := collection()
	all.isPlaced = true // the file that holds it reports it
	for _, child := range node.Children {
		if e.spend(stepsPerNode) {
			all.fields = append(all.fields, field{child.Key, e.valueOf(child, line), line})
		}
	}
	return all
}
