package code

import (
	"slices"
	"strings"

	"trustmap/scanners/tree"
)

// maxModules bounds the files that one file may draw on.
const maxModules = 40

// run reads the file's statements, and returns its variables.
func (e *evaluator) run() (*scope, error) {
	if len(e.Text) > maxText {
		return nil, errLong
	}
	syntax, err := e.Cache.parse(e.Language, e.Text)
	if err != nil {
		return nil, err
	}
	file := new(scope)
	if e.Prelude != "" {
		e.assign(file, imported, &expression{form: spreadForm}, e.module(e.Prelude))
	}
	result := e.evaluate(syntax, file)
	if e.Option != nil && result.function != nil {
		e.giveModuleArguments(result.function)
	}
	if e.Language == PHP || e.Language == Nix {
		e.assign(file, "", &expression{form: nameForm, text: exportsName, line: 1}, result)
	}
	return file, nil
}

// module returns the variables of another file. A fault in it is reported where it is read for itself.
func (e *evaluator) module(name string) *value {
	if e.Import == nil || len(e.modules) >= maxModules {
		return unknown()
	}
	path, content := e.Import(e.Path, name)
	if path == "" {
		return unknown()
	}
	known := e.modules[path]
	if known != nil {
		return known
	}
	e.modules[path] = unknown() // for files that import each other
	source := e.Source
	source.Path, source.Text = path, content
	source.Prelude, source.Property, source.Option = "", nil, nil
	other := &evaluator{Source: source, work: e.work, into: new(tree.Node)}
	if file, err := other.run(); err == nil {
		e.modules[path] = e.withoutLines(other.asMap(file, e.Language == Python || isIndex(file)))
	}
	return e.modules[path]
}

// isIndex recognises a file that only passes on what it imports.
func isIndex(file *scope) bool {
	for _, v := range file.order {
		if v.how != imported {
			return false
		}
	}
	return true
}

// exportsOf returns what loading a module gives: what it exports as a whole, or else its variables.
func exportsOf(module *value) *value {
	if module.index(exportsName) >= 0 {
		return module.get(exportsName)
	}
	return module
}

// withoutLines returns a value of another file, which takes the line of the key that it is given to.
func (e *evaluator) withoutLines(v *value) *value {
	moved := e.mapTexts(v, func(t text) (text, bool) {
		t.line = 0
		return t, true
	})
	clearLines(moved)
	return moved
}

func clearLines(v *value) {
	for i := range v.fields {
		v.fields[i].line = 0
		clearLines(v.fields[i].value)
	}
}

// moduleConfig is the parameter in which a NixOS module gets what all the modules have set.
const moduleConfig = "config"

// option follows a key in that parameter.
func (e *evaluator) option(owner, key *value, line int) *value {
	name, ok := key.certain()
	if !ok || e.Option == nil || !e.spend(len(owner.option)/bytesPerStep) {
		return unknown()
	}
	path := owner.option + "." + name
	settings := e.Option(strings.TrimPrefix(path, moduleConfig+"."))
	if len(settings) == 0 {
		return &value{option: path}
	}
	return e.oneOf(settings, "machine", line)
}

// giveModuleArguments gives a NixOS module the parameters that others set in _module.args.
func (e *evaluator) giveModuleArguments(module *closure) {
	pattern := module.definition.parts[0]
	if !slices.ContainsFunc(pattern.parts, func(pair *expression) bool { return pair.last().text == "..." }) {
		return // a plain function, whose caller gives the arguments
	}
	given := collection()
	for _, pair := range pattern.parts {
		name := pair.last().text
		given.fields = append(given.fields, field{name, e.oneOf(e.Option("_module.args."+name), "machine", 0), 0})
	}
	module.given = []*value{given}
}
