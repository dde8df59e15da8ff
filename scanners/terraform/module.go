package terraform

import (
	"iter"
	"path"
	"slices"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/reader"
)

// module is the blocks of one folder, with the override files merged in.
type module struct {
	dir       string
	blocks    []*block
	locals    map[string]*attribute
	variables map[string]*block
	outputs   map[string]*block
	calls     map[string]*block
	providers map[string]*block // by providerName
	resources map[address]*block
}

// address is what tells a block from the others in its module.
type address struct{ kind, first, second string }

func addressOf(b *block) address {
	if b.kind == "provider" {
		return address{kind: b.kind, first: providerName(b)}
	}
	return address{b.kind, b.label(0), b.label(1)}
}

// isModuleFile leaves out hidden files, as Terraform does.
func isModuleFile(file string) bool {
	return hasEnding(file, ".tf", ".tofu", ".tf.json", ".tofu.json") && !strings.HasPrefix(path.Base(file), ".")
}

func hasEnding(file string, endings ...string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool {
		return len(file) >= len(ending) && strings.EqualFold(file[len(file)-len(ending):], ending)
	})
}

func isOverrideFile(file string) bool {
	return table.MatchAny("override.t* *_override.t*", reader.Base(file))
}

// hasTofuTwin reports whether OpenTofu reads another file in place of this one.
func hasTofuTwin(repo *reader.Repo, file string) bool {
	if stem, ok := strings.CutSuffix(file, ".tf.json"); ok {
		return repo.Has(stem + ".tofu.json")
	}
	stem, ok := strings.CutSuffix(file, ".tf")
	return ok && repo.Has(stem+".tofu")
}

// nearestModule returns the folder itself or the nearest above it that has a module, or else "".
func nearestModule(repo *reader.Repo, dir string) string {
	for !slices.ContainsFunc(repo.In(dir), isModuleFile) {
		if dir == path.Dir(dir) {
			return ""
		}
		dir = path.Dir(dir)
	}
	return dir
}

func (j *job) moduleIn(dir string) *module {
	if m, done := j.modules[dir]; done {
		return m
	}
	var blocks, overrides []*block
	for _, file := range j.Repo.In(dir) {
		switch {
		case !isModuleFile(file) || hasTofuTwin(j.Repo, file):
		case isOverrideFile(file):
			overrides = append(overrides, j.file(file).blocks...)
		default:
			blocks = append(blocks, j.file(file).blocks...)
		}
	}
	j.modules[dir] = newModule(dir, j.overridden(blocks, overrides))
	return j.modules[dir]
}

func newModule(dir string, blocks []*block) *module {
	m := &module{
		dir: dir, blocks: blocks, locals: map[string]*attribute{}, resources: map[address]*block{},
		variables: map[string]*block{}, outputs: map[string]*block{}, calls: map[string]*block{}, providers: map[string]*block{},
	}
	for _, b := range blocks {
		switch b.kind {
		case "locals":
			for _, local := range b.attributes {
				m.locals[local.name] = local
			}
		case "variable":
			m.variables[b.label(0)] = b
		case "output":
			m.outputs[b.label(0)] = b
		case "module":
			m.calls[b.label(0)] = b
		case "provider":
			m.providers[providerName(b)] = b
		case "resource", "data":
			m.resources[addressOf(b)] = b
		}
	}
	for _, b := range blocks {
		from := b.attribute("from")
		if b.kind == "removed" && from != nil {
			m.remove(from.source)
		}
	}
	return m
}

// attributes yields those of the module's blocks and of all the blocks in them.
func (m *module) attributes() iter.Seq[*attribute] {
	return func(yield func(*attribute) bool) {
		for queue := slices.Clone(m.blocks); len(queue) > 0; queue = queue[1:] {
			for _, a := range queue[0].attributes {
				if !yield(a) {
					return
				}
			}
			queue = append(queue, queue[0].blocks...)
		}
	}
}

func (m *module) remove(reference string) {
	first, second, _ := strings.Cut(reference, ".")
	b := m.resources[address{"resource", first, second}]
	if first == "module" {
		b = m.calls[second]
	}
	if b != nil {
		b.isRemoved = true
	}
}

// overridden merges the blocks of override files into those of the same address. Locals only need to come last.
func (j *job) overridden(blocks, overrides []*block) []*block {
	if len(overrides) == 0 {
		return blocks
	}
	originals := map[address][]*block{}
	for _, b := range blocks {
		originals[addressOf(b)] = append(originals[addressOf(b)], b)
	}
	for _, override := range overrides {
		at := addressOf(override)
		if override.kind == "locals" || len(originals[at]) == 0 {
			blocks = append(blocks, override)
			originals[at] = append(originals[at], override)
			continue
		}
		// A module can have several terraform blocks, and any of them may hold the backend.
		for _, original := range originals[at] {
			j.budget -= (1 + original.parts()) * (elementWeight + override.parts())
			if j.budget <= 0 {
				return nil
			}
			original.dropWhatIsIn(override)
		}
		first := originals[at][0]
		first.attributes = append(first.attributes, override.attributes...)
		first.blocks = append(first.blocks, override.blocks...)
	}
	return blocks
}

func (b *block) dropWhatIsIn(override *block) {
	b.attributes = slices.DeleteFunc(b.attributes, func(a *attribute) bool { return override.attribute(a.name) != nil })
	b.blocks = slices.DeleteFunc(b.blocks, func(inner *block) bool {
		return slices.ContainsFunc(override.blocks, func(other *block) bool { return slot(other) == slot(inner) })
	})
}

// slot returns what a nested block replaces in an override.
func slot(b *block) string {
	switch b.kind {
	case "dynamic":
		return b.label(0)
	case "cloud":
		return "backend"
	}
	return b.kind
}
