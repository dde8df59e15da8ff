// Package cloudformation works out a CloudFormation or SAM template: its parameters, conditions, loops and functions.
package cloudformation

import (
	"cmp"
	"slices"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/stack"
	"trustmap/scanners/tree"
)

// Parameters describes a template's parameters.
func Parameters(template *tree.Node) []stack.Parameter {
	var parameters []stack.Parameter
	for _, p := range template.Get("Parameters").Items() {
		allowed := slices.Collect(p.All("AllowedValues"))
		parameters = append(parameters, stack.Parameter{Name: p.Key, HasDefault: p.Get("Default") != nil, Allowed: allowed})
	}
	return parameters
}

// Evaluate returns the resources that a deployment creates, and the rest of the document that is or holds the template.
func Evaluate(document, template *tree.Node, deployment stack.Deployment, budget *stack.Budget) (stack.Result, *tree.Node) {
	var result stack.Result
	e := &evaluation{Budget: budget, values: map[string]*tree.Node{}, truths: map[string]*tree.Node{}}
	e.mappings, e.conditions = byKey(template.Get("Mappings")), byKey(template.Get("Conditions"))
	e.resources = byKey(template.Get("Resources"))
	for _, p := range template.Get("Parameters").Items() {
		e.values[p.Key] = parameterValue(p, deployment)
		line := cmp.Or(p.Get("Default"), p).Line
		result.Parameters = append(result.Parameters, e.Copy(stack.Placed(e.values[p.Key], p.Key, line), line))
	}
	for _, resource := range e.eval(template.Get("Resources")).Items() {
		if !e.isOff(resource) {
			result.Resources = append(result.Resources, stack.Resource{Type: resource.String("Type"), Body: e.Copy(resource, 0)})
		}
	}
	rest := document.Under("")
	rest.Remove("Resources", "Parameters", "Conditions", "Rules")
	return result, e.Copy(e.eval(rest), 0)
}

func byKey(section *tree.Node) map[string]*tree.Node {
	members := map[string]*tree.Node{}
	for _, member := range section.Items() {
		members[member.Key] = member
	}
	return members
}

func parameterValue(parameter *tree.Node, deployment stack.Deployment) *tree.Node {
	kind := parameter.String("Type")
	value := cmp.Or(deployment.Values[strings.ToLower(parameter.Key)], parameter.Get("Default"))
	switch {
	case value == nil, strings.HasPrefix(kind, "AWS::SSM::"): // whose value is only the name of the real one
		return stack.Unknown()
	case value.Kind == tree.Scalar && table.MatchAny("CommaDelimitedList List<*", kind):
		return stack.Split(stack.Text(strings.ReplaceAll(value.Text, " ", "")), stack.Text(","))
	}
	return value
}

type evaluation struct {
	*stack.Budget
	values                          map[string]*tree.Node // of parameters, and of the loops that are under way
	mappings, conditions, resources map[string]*tree.Node
	truths                          map[string]*tree.Node // of the conditions that have been asked for
	inCondition                     bool
	naming                          []string // the buckets whose names are being worked out
}

func (e *evaluation) isOff(resource *tree.Node) bool {
	condition := resource.String("Condition")
	return condition != "" && stack.IsFalse(e.condition(condition))
}

func (e *evaluation) condition(name string) *tree.Node {
	if truth, ok := e.truths[name]; ok {
		return truth
	}
	e.truths[name] = stack.Unknown() // for a condition that refers to itself
	outer := e.inCondition
	e.inCondition = true
	e.truths[name] = cmp.Or(e.eval(e.conditions[name]), stack.Unknown())
	e.inCondition = outer
	return e.truths[name]
}

func (e *evaluation) eval(node *tree.Node) *tree.Node {
	defer e.Leave()
	if !e.Step() {
		return stack.Unknown()
	}
	if node == nil || node.Kind == tree.Scalar {
		return node
	}
	if name, ok := e.functionIn(node); ok {
		return e.call(name, node.Children[0])
	}
	result := &tree.Node{Kind: node.Kind, Line: node.Line}
	for _, child := range node.Children {
		result.Children = e.appendMember(result.Children, child)
	}
	return result
}

const loopPrefix = "Fn::ForEach::"

// functionIn reads Fn::Sub, the short form !Sub, and the two that have no prefix.
func (e *evaluation) functionIn(node *tree.Node) (name string, ok bool) {
	if node.Kind != tree.Map || len(node.Children) != 1 {
		return "", false
	}
	key := node.Children[0].Key
	name = strings.TrimPrefix(strings.TrimPrefix(key, "!"), "Fn::")
	isBare := key == "Ref" || key == "Condition" && e.inCondition
	return name, isBare || name != key && !strings.HasPrefix(key, loopPrefix)
}

func (e *evaluation) appendMember(members []*tree.Node, member *tree.Node) []*tree.Node {
	if strings.HasPrefix(member.Key, loopPrefix) {
		return e.appendLoop(members, member.Items())
	}
	value := e.eval(member)
	if value == nil {
		return members
	}
	return append(members, stack.Placed(value, e.substitute(member.Key, nil), member.Line))
}

// appendLoop takes an identifier, a collection, and the members to make for each of its items.
func (e *evaluation) appendLoop(members, arguments []*tree.Node) []*tree.Node {
	if len(arguments) != 3 {
		return members
	}
	name, collection := arguments[0].Text, e.eval(arguments[1])
	if !stack.IsList(collection) {
		collection = stack.List([]*tree.Node{stack.Unknown()})
	}
	outer := e.values[name]
	defer func() { e.values[name] = outer }()
	for _, item := range collection.Children {
		if e.Err() != nil {
			break
		}
		e.values[name] = item
		members = append(members, e.eval(arguments[2]).Items()...)
	}
	return members
}
