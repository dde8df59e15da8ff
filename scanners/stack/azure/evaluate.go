package azure

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"trustmap/scanners/stack"
	"trustmap/scanners/tree"
)

// maxModuleDepth ends modules that deploy each other.
const maxModuleDepth = 10

// Evaluator works out templates, with the modules that they deploy.
type Evaluator struct {
	// Module returns the template in a file of the repository, or nil.
	Module func(file string) *Template
	// Data returns the document in a JSON or YAML file of the repository, or nil.
	Data func(file string) *tree.Node
	// Found gets what a template, or one of its modules, comes to.
	Found func(file string, result stack.Result)

	stack.Budget
	depth int
}

// Deploy works out the template of a file with values for its parameters, and returns its outputs.
func (e *Evaluator) Deploy(file string, template *Template, values map[string]*tree.Node) *tree.Node {
	e.depth++
	defer func() { e.depth-- }()
	if e.depth > maxModuleDepth || !e.Spend(len(template.symbols)+len(template.parameters)) {
		return stack.Unknown()
	}
	run := &run{Evaluator: e, file: file, template: template, defaults: map[string]*expr{}, values: map[string]*tree.Node{}}
	for _, p := range template.parameters {
		value := values[strings.ToLower(p.name)]
		if value != nil {
			run.values[p.symbol] = value
		}
		run.defaults[p.symbol] = p.fallback
	}
	for _, symbol := range template.deployed {
		run.symbol(symbol)
	}
	for _, p := range template.parameters {
		value := run.symbol(p.symbol)
		if value != nil {
			run.result.Parameters = append(run.result.Parameters, e.Copy(stack.Placed(value, p.name, p.line), 0))
		}
	}
	outputs := run.object(template.outputs, nil)
	e.Found(file, run.result)
	return e.Import(outputs)
}

// run is one deployment of one template.
type run struct {
	*Evaluator
	file     string
	template *Template
	defaults map[string]*expr
	values   map[string]*tree.Node // of the symbols so far; each is worked out once, so a resource is recorded once
	result   stack.Result
}

// binding is a name that a loop or a lambda gives, on top of those further out.
type binding struct {
	name  string
	value *tree.Node
	outer *binding
}

func (b *binding) with(names []string, values ...*tree.Node) *binding {
	for i, name := range names {
		value := stack.Unknown()
		if i < len(values) {
			value = values[i]
		}
		b = &binding{name, value, b}
	}
	return b
}

func (r *run) lookUp(name string, bound *binding) *tree.Node {
	for ; bound != nil && r.Spend(1); bound = bound.outer {
		if bound.name == name {
			return bound.value
		}
	}
	return r.symbol(name)
}

func (r *run) symbol(name string) *tree.Node {
	if value, ok := r.values[name]; ok {
		return value
	}
	r.values[name] = stack.Unknown() // for one that refers to itself, or has no value here
	definition := cmp.Or(r.defaults[name], r.template.symbols[name])
	if definition != nil {
		r.values[name] = r.eval(definition, nil)
	}
	return r.values[name]
}

func (r *run) eval(e *expr, bound *binding) *tree.Node {
	defer r.Leave()
	if !r.Step() {
		return stack.Unknown()
	}
	switch e.op {
	case opLiteral:
		return stack.Text(e.text)
	case opName:
		return r.lookUp(e.text, bound)
	case opCall:
		return r.call(e, bound)
	case opIndex:
		return r.index(r.eval(e.operands[0], bound), r.eval(e.operands[1], bound), e.text == "?")
	case opList:
		return r.list(e.operands, bound)
	case opObject:
		return r.object(e.operands, bound)
	case opLoop:
		return r.loop(r.eval(e.operands[0], bound), e.names, e.operands[1], bound)
	case opWhen:
		if stack.IsFalse(r.eval(e.operands[0], bound)) {
			return nil
		}
		return r.eval(e.operands[1], bound)
	case opResource, opExisting:
		return r.record(e, r.eval(e.operands[0], bound))
	case opModule:
		return r.module(e, r.eval(e.operands[0], bound))
	}
	return stack.Unknown()
}

