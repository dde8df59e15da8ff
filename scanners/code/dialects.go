package code

import (
	"strings"

	"trustmap/internal/table"
)

// languageFunction knows the functions with which one language's frameworks set, read and load settings.
func (e *evaluator) languageFunction(c *invocation) (*value, bool) {
	switch e.Language {
	case Ruby, PHP:
		return e.settingFunction(c)
	case Elixir:
		return e.elixirConfig(c)
	case Nix:
		return e.nixFunction(c)
	case JavaScript:
		name, ok := c.argument(0).certain()
		if c.name != "require" || !ok {
			return nil, false
		}
		return exportsOf(e.module(name)), true
	case Groovy, Kotlin:
		return e.gradleFunction(c)
	}
	return nil, false
}

// gradleFunction reads a project's properties, and the settings that Android compiles into an app.
func (e *evaluator) gradleFunction(c *invocation) (*value, bool) {
	if name, ok := c.argument(1).certain(); ok && table.MatchAny("buildconfigfield resvalue", c.method()) {
		unquoted := e.mapTexts(c.argument(2), func(t text) (text, bool) {
			t.text = strings.Trim(t.text, `"`)
			return t, true
		})
		e.report(name, e.node(name, unquoted, c.line))
		return unknown(), true
	}
	name, ok := c.argument(0).certain()
	if !ok || !strings.HasSuffix(c.method(), "property") || len(c.arguments) != 1 {
		return nil, false
	}
	return e.read(c.scope, name, c.line), true
}

// settingFunction reads PHP's define, and the set and fetch of Capistrano and Deployer.
func (e *evaluator) settingFunction(c *invocation) (*value, bool) {
	name, ok := c.argument(0).certain()
	if !ok {
		return nil, false
	}
	switch c.name {
	case "set", "define", "config.define":
		given := c.argument(1)
		if len(c.arguments) == 1 {
			given = c.named
		}
		c.scope.set(&variable{name: name, line: c.line, value: given})
		return unknown(), true
	case "fetch", "get", "constant":
		stored := e.read(c.scope, name, c.line)
		if stored.function != nil {
			stored, _ = e.apply(stored.function, nil, unknown())
		}
		return e.orElse(stored, func() *value { return e.fallback(c.argument(1)) }), true
	}
	return nil, false
}

// elixirConfig reads `config :app, Module, key: value` into config/app/Module/key.
func (e *evaluator) elixirConfig(c *invocation) (*value, bool) {
	if c.name != "config" {
		return nil, false
	}
	settings, keys := c.named, c.syntax.parts[1:1+len(c.arguments)]
	if len(settings.fields) == 0 && len(keys) > 0 {
		settings, keys = c.lastArgument(), keys[:len(keys)-1]
	}
	for i := len(keys) - 1; i >= 0; i-- {
		names := keys[i].path()
		if len(names) > 0 {
			settings = collection(field{names[len(names)-1], settings, c.line})
		}
	}
	c.scope.set(&variable{name: "config", line: c.line, value: e.merged(true, e.current(c.scope, "config"), settings)})
	return unknown(), true
}

func (e *evaluator) nixFunction(c *invocation) (*value, bool) {
	first, last := c.argument(0), c.lastArgument()
	switch c.method() {
	case "mkdefault", "mkforce", "mkoverride", "mkbefore", "mkafter", "mkorder", "tostring":
		return last, true
	case "optionalstring":
		return e.optionalString(c), len(c.arguments) == 2
	case "mkif", "optional", "optionals", "optionalattrs":
		if isTrue, ok := first.truth(); ok && !isTrue {
			last.isPlaced = true
			return unknown(), true
		}
		return e.guarded(last, armOf(c.syntax.parts[1])), len(c.arguments) == 2
	case "mkmerge":
		return e.merged(true, collection(), first.items()...), true
	case "recursiveupdate":
		return e.merged(true, first, last), true
	case "mkoption":
		return e.asDefault(first.get("default")), true
	case "concatstringssep":
		return e.interleave(last, first, c.line), true
	case "import":
		name, _ := first.certain()
		return e.nixImport(name, c), true
	case "map":
		return e.nixMap(last, first.function)
	case "genattrs":
		values, ok := e.nixMap(first, last.function)
		set := collection()
		for i, f := range first.fields[:min(len(first.fields), len(values.fields))] {
			set.fields = append(set.fields, e.fieldsUnder(f.value, values.fields[i].value, f.line)...)
		}
		return set, ok
	}
	return nil, false
}

func (e *evaluator) optionalString(c *invocation) *value {
	text, empty := c.lastArgument(), literal("", c.line)
	isTrue, isKnown := c.argument(0).truth()
	switch {
	case isTrue && isKnown:
		return text
	case isKnown:
		text.isPlaced = true
		return empty
	}
	taken := armOf(c.syntax.parts[min(1, len(c.arguments))])
	return e.either(text, []arm{taken}, empty, []arm{taken.negated()})
}

func (e *evaluator) nixImport(name string, c *invocation) *value {
	result := e.module(name).get(exportsName)
	if result.function != nil && len(c.arguments) > 1 {
		result, _ = e.apply(result.function, c.arguments[1:], unknown())
	}
	return result
}

func (e *evaluator) nixMap(list *value, function *closure) (*value, bool) {
	if function == nil || function.evaluator != e {
		return unknown(), false
	}
	return e.loop(list, function.definition, function.definition.last(), false, function.scope), true
}
