package code

// statements reads up to one of the given keywords, or to the end.
func (p *parser) statements(closers string) *expression {
	return p.block(p.statementList(closers))
}

func (p *parser) statementList(closers string) []*expression {
	inBrackets, inHeader := p.inBrackets, p.inHeader
	p.inBrackets, p.inHeader = false, false
	var list []*expression
	for !p.done() && !p.peek().isAny(closers) {
		start := p.at
		if !p.accept("; ,") {
			list = append(list, p.statement())
		}
		if p.at == start {
			p.next()
		}
	}
	p.inBrackets, p.inHeader = inBrackets, inHeader
	return list
}

// block makes what follows `if (a) return b` the other branch of that condition, so that a block has one value.
func (p *parser) block(list []*expression) *expression {
	for i := len(list) - 2; i >= 0; i-- {
		if list[i].form == returnForm {
			list = list[:i+1]
		} else if guard := openGuard(list[i]); guard != nil {
			guard.parts[2] = p.node(blockForm, "", list[i+1:]...)
			list = list[:i+1]
		}
	}
	return p.node(blockForm, "", list...)
}

// openGuard returns the last of a chain of conditions that all return, if it has no other branch.
func openGuard(x *expression) *expression {
	for x.form == conditionForm && returns(x.parts[1]) {
		other := x.parts[2]
		if other.form == unknownForm && len(other.parts) == 0 {
			return x
		}
		x = x.parts[2]
	}
	return nil
}

func returns(x *expression) bool {
	for x.form == blockForm && len(x.parts) > 0 {
		x = x.last()
	}
	return x.form == returnForm
}

func (p *parser) statement() *expression {
	if !p.enter() {
		return p.unknown()
	}
	defer p.leave()
	x := p.plainStatement()
	for p.language == Ruby && p.onLine() && p.peek().isAny("if unless while until rescue") {
		keyword := p.next()
		x = p.node(conditionForm, "", p.test(keyword, p.expression()), x, p.unknown())
	}
	return x
}

func (p *parser) plainStatement() *expression {
	if x, ok := p.importStatement(); ok {
		return x
	}
	if x, ok := p.keywordStatement(); ok {
		return x
	}
	if name, function, ok := p.method(); ok {
		return p.assign(declared, p.node(nameForm, name), function)
	}
	if x, ok := p.declaration(); ok {
		return x
	}
	return p.assignment(p.expression())
}

func (p *parser) assign(how string, target, value *expression) *expression {
	return p.node(assignForm, how, target, value)
}

func (p *parser) keywordStatement() (*expression, bool) {
	t, following := p.peek(), p.ahead(1)
	switch {
	case t.is("{") && p.language.hasBraceBlocks() && !p.language.hasClosures():
		return p.body(), true
	case t.kind != nameToken || following.isAny("= ."):
		return nil, false
	case p.startsClause():
		return p.clause(), true
	case t.is("export") && p.language == JavaScript:
		return p.export(), true
	case t.isAny("async abstract") || t.isAny("public private internal final static sealed") && following.kind == nameToken:
		p.next()
		return p.statement(), true
	case t.isAny("class enum module") && following.kind == nameToken:
		return p.class(), true
	case p.startsDefinition():
		p.next()
		name, function := p.definition()
		return p.assign(declared, p.node(nameForm, name), function), true
	case t.isAny("interface type") && p.language == JavaScript && following.kind == nameToken:
		return p.skipStatement(), true
	case t.is("return"):
		p.next()
		if !p.onLine() || p.peek().isAny("if unless") && p.language == Ruby {
			return p.node(returnForm, "", p.unknown()), true
		}
		return p.node(returnForm, "", p.expression()), true
	case t.is("yield") && p.language == Python && following.is("{"): // read as a call, since nothing here collects it
		return p.node(callForm, "", p.node(nameForm, p.next().text), p.expression()), true
	case t.is("yield") && p.language == Python && following.is("from"):
		p.at += 2
		return p.expression(), true
	case t.isAny("throw raise assert"):
		p.next()
		p.expression()
		return p.unknown(), true
	case t.isAny("const var") && p.language == Go && following.is("("):
		p.next()
		return p.within(p.next().parts).statements(""), true
	case p.language == Elixir && t.text[0] == '@' && following.spaced && !following.startsLine:
		return p.assign(declared, p.node(nameForm, p.next().text), p.expression()), true
	}
	return nil, false
}

func (p *parser) startsDefinition() bool {
	t := p.peek()
	switch p.language {
	case Ruby, Python:
		return t.is("def")
	case Groovy:
		return t.isAny("def void") && p.ahead(2).is("(") && p.ahead(3).is("{")
	default:
		return t.isAny("function func fun") && p.ahead(1).kind == nameToken
	}
}

// skipStatement passes the rest of a line, and the lines that go on with an operator.
func (p *parser) skipStatement() *expression {
	p.next()
	for !p.accept(";") && (p.onLine() || p.peek().kind == operatorToken) {
		p.next()
	}
	return p.unknown()
}

func (p *parser) class() *expression {
	indent := p.next().indent
	name := p.node(nameForm, p.next().text)
	for !p.done() && !p.startsBody() {
		p.next()
	}
	return p.assign("", name, p.node(classForm, "", p.closedBody(indent)))
}

// declaration reads an assignment with modifiers or a type: const a: T = b, final String a = b.
func (p *parser) declaration() (*expression, bool) {
	if p.language.hasEndBlocks() || p.peek().kind != nameToken {
		return nil, false
	}
	isDeclaration := false
	for i := 1; i < maxTypeLength; i++ {
		t, before := p.ahead(i), p.ahead(i-1)
		if t.isAny("= :=") && (isDeclaration || t.is(":=") && p.language == Go) {
			target := p.variable(p.tokens[p.at : p.at+i])
			p.at += i + 1
			return p.assign(when(p.language != Python, declared), target, p.expression()), true
		}
		if t.startsLine || !isPartOfType(t) && !t.is(":") {
			break
		}
		followsType := t.kind == nameToken && (before.kind == nameToken || before.isAny("> [ *"))
		isDeclaration = isDeclaration || followsType || t.is(":") || before.isAny("const let var")
	}
	return nil, false
}

// assignment reads what may follow an expression at the start of a statement.
func (p *parser) assignment(target *expression) *expression {
	switch {
	case p.accept("= :="):
		return p.assign("", target, p.assignedValue())
	case p.accept("+= .="):
		return p.assign("", target, p.node(operatorForm, "+", target, p.expression()))
	case p.peek().is("++") && p.ahead(1).is("="):
		p.at += 2
		return p.assign("", target, p.node(operatorForm, "+", target, p.expression()))
	case p.accept("||= ??="):
		return p.assign("", target, p.node(operatorForm, "||", target, p.expression()))
	case p.accept("-> =>"):
		return p.node(clauseForm, "", target)
	case p.language == Python && (target.form == stringForm || target.form == templateForm):
		return p.unknown() // a docstring
	}
	return target
}

// assignedValue gives the value at the end of a = b = value. Where tokens are left over, the value is not known.
func (p *parser) assignedValue() *expression {
	value := p.expression()
	for p.accept("=") {
		value = p.expression()
	}
	if p.peek().is(",") && (p.language == Ruby || p.language == Python) { // a list without brackets
		value = p.node(collectionForm, "", value)
		for p.accept(",") && (p.onLine() || p.language == Ruby) {
			value.parts = append(value.parts, p.item(true))
		}
	}
	if p.onLine() && !p.peek().isAny("; , if unless end else rescue") {
		return p.unknown(value)
	}
	return value
}
