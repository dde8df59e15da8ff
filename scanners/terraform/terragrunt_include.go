package terraform

import (
	"path"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// newConfig returns the scope of a Terragrunt file: for itself, or for another that includes or reads it.
func (j *job) newConfig(name string, caller *scope) *scope {
	file := j.file(name)
	j.budget -= scopeWeight + len(file.file.Text)
	s := j.newScope(newModule(path.Dir(name), file.blocks), caller)
	s.config = file
	if caller == nil {
		s.env = j.Env
	}
	return s
}

// included returns the file that an include block names, or nil. An included file cannot include another.
func (s *scope) included(b *block) *scope {
	if _, done := s.children[b]; !done {
		s.children[b] = nil // what a cycle comes to
		name := s.inRepo(s.text(b.attribute("path")))
		if s.caller == nil && s.Repo.Has(name) {
			s.children[b] = []*scope{s.newConfig(name, s)}
			s.children[b][0].call = b
		}
	}
	if len(s.children[b]) == 0 {
		return nil
	}
	return s.children[b][0]
}

// layers returns a unit and what it includes. What an earlier one sets, a later one cannot.
func layers(unit *scope) []*scope {
	all := []*scope{unit}
	for _, b := range slices.Backward(unit.config.blocks) {
		if b.kind != "include" || unit.text(b.attribute("merge_strategy")) == "no_merge" {
			continue
		}
		included := unit.included(b)
		if included != nil {
			all = append(all, included)
		}
	}
	return all
}

// includeValue returns include.NAME, or what follows include where the block has no name.
func (s *scope) includeValue(name string) cty.Value {
	for _, b := range s.module.blocks {
		if b.kind != "include" || b.label(0) != name && b.label(0) != "" {
			continue
		}
		included := s.included(b)
		switch {
		case included == nil:
		case b.label(0) == name:
			return included.exposed()
		case name == "locals" || name == "inputs":
			return included.exposed().GetAttr(name)
		}
	}
	return cty.DynamicVal
}

// exposed returns a Terragrunt file as another one sees it.
func (s *scope) exposed() cty.Value {
	s.budget -= len(s.config.file.Text)
	locals := map[string]cty.Value{}
	for _, b := range s.config.blocks {
		for _, local := range b.attributes {
			if b.kind == "locals" {
				locals[local.name] = s.settled(local)
			}
		}
	}
	return cty.ObjectVal(map[string]cty.Value{"locals": cty.ObjectVal(locals), "inputs": s.settled(s.config.attribute("inputs"))})
}
