package code

import (
	"strconv"
	"strings"

	"trustmap/internal/table"
)

// builtin returns the result of a function whose meaning is known.
func (e *evaluator) builtin(c *invocation) (*value, bool) {
	families := []func(*invocation) (*value, bool){
		e.projectSetting, e.dataFile, e.languageFunction, e.wrapper, e.stringFunction, e.collectionFunction,
	}
	for _, family := range families {
		if result, ok := family(c); ok {
			return result, true
		}
	}
	return nil, false
}

// wrapper knows the functions that give back what they are given.
func (e *evaluator) wrapper(c *invocation) (*value, bool) {
	subject, others := c.subject()
	switch c.method() {
	case "string", "str", "uri", "some", "freeze", "tostring", "to_s", "dup", "copy", "clone", "deepcopy", "interpolate",
		"$interpolate", "output", "list", "tuple", "frozenset", "uniq", "compact", "sorted", "toarray", "tolist", "touri",
		"httpurl", "anyhttpurl", "anyurl", "asstring", "asurlstring":
		return subject, len(others) == 0 && len(c.named.fields) == 0 && subject.function == nil
	case "url", "parse": // new URL(x) and URI.parse(x), but not Gradle's url(x)
		return subject, len(others) == 0 && (c.path[0] == "URL" || c.path[0] == "URI")
	case "array", "listof", "setof", "mapof", "arrayof", "aslist", "of", "seq", "strings", "dict":
		list := collection()
		for _, argument := range c.arguments {
			list.fields = append(list.fields, field{"", argument, c.line})
		}
		return e.merged(false, list, c.named), true
	case "default": // of a schema, as in z.string().default("x")
		return e.asDefault(c.argument(0)), len(c.arguments) == 1
	case "value", "urlvalue", "listvalue": // of django-configurations
		return e.asDefault(e.either(c.argument(0), nil, c.named.get("default"), nil)), c.path[0] == "values"
	case "field":
		return e.asDefault(e.either(c.argument(0), nil, c.named.get("default"), nil)), e.Language == Python
	}
	isConfig := e.Language == JavaScript && (c.argument(0).isMap() || c.argument(0).function != nil)
	return c.argument(0), isConfig && len(c.path) == 1 && table.MatchAny("define*config $config with*", c.method())
}

func (e *evaluator) collectionFunction(c *invocation) (*value, bool) {
	subject, others := c.subject()
	switch c.method() {
	case "each", "foreach", "map", "flatmap", "flat_map", "each_pair", "collect":
		if len(others) == 0 || others[0].function == nil || others[0].function.evaluator != e {
			return nil, false
		}
		block := others[0].function
		return e.loop(subject, block.definition, block.definition.last(), false, c.scopeOf(block)), true
	case "push", "append", "add", "extend", "concat", "update", "merge!", "unshift":
		return e.extend(c)
	case "merge", "assign", "array_merge", "array_replace_recursive", "deep_merge":
		return e.merged(strings.Contains(c.method(), "_"), subject, append(others, c.named)...), subject.isCollection
	case "get", "fetch", "getordefault", "getorelse":
		return e.lookUp(c)
	case "range":
		return numbers(c.argument(0), c.argument(1), 1), e.Language == Python && len(c.arguments) == 2
	case "join":
		return e.join(c)
	case "keys", "values", "items", "entries":
		return entriesOf(subject, c.method()), subject.isCollection
	}
	return e.builder(c)
}

// scopeOf returns the scope that a block's changes go to.
func (c *invocation) scopeOf(block *closure) *scope {
	if c.syntax.last() == block.definition {
		return c.scope
	}
	return block.scope.inner()
}

