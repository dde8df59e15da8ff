package terraform

import (
	"path"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"trustmap/scanners/finding"
	"trustmap/scanners/target"
)

// maxCalls is how deeply local modules are followed.
const maxCalls = 10

// calledFolder returns the folder of the module that a block calls, or "" if that is not in the repository.
func (s *scope) calledFolder(b *block) string {
	source := s.text(b.attribute("source"))
	if strings.HasPrefix(source, "./") || strings.HasPrefix(source, "../") || source == ".." {
		return path.Join(s.module.dir, source)
	}
	return s.ownFolder(source)
}

// ownFolder returns the folder that a source names through the repository's own remote, as pinned versions do, or "".
func (j *job) ownFolder(source string) string {
	remote := j.Repo.Remote
	source, _, _ = strings.Cut(strings.TrimPrefix(source, "git::"), "?")
	if remote.Name() == "" || !strings.Contains(strings.ToLower(source), strings.ToLower(remote.Name())) {
		return ""
	}
	_, afterScheme, hasScheme := strings.Cut(source, "://")
	if !hasScheme {
		afterScheme = source
	}
	_, dir, hasFolder := strings.Cut(afterScheme, "//")
	named := target.FromGit(strings.TrimSuffix(source, "//"+dir))
	if !hasFolder || named.Org != remote.Org || !strings.EqualFold(named.Name(), remote.Name()) {
		return ""
	}
	dir = path.Clean(dir)
	if nearestModule(j.Repo, dir) != dir {
		return ""
	}
	return dir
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
	called := s.enter(s.calledFolder(b))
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
	if s.purpose != finding.Configuration || s.calledFolder(b) == "" {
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
	s.budget -= elementWeight * len(s.module.blocks)
	if s.budget <= 0 {
		return cty.DynamicVal
	}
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
