package terraform

import (
	"path"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// maxCalls is how deeply local modules are followed.
const maxCalls = 10

func isLocalSource(source string) bool {
	return strings.HasPrefix(source, "./") || strings.HasPrefix(source, "../") || source == ".."
}

// calls returns a scope for each instance of a local module.
func (s *scope) calls(b *block) []*scope {
	if calls, done := s.children[b]; done {
		return calls
	}
	s.children[b] = nil // what a cycle comes to
	var calls []*scope
	for _, each := range s.instances(b) {
		calls = append(calls, s.newCall(b, each))
	}
	s.children[b] = calls
	return calls
}

func (s *scope) newCall(b *block, each instance) *scope {
	called := s.enter(path.Join(s.module.dir, s.text(b.attribute("source"), nil)))
	from := s.in(b.file).In(b.label(0))
	called.env, called.purpose = from.Env, from.Purpose
	called.call, called.instance = b, each
	for _, a := range b.attributes {
		called.arguments[a.name] = func() cty.Value { return s.value(a, each) }
	}
	return called
}

// enter returns a scope for the module in a folder. It is empty where the module would call itself.
func (s *scope) enter(dir string) *scope {
	s.budget -= scopeWeight
	depth := 0
	for caller := s; caller != nil; caller = caller.caller {
		depth++
		if caller.module == s.modules[dir] || depth > maxCalls || s.budget <= 0 {
			return s.newScope(&module{dir: dir}, s)
		}
	}
	return s.newScope(s.moduleIn(dir), s)
}

// callValue returns module.NAME, with the outputs that an expression picks, or else with all.
func (s *scope) callValue(b *block, picked []string) cty.Value {
	if b == nil || !isLocalSource(s.text(b.attribute("source"), nil)) {
		return cty.DynamicVal
	}
	var instances []instance
	var values []cty.Value
	for _, called := range s.calls(b) {
		instances = append(instances, called.instance)
		values = append(values, called.outputs(picked))
	}
	return collect(b, instances, values)
}

func (s *scope) outputs(picked []string) cty.Value {
	if len(s.module.outputs) == 0 {
		return cty.DynamicVal
	}
	picksSome := slices.ContainsFunc(picked, func(name string) bool { return s.module.outputs[name] != nil })
	values := map[string]cty.Value{}
	for _, b := range s.module.blocks {
		if b.kind != "output" {
			continue
		}
		name := b.label(0)
		values[name] = cty.DynamicVal
		if !picksSome || slices.Contains(picked, name) {
			values[name] = markParties(name, s.settled(b.attribute("value")))
		}
	}
	return cty.ObjectVal(values)
}
