package terraform

import (
	"github.com/zclconf/go-cty/cty"

	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
)

// anyArgument stands for all the arguments that are not known by name.
const anyArgument = "*"

// scope is a module with the arguments of one call, or of one tfvars file.
type scope struct {
	*job
	module      *module
	arguments   map[string]func() cty.Value
	assignments []*attribute // the arguments that tfvars files give
	workspace   cty.Value
	workDir     string // the folder that Terraform or Terragrunt is run in
	env         finding.Environment
	purpose     finding.Purpose
	isOff       bool   // the module has no instance
	config      *block // the whole file, where that is no part of a module

	caller   *scope
	call     *block   // in the caller's module
	instance instance // of that block

	// What is worked out already.
	values     map[*attribute]cty.Value
	variables  map[string]cty.Value
	selections map[selection]cty.Value
	children   map[*block][]*scope
}

func (j *job) newScope(m *module, caller *scope) *scope {
	s := &scope{
		job: j, module: m, caller: caller, workspace: cty.DynamicVal, workDir: m.dir, purpose: j.Purpose,
		arguments:  map[string]func() cty.Value{},
		values:     map[*attribute]cty.Value{},
		variables:  map[string]cty.Value{},
		selections: map[selection]cty.Value{},
		children:   map[*block][]*scope{},
	}
	if caller != nil {
		s.workspace, s.workDir = caller.workspace, caller.workDir
		s.env, s.purpose = caller.env, caller.purpose
	}
	return s
}

// in returns the reader for a file as a part of this scope.
func (s *scope) in(file *reader.Reader) reader.Reader {
	r := *file
	r.Purpose = max(r.Purpose, s.purpose)
	if s.env != "" {
		r.Env = s.env
	}
	if s.isOff {
		return s.switchedOff(r)
	}
	return r
}

// settled returns the value of an attribute that is the same in every instance, worked out once. One that depends on
// nothing of the scope is worked out once for all scopes.
func (s *scope) settled(a *attribute) cty.Value {
	if a == nil {
		return cty.DynamicVal
	}
	if value, done := s.constants[a]; done {
		return value
	}
	if value, done := s.values[a]; done {
		s.scopeUses++
		return value
	}
	s.values[a] = cty.DynamicVal // what a cycle comes to
	before := s.scopeUses
	value := markParties(a.name, s.value(a, nil))
	s.values[a] = value
	if s.scopeUses == before {
		s.constants[a] = value
	}
	a.file.Input()
	return value
}

func (s *scope) value(a *attribute, each instance) cty.Value {
	if text, ok := a.literal(); ok {
		return cty.StringVal(text)
	}
	if a == nil {
		return cty.DynamicVal
	}
	e := s.evaluation(a, each)
	return e.evaluate(e.syntax)
}

// text returns an attribute's value if that is a known string.
func (s *scope) text(a *attribute) string {
	if text, ok := a.literal(); ok {
		return text
	}
	return textOf(s.value(a, nil))
}

// variable returns var.NAME.
func (s *scope) variable(name string) cty.Value {
	if value, done := s.variables[name]; done {
		return value
	}
	s.variables[name] = cty.DynamicVal // what a cycle comes to
	declaration := s.module.variables[name]
	value := s.converted(s.argumentOrDefault(name), declaration.attribute("type"))
	s.variables[name] = markParties(name, value)
	return s.variables[name]
}

func (s *scope) argumentOrDefault(name string) cty.Value {
	declaration := s.module.variables[name]
	if argument, ok := s.arguments[name]; ok {
		nullable := declaration.attribute("nullable")
		takesNull := nullable == nil || nullable.source != "false"
		value := argument()
		if takesNull || !value.IsNull() {
			return value
		}
	}
	if argument, ok := s.arguments[anyArgument]; ok {
		return argument()
	}
	value := s.settled(declaration.attribute("default"))
	if s.caller == nil {
		return markBlank(value)
	}
	return value
}