// extend changes the list or map that a method is called on. Of unknown ones, only a setting's is taken for a list.
func (e *evaluator) extend(c *invocation) (*value, bool) {
	function := c.syntax.parts[0]
	if function.form != memberForm {
		return nil, false
	}
	target := function.parts[0]
	for target.form == callForm && target.parts[0].form == memberForm && target.parts[0].last().text == "push" {
		target = target.parts[0].parts[0] // a << b << c
	}
	isSetting := target.form == memberForm || target.form == nameForm && target.text == strings.ToUpper(target.text)
	if !c.receiver.isCollection && (!isSetting || c.method() == "add") {
		return nil, false
	}
	added := []*value{c.named}
	for _, argument := range c.arguments {
		if table.MatchAny("push append add unshift", c.method()) {
			argument = collection(field{"", argument, c.line})
		}
		added = append(added, argument)
	}
	longer := e.merged(false, c.receiver, added...)
	if c.method() != "concat" || e.Language == Ruby {
		e.assign(c.scope, "", target, longer)
	}
	return longer, true
}

// lookUp reads map.get(key, default). Where the map is unknown, as a file's or a stack's settings are, the default is left.
func (e *evaluator) lookUp(c *invocation) (*value, bool) {
	switch {
	case len(c.path) < 2 && len(c.receiver.fields) == 0:
		return nil, false
	case len(c.arguments) == 0:
		return c.receiver, true
	}
	key, isName := c.argument(0).only()
	if !c.receiver.isCollection && (!isName || strings.Contains(key, "/") || len(c.arguments) != 2 || c.argument(1).isMap()) {
		return nil, false
	}
	if c.receiver.isCollection || c.path[0] == "ENV" || e.Language == Python || c.method() != "get" {
		found := e.member(c.receiver, c.argument(0), c.syntax.parts[1])
		return e.orElse(found, func() *value { return e.fallback(c.argument(1)) }), true
	}
	return nil, false
}

func (e *evaluator) join(c *invocation) (*value, bool) {
	list, separator := c.receiver, c.argument(0)
	if e.Language == Python {
		list, separator = separator, list
	}
	return e.interleave(list, separator, c.line), list.isCollection && len(separator.texts) > 0
}

func (e *evaluator) interleave(list, separator *value, line int) *value {
	var parts []*value
	for _, item := range list.items() {
		parts = append(parts, separator, item)
	}
	if len(parts) == 0 {
		return unknown()
	}
	return e.joined(line, parts[1:]...)
}

// numbers lists a short range, as the names of numbered servers are made of. Some of its end may be left out.
func numbers(from, to *value, leftOut int) *value {
	fromText, _ := from.only()
	toText, _ := to.only()
	first, firstErr := strconv.ParseInt(fromText, 10, 16)
	last, lastErr := strconv.ParseInt(toText, 10, 16)
	if firstErr != nil || lastErr != nil || last-first > maxTexts {
		return unknown()
	}
	list := collection()
	for i := int(first); i <= int(last)-leftOut; i++ {
		list.fields = append(list.fields, field{value: word(strconv.Itoa(i), 0)})
	}
	return list
}

func entriesOf(v *value, method string) *value {
	list := collection()
	for _, f := range v.fields {
		item := literal(f.key, f.line)
		switch method {
		case "values":
			item = f.value
		case "items", "entries":
			item = collection(field{"", item, f.line}, field{"", f.value, f.line})
		}
		list.fields = append(list.fields, field{"", item, f.line})
	}
	return list
}

// builder reads Java's Bucket.Builder.create(...).bucketName("x").build() as a call with options.
func (e *evaluator) builder(c *invocation) (*value, bool) {
	const class = " class" // no field of a program has this name
	switch {
	case e.Language != Java:
		return nil, false
	case table.MatchAny("*.builder *.builder.create", c.name):
		name, _, _ := strings.Cut(c.name, ".builder")
		return collection(field{class, literal(name, c.line), c.line}), true
	case c.receiver.index(class) != 0:
		return nil, false
	case c.method() != "build":
		option := field{c.path[len(c.path)-1], c.argument(0), c.line}
		return e.merged(false, c.receiver, collection(option)), true
	}
	name, _ := c.receiver.get(class).only()
	c.rename(strings.Split(name, "."))
	c.named = collection(c.receiver.fields[1:]...)
	if table.MatchAny("*args *props *environment", name) {
		return c.named, true
	}
	return e.record(c), true
}
