package azure

import (
	"slices"
	"strings"

	"trustmap/scanners/tree"
)

// parser reads Bicep. ARM's expressions are a part of it, except for the way in which a text is quoted.
type parser struct {
	source
	template *Template
	isARM    bool
	nested   []declaration // resources that were found inside the one being read
}

// operators are listed with how tightly they bind. Of two that start alike, the longer is first.
var operators = [...]struct {
	mark, function string
	binding        int
}{
	{"??", "coalesce", 1}, {"||", "or", 2}, {"&&", "and", 3},
	{"==", "equals", 4}, {"!=", "differs", 4}, {"=~", "resembles", 4}, {"!~", "contrasts", 4},
	{"<=", "lessorequals", 5}, {">=", "greaterorequals", 5}, {"<", "less", 5}, {">", "greater", 5},
	{"+", "add", 6}, {"-", "sub", 6}, {"*", "mul", 7}, {"/", "div", 7}, {"%", "mod", 7},
}

func (p *parser) expression() *expr {
	defer p.leave()
	p.enter()
	value := p.binary(1)
	if !p.take("?") {
		return value
	}
	then := p.expression()
	p.expect(":")
	return call("if", value, then, p.expression())
}

func (p *parser) enter() {
	p.depth++
	if p.depth > tree.MaxDepth {
		p.failWith(tree.ErrTooDeep)
	}
}

func (p *parser) leave() { p.depth-- }

func (p *parser) binary(weakest int) *expr {
	value := p.unary()
	for {
		function, binding := p.operator(weakest)
		if function == "" {
			return value
		}
		value = call(function, value, p.binary(binding+1))
	}
}

// operator consumes the next operator, if it binds tightly enough. A minus on a new line starts a list's next item.
func (p *parser) operator(weakest int) (function string, binding int) {
	start := p.at
	p.skipSpace()
	isOnNewLine := strings.Contains(p.text[start:p.at], "\n")
	for i := range operators {
		o := &operators[i]
		startsItem := isOnNewLine && o.mark == "-"
		if o.binding >= weakest && !startsItem && strings.HasPrefix(p.rest(), o.mark) {
			p.at += len(o.mark)
			return o.function, o.binding
		}
	}
	p.at = start
	return "", 0
}

func (p *parser) unary() *expr {
	defer p.leave()
	p.enter()
	switch {
	case p.take("!"):
		return call("not", p.unary())
	case p.take("-"):
		return call("sub", literal("0"), p.unary())
	}
	return p.accesses(p.primary())
}

// accesses reads what follows a value: members, items and calls of methods.
func (p *parser) accesses(value *expr) *expr {
	for {
		switch {
		case p.takeOnLine("["):
			value = p.item(value)
		case p.takeOnLine("::"):
			value = &expr{op: opName, text: value.text + "::" + p.word()}
		case p.sees(".") && !p.sees("..."):
			p.take(".")
			value = p.property(value)
		case strings.HasPrefix(p.rest(), "!="), strings.HasPrefix(p.rest(), "!~"):
			return value
		case p.takeOnLine("!"): // which only says that the value is not null
		default:
			return value
		}
	}
}

func (p *parser) item(value *expr) *expr {
	access := p.access(value)
	if p.take("^") {
		access.operands[1] = call("sub", call("length", value), p.expression())
	} else {
		access.operands[1] = p.expression()
	}
	p.expect("]")
	return access
}

func (p *parser) access(value *expr) *expr {
	access := node(opIndex, value, nil)
	if p.takeOnLine("?") {
		access.text = "?"
	}
	return access
}

func (p *parser) property(value *expr) *expr {
	access := p.access(value)
	name := p.word()
	if !p.takeOnLine("(") {
		access.operands[1] = literal(name)
		return access
	}
	if value.op != opName || value.text != "sys" && value.text != "az" {
		name = "." + name // a resource's or an import's function is not the built-in one of that name
	}
	return call(name, p.arguments()...)
}

func (p *parser) arguments() []*expr {
	var arguments []*expr
	p.until(")", func() { arguments = append(arguments, p.expression()) })
	return arguments
}

func (p *parser) primary() *expr {
	switch {
	case p.sees("'"):
		return p.quoted()
	case p.take("["):
		return p.list(p.expression)
	case p.take("{"):
		return p.object()
	case p.take("("):
		return p.group(p.arguments())
	}
	word := p.word()
	switch {
	case word == "":
		p.fail()
	case p.takeOnLine("("):
		return call(word, p.arguments()...)
	case p.takeOnLine("=>"):
		return &expr{op: opLambda, names: []string{word}, operands: []*expr{p.expression()}}
	case word == "null":
		return call("null")
	case word != "true" && word != "false" && word[0] > '9':
		return &expr{op: opName, text: word}
	}
	return literal(word)
}

// group takes what stood in parentheses: one value, or the names of a lambda.
func (p *parser) group(content []*expr) *expr {
	if p.takeOnLine("=>") {
		return &expr{op: opLambda, names: namesOf(content), operands: []*expr{p.expression()}}
	}
	if len(content) != 1 {
		p.fail()
		return literal("")
	}
	return content[0]
}

func namesOf(names []*expr) []string {
	var texts []string
	for _, name := range names {
		texts = append(texts, name.text)
	}
	return texts
}

// list reads a list or a loop, after its bracket.
func (p *parser) list(body func() *expr) *expr {
	if p.takeWord("for") {
		return p.loop(body)
	}
	list := node(opList)
	p.until("]", func() {
		if p.take("...") {
			list.operands = append(list.operands, node(opSpread, p.expression()))
		} else {
			list.operands = append(list.operands, p.expression())
		}
	})
	return list
}

func (p *parser) loop(body func() *expr) *expr {
	loop := node(opLoop)
	if p.take("(") {
		loop.names = namesOf(p.arguments())
	} else {
		loop.names = []string{p.word()}
	}
	p.expect("in")
	collection := p.expression()
	p.expect(":")
	loop.operands = []*expr{collection, body()}
	p.expect("]")
	return loop
}

func (p *parser) object() *expr {
	object := node(opObject)
	p.until("}", func() {
		p.decorators()
		switch {
		case p.take("..."):
			object.operands = append(object.operands, node(opSpread, p.expression()))
		case p.seesNestedResource():
			p.nested = append(p.nested, p.declaration(opResource))
		default:
			object.operands = append(object.operands, p.member())
		}
	})
	// It would repeat whole resources, and says nothing of this one.
	object.operands = slices.DeleteFunc(object.operands, func(m *expr) bool { return m.operands[0].text == "dependsOn" })
	return object
}

// seesNestedResource consumes the keyword, unless it is a key.
func (p *parser) seesNestedResource() bool {
	start := p.at
	if p.takeWord("resource") && !p.sees(":") {
		return true
	}
	p.at = start
	return false
}

func (p *parser) member() *expr {
	p.skipSpace()
	line := p.line()
	var key *expr
	if p.sees("'") {
		key = p.quoted()
	} else {
		key = literal(p.word())
	}
	p.expect(":")
	return member(key, p.expression(), line)
}
