package code

import (
	"slices"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/tree"
)

// projectSetting reads CDK's node.tryGetContext(name) and Pulumi's new Config().require(name).
func (e *evaluator) projectSetting(c *invocation) (*value, bool) {
	if e.Setting == nil {
		return nil, false
	}
	isContext := table.MatchAny("trygetcontext try_get_context getcontext get_context", c.method())
	isConfig := slices.ContainsFunc(c.receiver.calls, isProjectConfig) && table.MatchAny("get* require*", c.method())
	name, ok := c.argument(0).certain()
	if !ok || !isContext && !isConfig {
		return nil, false
	}
	settings := e.Setting(name)
	return e.passedThrough(name, e.asDefault(e.oneOf(settings, "stack", c.line))), len(settings) > 0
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

// isProjectConfig leaves out the settings of another namespace, as in new Config("aws").
func isProjectConfig(call *Call) bool {
	return table.MatchAny("config pulumi.config config.new", call.Name) && call.Node.String("1") == "" &&
		(call.Name == "config.new" || call.Node.Get("0") == nil)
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
