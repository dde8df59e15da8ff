package code

import (
	"slices"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/tree"
)

// selfName is the variable in which a method finds its object.
func (l Language) selfName() string {
	if l == Python {
		return "self"
	}
	return "this"
}

func (e *evaluator) isSelf(x *expression) bool {
	return x.form == nameForm && x.text == e.Language.selfName()
}

// class returns a class as the map of its constants and methods. Its objects start with those constants.
func (e *evaluator) class(body *expression, s *scope) *value {
	inner := s.inner()
	e.evaluate(body, inner)
	members := e.asMap(inner, false)
	isMethod := func(f field) bool { return f.value.function != nil }
	self := &value{fields: slices.DeleteFunc(slices.Clone(members.fields), isMethod)}
	inner.set(&variable{name: e.Language.selfName(), how: imported, value: self})
	return members
}

// callMethod reads this.name(...), if the class around the call has such a method.
func (e *evaluator) callMethod(c *invocation) (*value, bool) {
	function := c.syntax.parts[0]
	if function.form != memberForm || !e.isSelf(function.parts[0]) || e.applying >= maxApplying {
		return nil, false
	}
	method := e.current(c.scope, function.last().text).function
	if method == nil || method.scope.variables[e.Language.selfName()] == nil {
		return nil, false
	}
	self := method.scope.variables[e.Language.selfName()]
	before := self.value
	self.value, method.result = c.receiver, unknown() // so that it is not read once more, without arguments
	defer func() { self.value = before }()
	return e.applyCall(method, c), true
}

// takesOptions recognises new Stack(scope, id, options), as CDK and Pulumi write it, and Component(name, {options}).
func takesOptions(call *expression) bool {
	return len(call.parts) > 3 || call.last().form == collectionForm
}

// construct reads a class's constructor with the call's arguments, which is how a stack learns its stage and domain.
func (e *evaluator) construct(class *value, c *invocation) {
	constructor := class.get("constructor").function
	if e.Language == Python {
		constructor = class.get("__init__").function
	}
	if constructor == nil || e.isImported() || e.applying >= maxApplying {
		return
	}
	e.applying++
	e.applyHere(constructor, c)
	e.applying--
	if constructor.evaluator == e {
		constructor.result = unknown() // so that it is not read once more, without arguments
	}
}

// applyHere is apply, and reports what another file's function does on the line of the call.
func (e *evaluator) applyHere(function *closure, c *invocation) *value {
	home, made := function.evaluator, &tree.Node{}
	before := *home
	home.program, home.when, home.into = e.program, e.when, made
	result, _ := e.apply(function, c.arguments, c.named)
	*home = before
	if home != e {
		moveToLine(made, c.line)
	}
	e.into.Children = append(e.into.Children, made.Children...)
	return result
}

func moveToLine(node *tree.Node, line int) {
	node.Line = line
	for _, child := range node.Children {
		moveToLine(child, line)
	}
}

// isImportedClass saves reading the file of each class that a program makes an object of.
func (e *evaluator) isImportedClass(x *expression, s *scope) bool {
	if x.form != nameForm || !isClassName(x.text) {
		return false
	}
	v := e.find(s, x.text)
	return v != nil && v.later != nil && v.how == imported
}

func isClassName(name string) bool {
	return name != "" && 'A' <= name[0] && name[0] <= 'Z' && name != strings.ToUpper(name)
}

// attributes returns what can be read back from the object that a call makes. In a project of infrastructure, a
// construct or a data class has its options as attributes of the same name.
func (e *evaluator) attributes(c *invocation) (fields []field) {
	isZone := table.MatchAny("*hostedzone.from*", strings.ReplaceAll(c.name, "_", ""))
	if e.Setting == nil || !isZone && !isClassName(c.path[len(c.path)-1]) {
		return nil
	}
	options := c.named
	if c.lastArgument().isCollection {
		options = c.lastArgument()
	}
	for _, f := range options.fields {
		if isZone { // looked up by its domain
			f.key = strings.Replace(f.key, "domain", "zone", 1)
		}
		if len(f.value.fields) == 0 && len(f.value.texts) > 0 {
			fields = append(fields, f)
		}
	}
	return fields
}
