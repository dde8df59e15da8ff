package terraform

import (
	"path"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
)

// ReadBake reads a Docker Bake file, with the override file beside it.
func ReadBake(r reader.Reader) {
	base := strings.Replace(r.Path, ".override.", ".", 1)
	if base != r.Path && r.Repo.Has(base) {
		return
	}
	j := newJob(r)
	file := j.file(r.Path)
	blocks := file.blocks
	override := strings.TrimSuffix(r.Path, ".hcl") + ".override.hcl"
	if r.Repo.Has(override) {
		blocks = j.overridden(blocks, j.file(override).blocks)
	}
	s := j.newScope(newModule(path.Dir(r.Path), blocks), nil)
	for _, a := range file.attributes {
		s.arguments[a.name] = func() cty.Value { return s.settled(a) }
	}
	targets := map[string]*block{}
	for _, b := range blocks {
		if b.kind == "target" {
			targets[b.label(0)] = b
		}
	}
	for _, b := range blocks {
		if b.kind == "target" && s.budget > 0 {
			s.readBakeTarget(s.inherited(b, targets))
		}
	}
	s.noteEnd()
}

// inherited returns a target with the attributes that it takes from others, of which the last named wins.
func (s *scope) inherited(b *block, targets map[string]*block) *block {
	merged := &block{kind: b.kind, line: b.line, file: b.file}
	isTaken, isSet := map[*block]bool{}, map[string]bool{}
	for stack := []*block{b}; len(stack) > 0 && s.budget > 0; {
		next := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if next == nil || isTaken[next] {
			continue
		}
		isTaken[next] = true
		s.budget -= stepWeight * (1 + len(next.attributes))
		for _, a := range next.attributes {
			if !isSet[a.name] {
				merged.attributes = append(merged.attributes, a)
			}
			isSet[a.name] = true
		}
		parents := next.attribute("inherits")
		if parents != nil {
			for name := range s.renderAttribute(parents, nil).Scalars() {
				stack = append(stack, targets[name.Text])
			}
		}
	}
	return merged
}

func (s *scope) readBakeTarget(b *block) {
	for _, each := range s.matrix(b) {
		v := s.render(b, each, table.Set("tags output cache-to"))
		// Without an output, only the command line says whether the image is pushed.
		shape, role := reader.BuiltImage, finding.Uses
		if isPushed(v.Get("output")) {
			shape, role = reader.Image, finding.Publishes
		}
		for tag := range v.All("tags") {
			withParty(s.in(b.file), v.parties[tag]).Take(tag, shape, role)
		}
		v.Remove("tags", "annotations", "matrix", "context", "dockerfile")
		v.walk(s.in(b.file))
	}
}

func isPushed(output *tree.Node) bool {
	for setting := range output.Scalars() {
		options := strings.Split(setting.Text, ",")
		if setting.Key == "type" || setting.Key == "push" {
			options = []string{setting.Key + "=" + setting.Text}
		}
		if slices.Contains(options, "type=registry") || slices.Contains(options, "push=true") {
			return true
		}
	}
	return false
}

// matrix returns an instance for each combination of a target's matrix.
func (s *scope) matrix(b *block) []instance {
	all := []instance{nil}
	axes, _ := s.settled(b.attribute("matrix")).UnmarkDeep()
	if !isCollection(axes) || !hasKeys(axes) {
		return all
	}
	for name, values := range axes.Elements() {
		var combined []instance
		for _, outer := range all {
			for _, each := range iterated(values, "each", outer) {
				if pair, ok := each["each"]; ok && len(combined) < maxInstances {
					each[name.AsString()] = pair.GetAttr("value")
					combined = append(combined, each)
				}
			}
		}
		all = combined
	}
	return all
}
