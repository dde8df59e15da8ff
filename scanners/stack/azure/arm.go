package azure

import (
	"fmt"
	"strings"

	"trustmap/scanners/target"
	"trustmap/scanners/tree"
)

// An ARM template reaches these through functions, by names in any letter case.
const (
	parameterPrefix = "parameters:"
	variablePrefix  = "variables:"
	indexPrefix     = "copyindex:"
)

// IsARM reports whether a document is an ARM template, for any scope.
func IsARM(document *tree.Node) bool {
	return strings.Contains(strings.ToLower(document.String("$schema")), "deploymenttemplate.json")
}

// FromARM reads an ARM template. An expression that does not parse is unknown.
func FromARM(document *tree.Node) *Template {
	t := &Template{symbols: map[string]*expr{}}
	for _, p := range document.Get("parameters").Items() {
		declared := parameter{name: p.Key, symbol: parameterPrefix + strings.ToLower(p.Key), line: p.Line}
		fallback := p.Get("defaultValue")
		if fallback != nil {
			declared.fallback, declared.line = armValue(fallback), fallback.Line
		}
		if !strings.EqualFold(p.String("type"), "array") {
			declared.allowed = p.Get("allowedValues").Items()
		}
		t.parameters = append(t.parameters, declared)
	}
	for _, variable := range armMembers(document.Get("variables")) {
		t.symbols[variablePrefix+strings.ToLower(variable.operands[0].text)] = variable.operands[1]
	}
	t.addResources(document.Get("resources"), declaration{condition: literal("true")})
	return t
}

func (t *Template) addResources(resources *tree.Node, parent declaration) {
	for _, resource := range resources.Items() {
		d := declaration{symbol: fmt.Sprint("resource:", len(t.deployed)), condition: parent.condition}
		condition := resource.Get("condition")
		if condition != nil {
			d.condition = call("and", parent.condition, armValue(condition))
		}
		d.core = armResource(resource, parent)
		d.value = node(opWhen, d.condition, d.core)
		loop := resource.Get("copy")
		if loop != nil {
			d.value = armLoop(loop, d.value)
			d.value.names = append(d.value.names, indexPrefix) // copyIndex() needs no name here
		}
		t.deploy(d.symbol, d.value)
		inner := resource.Get("properties", "template")
		if inner != nil && d.core.op != opModule {
			t.addResources(inner.Get("resources"), declaration{condition: d.condition})
		}
		t.addResources(resource.Get("resources"), d)
	}
}

func armResource(resource *tree.Node, parent declaration) *expr {
	own := resource.Under("")
	own.Remove("type", "apiVersion", "condition", "copy", "dependsOn", "resources", "comments", "metadata")
	core := &expr{op: opResource, text: resource.String("type")}
	if strings.EqualFold(core.text, "Microsoft.Resources/deployments") {
		return armDeployment(resource)
	}
	if resource.String("existing") == "true" {
		core.op = opExisting
	}
	body := armValue(own)
	if parent.core != nil && !strings.Contains(core.text, "/") {
		core.text = childType(parent.core.text, core.text)
		body.operands = append(body.operands, member(literal("parent"), &expr{op: opName, text: parent.symbol}, 0))
	}
	core.operands = []*expr{body}
	return core
}

// armDeployment reads a nested deployment. It is a module if its template has parameters and variables of its own.
func armDeployment(resource *tree.Node) *expr {
	properties := resource.Get("properties")
	arguments := node(opObject)
	for _, p := range properties.Get("parameters").Items() {
		value := literal(target.Unknown)
		if p.Get("value") != nil {
			value = armValue(p.Get("value"))
		}
		arguments.operands = append(arguments.operands, member(literal(p.Key), value, p.Line))
	}
	core := node(opResource, node(opObject, member(literal("params"), arguments, resource.Line)))
	if strings.EqualFold(properties.String("expressionEvaluationOptions", "scope"), "inner") {
		core.op, core.inner = opModule, FromARM(properties.Get("template"))
	}
	return core
}

func armValue(value *tree.Node) *expr {
	switch {
	case value == nil:
		return literal(target.Unknown)
	case value.Kind == tree.Map:
		return node(opObject, armMembers(value)...)
	case value.Kind == tree.Scalar:
		return armText(value.Text)
	}
	list := node(opList)
	for _, item := range value.Children {
		list.operands = append(list.operands, armValue(item))
	}
	return list
}

// armMembers reads an object, in which "copy" lists the members that loops make.
func armMembers(object *tree.Node) []*expr {
	var members []*expr
	for _, child := range object.Items() {
		if child.Key != "copy" || child.Kind != tree.List {
			members = append(members, member(armText(child.Key), armValue(child), child.Line))
			continue
		}
		for _, loop := range child.Children {
			items := armLoop(loop, armValue(loop.Get("input")))
			members = append(members, member(literal(loop.String("name")), items, loop.Line))
		}
	}
	return members
}

// armLoop goes over the numbers below a count, so that its item is its index too.
func armLoop(loop *tree.Node, body *expr) *expr {
	numbers := call("range", literal("0"), armValue(loop.Get("count")))
	index := indexPrefix + strings.ToLower(loop.String("name"))
	return &expr{op: opLoop, names: []string{index}, operands: []*expr{numbers, body}}
}

// armText reads a text, which is an expression if it stands in brackets.
func armText(text string) *expr {
	switch {
	case !strings.HasPrefix(text, "[") || !strings.HasSuffix(text, "]"):
		return literal(text)
	case strings.HasPrefix(text, "[["):
		return literal(text[1:])
	}
	p := &parser{source: source{text: text[1 : len(text)-1]}, isARM: true}
	value := p.expression()
	if p.err != nil || !p.isAtEnd() {
		return literal(target.Unknown)
	}
	return value
}
