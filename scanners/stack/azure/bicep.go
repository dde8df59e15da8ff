package azure

import (
	"strings"

	"trustmap/scanners/stack"
	"trustmap/scanners/tree"
)

// ParseBicep parses a template or a file of parameters.
func ParseBicep(text string) (*Template, error) {
	p := &parser{source: source{text: text}, template: &Template{symbols: map[string]*expr{}}}
	for !p.isAtEnd() {
		p.statement()
	}
	if p.err != nil {
		return nil, p.err
	}
	return p.template, nil
}

func (p *parser) statement() {
	allowed := p.decorators()
	switch p.word() {
	case "param":
		p.parameter(allowed)
	case "var":
		name := p.word()
		p.template.symbols[name] = p.assigned()
	case "output":
		p.skipSpace()
		line := p.line()
		p.template.outputs = append(p.template.outputs, member(literal(p.word()), p.assigned(), line))
	case "func":
		p.function()
	case "resource":
		p.add(p.declaration(opResource), declaration{})
	case "module":
		p.add(p.declaration(opModule), declaration{})
	case "using":
		if p.sees("'") {
			p.template.Using = p.quoted().text
		}
		p.skipUntil("\n")
	default: // types, imports and metadata
		p.skipUntil("\n")
	}
}

// decorators returns the values in @allowed.
func (p *parser) decorators() (allowed []*tree.Node) {
	for p.take("@") {
		decorator := p.unary()
		if decorator.text != "allowed" || len(decorator.operands) != 1 {
			continue
		}
		for _, value := range decorator.operands[0].operands {
			if value.op == opLiteral {
				allowed = append(allowed, stack.Text(value.text))
			}
		}
	}
	return allowed
}

// skipUntil passes over a type or a statement, up to one of the marks outside of brackets and quotes.
func (p *parser) skipUntil(marks string) string {
	start, depth := p.at, 0
	for p.skipBlanks(); p.rest() != ""; p.skipBlanks() {
		c := p.text[p.at]
		switch {
		case depth <= 0 && strings.IndexByte(marks, c) >= 0:
			return p.text[start:p.at]
		case c == '\'':
			p.quoted()
			continue
		case strings.IndexByte("([{", c) >= 0:
			depth++
		case strings.IndexByte(")]}", c) >= 0:
			depth--
		}
		p.at++
	}
	return p.text[start:]
}

// assigned reads the value after a type and an equals sign.
func (p *parser) assigned() *expr {
	p.skipUntil("=\n")
	p.expect("=")
	return p.expression()
}

func (p *parser) parameter(allowed []*tree.Node) {
	name := p.word()
	declared := parameter{name: name, symbol: name, line: p.line(), allowed: allowed}
	kind, _, _ := strings.Cut(p.skipUntil("=\n"), "//")
	kind = strings.TrimSpace(kind)
	switch {
	case p.takeOnLine("="):
		declared.fallback = p.expression()
	case strings.HasSuffix(kind, "?"):
		declared.fallback = call("null")
	}
	if strings.HasPrefix(kind, "'") { // 'dev' | 'prod'
		for value := range strings.SplitSeq(kind, "|") {
			declared.allowed = append(declared.allowed, stack.Text(strings.Trim(value, "' ")))
		}
	}
	if kind == "array" {
		declared.allowed = nil // they are those of its items
	}
	p.template.parameters = append(p.template.parameters, declared)
}

func (p *parser) function() {
	name, lambda := p.word(), node(opLambda)
	p.expect("(")
	p.until(")", func() {
		lambda.names = append(lambda.names, p.word())
		p.skipUntil(",)\n")
		if p.isAtEnd() {
			p.fail()
		}
	})
	p.skipUntil("=")
	p.expect("=>")
	lambda.operands = []*expr{p.expression()}
	p.template.symbols[name] = lambda
}

// declaration is a resource or a module.
type declaration struct {
	symbol    string
	value     *expr // with its loop and its condition
	core      *expr // an opResource, opExisting or opModule
	condition *expr
	nested    []declaration
}

// declaration reads what follows the keyword.
func (p *parser) declaration(op operation) declaration {
	defer p.leave()
	p.enter()
	outer := p.nested
	p.nested = nil
	d := declaration{symbol: p.word(), core: node(op, node(opObject)), condition: literal("true")}
	d.core.text = p.quoted().text
	if p.takeWord("existing") {
		d.core.op = opExisting
	}
	p.expect("=")
	body := func() *expr {
		if p.takeWord("if") {
			d.condition = p.primary()
		}
		p.expect("{")
		d.core.operands[0] = p.object()
		return node(opWhen, d.condition, d.core)
	}
	if p.take("[") {
		d.value = p.list(body)
	} else {
		d.value = body()
	}
	d.nested, p.nested = p.nested, outer
	return d
}

// add makes a declaration a symbol of the template. One that is nested becomes a resource with a parent.
func (p *parser) add(d, parent declaration) {
	if d.core.op == opModule {
		p.template.Modules = append(p.template.Modules, d.core.text)
	} else {
		d.core.text, _, _ = strings.Cut(d.core.text, "@")
	}
	if parent.core != nil {
		d.symbol = parent.symbol + "::" + d.symbol
		d.core.text = childType(parent.core.text, d.core.text)
		d.value = node(opWhen, parent.condition, d.value)
		d.condition = call("and", parent.condition, d.condition)
		body := d.core.operands[0]
		body.operands = append(body.operands, member(literal("parent"), &expr{op: opName, text: parent.symbol}, 0))
	}
	p.template.deploy(d.symbol, d.value)
	for _, child := range d.nested {
		p.add(child, d)
	}
}

// childType completes the type of a resource that is declared inside its parent.
func childType(parent, child string) string {
	if strings.Contains(child, "/") {
		return child
	}
	return parent + "/" + child
}
