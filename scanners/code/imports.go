package code

import "strings"

func (p *parser) export() *expression {
	p.next()
	exports := p.node(nameForm, exportsName)
	switch {
	case p.accept("default ="):
		return p.assign("", exports, p.expression())
	case p.peek().is("*") && p.ahead(1).is("from"), p.peek().is("{") && p.ahead(1).is("from"):
		return p.importFrom()
	}
	x := p.statement()
	if x.form == assignForm {
		x.text = ""
	}
	return x
}

func (p *parser) importStatement() (*expression, bool) {
	t := p.peek()
	switch {
	case t.is("from") && p.language == Python:
		return p.pythonImport(), true
	case t.is("import") && p.language == JavaScript && !p.ahead(1).isAny("( ."):
		p.next()
		return p.importFrom(), true
	case t.isAny("import package using use") && p.ahead(1).kind == nameToken && p.language != Ruby:
		return p.skipStatement(), true
	}
	return nil, false
}

// importFrom reads JavaScript's `a, { b as c } from "module"` and `* as d from "module"`.
func (p *parser) importFrom() *expression {
	start := p.at
	for !p.done() && !p.peek().isString() && !p.peek().is(";") {
		p.next()
	}
	names, module := p.tokens[start:p.at], p.node(importForm, p.next().text)
	var list []*expression
	for i := range names {
		t := &names[i]
		switch {
		case t.is("{"):
			list = append(list, p.importedNames(t.parts, module)...)
		case t.is("*") && len(names) == 2:
			list = append(list, p.assign(imported, p.node(spreadForm, ""), module))
		case t.kind != nameToken || t.isAny("as from type"):
		case i > 0 && names[i-1].is("as"):
			list = append(list, p.assign(imported, p.node(nameForm, t.text), module))
		default:
			list = append(list, p.assign(imported, p.node(nameForm, t.text), p.member(module, exportsName)))
		}
	}
	return p.node(blockForm, "", list...)
}

func (p *parser) pythonImport() *expression {
	p.next()
	var name strings.Builder
	for p.onLine() && !p.accept("import") {
		name.WriteString(p.next().text)
	}
	module, start := p.node(importForm, name.String()), p.at
	for p.onLine() {
		p.next()
	}
	names := p.tokens[start:p.at]
	switch {
	case len(names) == 1 && names[0].is("*"):
		return p.assign(imported, p.node(spreadForm, ""), module)
	case len(names) == 1 && names[0].is("("):
		names = names[0].parts
	}
	return p.node(blockForm, "", p.importedNames(names, module)...)
}

// importedNames reads `a, b as c`.
func (p *parser) importedNames(tokens []token, module *expression) []*expression {
	var list []*expression
	for _, words := range splitAtCommas(tokens) {
		list = append(list, p.assign(imported, p.node(nameForm, words[len(words)-1].text), p.member(module, words[0].text)))
	}
	return list
}
