package code

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/target"
	"trustmap/scanners/tree"
)

// isImported reports whether the file is read only for another's sake, and so reports nothing.
func (e *evaluator) isImported() bool { return e.program == nil }

// emit reports variables. A block's own map that went into another value is reported there, with what overrides it.
func (e *evaluator) emit(variables []*variable) {
	if e.isImported() {
		return
	}
	for _, v := range slices.Backward(variables) { // a function may yet use what was declared before it
		if v.how == imported {
			continue
		}
		content := v.get()
		if v.how != declared || !content.isCollection || !content.isPlaced {
			node := e.node(v.name, content, v.line)
			e.report(v.name, node)
		}
	}
}

// report adds a node to the tree, under the environment of the arms that are being read.
func (e *evaluator) report(key string, node *tree.Node) {
	env := environmentOf(e.when)
	if env != "" {
		node.Key = string(env)
		node = &tree.Node{Kind: tree.List, Line: node.Line, Children: []*tree.Node{node}}
	}
	node.Key = key
	e.into.Children = append(e.into.Children, node)
}

// node returns a value as a tree. A function stands for its result.
func (e *evaluator) node(key string, v *value, line int) *tree.Node {
	if !e.enter(stepsPerNode * (1 + len(v.texts))) {
		return tree.Leaf(key, target.Unknown, line)
	}
	defer e.leave()
	if v.function != nil && v.function.evaluator == e && !v.function.isActive {
		result := e.resultOf(v.function)
		v.function.isActive = true
		defer func() { v.function.isActive = false }()
		return e.node(key, result, line)
	}
	options := make([]*tree.Node, 0, 1)
	for _, t := range v.texts {
		options = append(options, tree.Leaf(t.label(), t.text, cmp.Or(t.line, line)))
	}
	if v.isCollection && !v.isData() {
		options = append(options, e.collectionNode(v, line))
	}
	switch {
	case len(options) == 0:
		return tree.Leaf(key, target.Unknown, line)
	case len(options) == 1 && options[0].Key == "":
		options[0].Key = key
		return options[0]
	}
	return &tree.Node{Key: key, Kind: tree.List, Children: slices.Clone(options), Line: line}
}

// maxDomains is how many bare domains make a list data, such as the mail domains that a site refuses.
const maxDomains = 16

func (v *value) isData() bool {
	domains := 0
	for _, f := range v.fields {
		name, _ := f.value.only()
		if f.key == "" && strings.Count(name, ".") == 1 && !strings.ContainsAny(name, "/ ") {
			domains++
		}
	}
	return domains > maxDomains
}

// label names the telling variable and the environment that a text comes from.
func (t text) label() string {
	if len(t.when) == 0 {
		return t.via
	}
	return strings.TrimSpace(t.via + " " + string(environmentOf(t.when)))
}

func (e *evaluator) collectionNode(v *value, line int) *tree.Node {
	node := &tree.Node{Kind: tree.List, Line: line, Children: make([]*tree.Node, 0, len(v.fields))}
	if v.isMap() {
		node.Kind = tree.Map
	}
	for _, f := range v.fields {
		if e.err != nil {
			break
		}
		node.Children = append(node.Children, e.node(f.key, f.value, cmp.Or(f.line, line)))
	}
	return node
}

// resultOf reads a function with unknown arguments, once.
func (e *evaluator) resultOf(function *closure) *value {
	if function.result == nil {
		function.result, _ = e.apply(function, function.given, unknown())
		function.result.isPlaced = true
	}
	return function.result
}

// noteComparison notes the literal in ENV["BUCKET"] == "x", if the setting's name fits a pattern.
func (e *evaluator) noteComparison(setting, compared *expression, pattern string) {
	if setting.form == callForm {
		setting = setting.last()
	}
	if setting.form == memberForm {
		setting = setting.last()
	}
	isSetting := table.IsName(setting.text) && setting.text == strings.ToUpper(setting.text)
	isHere := e.isFirst && !e.isImported()
	if isHere && isSetting && table.Match(pattern, setting.text) && compared.form == stringForm {
		e.program.Compared = append(e.program.Compared, tree.Leaf(setting.text, compared.text, compared.line))
	}
}

// record reports the call of an unknown function, and returns its unknown result.
func (e *evaluator) record(c *invocation) *value {
	if len(c.path) == 0 {
		return unknown()
	}
	result := &value{fields: e.attributes(c)}
	if e.isImported() {
		return result
	}
	node := &tree.Node{Kind: tree.Map, Line: c.line}
	call := &Call{Name: c.name, Node: node, Environment: environmentOf(e.when)}
	for i, argument := range c.arguments {
		e.recordArgument(call, strconv.Itoa(i), argument, c)
	}
	node.Children = append(node.Children, e.collectionNode(c.named, c.line).Children...)
	call.Parts = append(call.Parts, e.callsIn(c.named)...)
	e.program.Calls = append(e.program.Calls, call)
	for _, name := range slices.Backward(c.path[1:]) {
		node.Key = name
		node = &tree.Node{Kind: tree.Map, Line: c.line, Children: []*tree.Node{node}}
	}
	if len(call.Node.Children) > 0 {
		e.report(c.path[0], node)
	}
	result.calls = []*Call{call}
	return result
}

// recordArgument takes a map as the call's options, and a function as its block.
func (e *evaluator) recordArgument(call *Call, key string, argument *value, c *invocation) {
	call.Parts = append(call.Parts, e.callsIn(argument)...)
	if argument.function != nil {
		argument = e.recordBlock(call.Node, argument.function, c)
		if !argument.isCollection {
			return
		}
	}
	argument.isPlaced = true
	node := e.node(key, argument, c.line)
	if node.Kind == tree.Map {
		call.Node.Children = append(call.Node.Children, node.Children...)
		return
	}
	call.Node.Children = append(call.Node.Children, node)
	e.listArguments(node)
}

func (e *evaluator) listArguments(node *tree.Node) {
	switch node.Kind {
	case tree.Scalar:
		e.program.Arguments = append(e.program.Arguments, node)
	case tree.List:
		for _, item := range node.Children {
			e.listArguments(item)
		}
	}
}

func (e *evaluator) recordBlock(into *tree.Node, block *closure, c *invocation) *value {
	outer := e.into
	e.into = into
	defer func() { e.into = outer }()
	result, inner := e.apply(block, nil, unknown())
	if e.Language.hasClosures() && (c.method() == "ext" || c.method() == "environment") { // they set the script's variables
		for _, v := range inner.order {
			c.scope.set(&variable{name: v.name, how: imported, value: v.get()})
		}
	}
	return result
}

func (e *evaluator) callsIn(v *value) []*Call {
	if !e.enter(len(v.calls) + len(v.fields)) {
		return nil
	}
	defer e.leave()
	calls := slices.Clone(v.calls)
	for _, f := range v.fields {
		calls = append(calls, e.callsIn(f.value)...)
	}
	return calls
}