func (r *run) index(value, key *tree.Node, mayLack bool) *tree.Node {
	if value == nil && mayLack {
		return nil
	}
	if !stack.IsExact(key) || !r.Spend(len(value.Items())/8) {
		return stack.Unknown()
	}
	if i, ok := stack.Int(key); ok && stack.IsList(value) {
		return stack.Item(value, i)
	}
	found := value.Get(key.Text)
	isAbsent := found == nil && stack.IsMap(value) && !stack.IsOpen(value)
	if isAbsent && mayLack {
		return nil
	}
	return cmp.Or(found, stack.Unknown())
}

func (r *run) list(items []*expr, bound *binding) *tree.Node {
	list := stack.List(nil)
	for _, item := range items {
		if item.op == opSpread {
			list.Children = r.appendItems(list.Children, r.eval(item.operands[0], bound))
		} else {
			list.Children = append(list.Children, asItem(r.eval(item, bound)))
		}
	}
	return list
}

// asItem drops the key that a value had elsewhere. A null keeps its place, so that those after it keep theirs.
func asItem(value *tree.Node) *tree.Node { return cmp.Or(value, stack.Unknown()).Under("") }

func (r *run) appendItems(items []*tree.Node, list *tree.Node) []*tree.Node {
	if !stack.IsList(list) || !r.Spend(len(list.Children)) {
		return append(items, stack.Unknown().Under(stack.Several))
	}
	return append(items, list.Children...)
}

func (r *run) object(members []*expr, bound *binding) *tree.Node {
	object := stack.Map()
	for _, m := range members {
		if m.op == opSpread {
			object = r.merge(object, r.eval(m.operands[0], bound), false)
			continue
		}
		key := stack.TextOf(r.eval(m.operands[0], bound))
		value := r.eval(m.operands[1], bound)
		if value != nil {
			object.Children = append(object.Children, stack.Placed(value, key, m.line))
		}
	}
	return r.merge(stack.Map(), object, false)
}

// merge lays one object over another. An unknown one may override anything.
func (r *run) merge(under, over *tree.Node, isDeep bool) *tree.Node {
	defer r.Leave()
	if over == nil {
		return under
	}
	if !r.Step() || !stack.IsMap(over) || !r.Spend(len(under.Children)+len(over.Children)) {
		return stack.Map(stack.Unknown().Under(stack.Several))
	}
	members := slices.Clone(under.Children)
	places := map[string]int{}
	for i, m := range members {
		places[m.Key] = i
	}
	for _, m := range over.Children {
		i, overrides := places[m.Key]
		switch {
		case !overrides:
			places[m.Key] = len(members)
			members = append(members, m)
		case isDeep && stack.IsMap(members[i]) && stack.IsMap(m):
			members[i] = stack.Placed(r.merge(members[i], m, true), m.Key, m.Line)
		default:
			members[i] = m
		}
	}
	return stack.Map(members...)
}

// loop goes once over what is unknown, since the body may name things that do not depend on it.
func (r *run) loop(collection *tree.Node, names []string, body *expr, bound *binding) *tree.Node {
	result := stack.List(nil)
	isCounted := true
	for i, item := range r.appendItems(nil, collection) {
		isCounted = isCounted && item.Key != stack.Several
		index := stack.Unknown()
		if isCounted {
			index = stack.Number(i)
		}
		value := asItem(r.eval(body, bound.with(names, item, index)))
		if item.Key == stack.Several {
			value.Key = stack.Several
		}
		result.Children = append(result.Children, value)
	}
	return result
}

func (r *run) record(e *expr, body *tree.Node) *tree.Node {
	resource := stack.Resource{Type: strings.ToLower(e.text), Body: r.Copy(body, 0), Existing: e.op == opExisting}
	r.result.Resources = append(r.result.Resources, resource)
	return body
}

// module deploys a module of the repository, and gives its outputs. Any other is a resource, with its address as its type.
func (r *run) module(e *expr, body *tree.Node) *tree.Node {
	file, template := r.file, e.inner
	if template == nil {
		file = path.Join(path.Dir(r.file), e.text)
		template = r.Module(file)
	}
	r.record(e, body)
	arguments := body.Get("params")
	if template == nil {
		return body
	}
	values := map[string]*tree.Node{}
	if arguments != nil && (!stack.IsMap(arguments) || stack.IsOpen(arguments)) {
		for _, p := range template.parameters { // none of the defaults is sure to count
			values[strings.ToLower(p.name)] = stack.Unknown()
		}
	}
	for _, argument := range r.Import(arguments).Items() {
		values[strings.ToLower(argument.Key)] = argument
	}
	return stack.Map(r.Deploy(file, template, values).Under("outputs"))
}
