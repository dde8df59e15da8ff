package terraform

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
)

const unitFile = "terragrunt.hcl"

// readUnit reads a file, what it includes, and the module that it runs.
func (j *job) readUnit(unit *scope) {
	all := layers(unit)
	source, isOff := "", unit.isExcluded()
	for _, layer := range all {
		layer.isOff = isOff
		if source == "" {
			source = layer.readSource()
		}
	}
	dir := cmp.Or(j.ownFolder(source), unit.inRepo(source))
	isRun := reader.Base(j.Path) == unitFile
	isLocal := isRun && nearestModule(j.Repo, dir) == dir

	inputs, isSet := map[string]func() cty.Value{}, map[address]bool{}
	for _, layer := range all {
		if isLocal {
			layer.readInputs(inputs, "")
		} else {
			layer.readInputs(inputs, source)
		}
	}
	for _, layer := range all {
		layer.readConfig(inputs, isSet)
	}
	if isLocal {
		called := unit.enter(dir)
		called.arguments, called.workDir = inputs, dir
		called.readAsCalled()
	}
	unit.noteEnd()
}

func (s *scope) isExcluded() bool {
	isTrue := func(a *attribute) bool { return s.settled(a).RawEquals(cty.True) }
	exclude := s.config.block("exclude")
	excludesAll := exclude.attribute("actions") != nil && strings.Contains(exclude.attribute("actions").source, `"all`)
	return isTrue(s.config.attribute("skip")) || excludesAll && isTrue(exclude.attribute("if"))
}

// readSource reads and returns the source of the module that a file runs.
func (s *scope) readSource() string {
	a := s.config.block("terraform").attribute("source")
	if a == nil {
		return ""
	}
	source := s.renderAttribute(a, nil).String()
	s.in(a.file).Walk(tree.Leaf("source", source, a.line))
	source, _, _ = strings.Cut(source, "?")
	return strings.TrimPrefix(source, "tfr:///")
}

// readInputs reads the inputs that are not set yet, and adds them. Those of a remote module are read by its rules.
func (s *scope) readInputs(inputs map[string]func() cty.Value, remoteSource string) {
	a := s.config.attribute("inputs")
	if a == nil {
		return
	}
	v := s.renderAttribute(a, nil)
	if v.Node != nil {
		v.Children = slices.DeleteFunc(v.Children, func(input *tree.Node) bool { return inputs[input.Key] != nil })
		if remoteSource == "" {
			s.walkDefinition(s.in(a.file), v)
		} else {
			s.readView(s.in(a.file), &block{kind: "module", line: a.line}, "module."+strings.ToLower(remoteSource), v)
		}
	}
	a.file.Input()
	e := s.evaluation(a, nil)
	parts := []hclsyntax.Expression{e.syntax}
	if call, ok := bare(e.syntax).(*hclsyntax.FunctionCallExpr); ok && call.Name == "merge" && !call.ExpandFinal {
		parts = call.Args
	}
	for _, part := range slices.Backward(parts) {
		addInputs(inputs, e.evaluate(part))
	}
}

// addInputs adds those that are not set yet. Inputs that are not known may set any variable.
func addInputs(inputs map[string]func() cty.Value, given cty.Value) {
	given, marks := given.Unmark()
	if !isCollection(given) || !hasKeys(given) {
		inputs[anyArgument] = func() cty.Value { return cty.DynamicVal }
	}
	if inputs[anyArgument] != nil {
		return
	}
	for name, value := range given.AsValueMap() {
		if inputs[name] == nil {
			inputs[name] = func() cty.Value { return value.WithMarks(marks) }
		}
	}
}

// readConfig reads all but the source and the inputs, and passes over what an earlier layer has set.
func (s *scope) readConfig(inputs map[string]func() cty.Value, isSet map[address]bool) {
	r := s.in(s.config.file)
	isFirst := func(at address) bool {
		was := isSet[at]
		isSet[at] = true
		return !was
	}
	for _, a := range s.config.attributes {
		switch {
		case a.name == "inputs" || !isFirst(address{kind: a.name}):
		case a.name == "remote_state":
			s.readStateSettings(s.renderAttribute(a, nil))
		case a.name == "iam_role":
			v := s.renderAttribute(a, nil)
			withParty(r, v.parties[v.Node]).Take(v.Node, reader.AWSAccount, finding.Declares)
		default:
			s.readDefinition(a, a.name, nil)
		}
	}
	for _, b := range s.config.blocks {
		switch b.kind {
		case "include", "terraform", "dependency", "dependencies": // they hold only paths and made-up outputs
		case "remote_state":
			if isFirst(addressOf(b)) {
				s.readStateSettings(s.render(b, nil, table.Set("backend config")))
			}
		case "generate":
			if isFirst(addressOf(b)) {
				s.readGenerated(b, inputs)
			}
		default:
			s.readTopBlock(b)
		}
	}
}

func (s *scope) readStateSettings(v view) {
	s.readBackend(s.in(s.config.file), v.String("backend"), v.below("config"))
}

// readGenerated reads the Terraform that a generate block writes.
func (s *scope) readGenerated(b *block, inputs map[string]func() cty.Value) {
	contents := b.attribute("contents")
	isDisabled := s.settled(b.attribute("disable")).RawEquals(cty.True)
	if contents == nil || isDisabled || !isModuleFile(s.text(b.attribute("path"))) {
		return
	}
	v := s.renderAttribute(contents, nil)
	if v.Node == nil {
		return
	}
	s.budget -= parseWeight * len(v.Text)
	file := withParty(*b.file, v.parties[v.Node])
	root, err := outlineText(&file, v.Text, v.Line)
	if err != nil { // a part that is not known may stand for anything
		return
	}
	generated := s.newScope(newModule(s.workDir, root.blocks), s)
	generated.arguments, generated.isOff = inputs, s.isOff
	generated.read()
}
