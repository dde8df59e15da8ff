package code

import (
	"slices"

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
	result, settings := unknown(), e.Setting(name)
	for _, setting := range settings {
		var when []arm
		if setting.Key != "" {
			when = []arm{{subject: "stack", equals: setting.Key}}
		}
		result = e.either(result, nil, e.valueOf(setting, c.line), when)
	}
	return e.passedThrough(name, e.asDefault(result)), len(settings) > 0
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
