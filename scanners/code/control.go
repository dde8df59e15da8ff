package code

// control reads a condition, a switch, a loop or a try, which several languages allow in a value's place.
func (p *parser) control() (*expression, bool) {
	t, following := p.peek(), p.ahead(1)
	if t.kind != nameToken || following.isAny("= .") || following.is(":") && p.language != Python {
		return nil, false
	}
	switch {
	case t.is("if"), t.is("unless") && p.language.hasEndBlocks():
		return p.condition(), true
	case p.startsSwitch():
		return p.switchOver(), true
	case t.isAny("for foreach") && p.language != Elixir:
		return p.loop(), true
	case t.is("try") && p.language != Ruby, t.is("begin") && p.language == Ruby, t.is("finally"):
		return p.closedBody(p.next().indent), true
	case t.isAny("while until catch except else") && p.language != Elixir, t.is("with") && p.language == Python:
		p.next()
		for !p.done() && !p.startsBody() {
			p.next()
		}
		return p.perhaps(p.closedBody(t.indent)), true
	}
	return nil, false
}

// perhaps is a body that may or may not run.
func (p *parser) perhaps(body *expression) *expression {
	return p.node(conditionForm, "", p.unknown(), body, p.unknown())
}

// body reads a block in braces, or else one statement.
func (p *parser) body() *expression {
	if p.peek().is("{") {
		return p.within(p.next().parts).statements("")
	}
	x := p.statement()
	p.accept(";")
	return x
}

// suite returns Python's block after a colon: the rest of the line, and the lines that are indented further.
func (p *parser) suite(indent int) *parser {
	p.accept(":")
	start := p.at
	for p.onLine() || !p.done() && p.peek().indent > indent {
		p.next()
	}
	return p.within(p.tokens[start:p.at])
}

// branch reads the body of a condition, and stops before else.
func (p *parser) branch(indent int) *expression {
	switch {
	case p.language == Python:
		return p.suite(indent).statements("")
	case p.language.hasEndBlocks():
		p.accept("then do")
		return p.statements("end else elsif rescue ensure")
	}
	return p.body()
}

// closedBody reads a body with its end. What handles an error comes first, so that the body has the last word.
func (p *parser) closedBody(indent int) *expression {
	body := p.branch(indent)
	var handlers []*expression
	for p.language.hasEndBlocks() && !p.done() && !p.accept("end") {
		p.skipStatement()
		handlers = append(handlers, p.perhaps(p.branch(indent)))
	}
	return p.node(blockForm, "", append(handlers, body)...)
}

// test turns the test of unless round.
func (p *parser) test(keyword *token, x *expression) *expression {
	if keyword.isAny("unless until") {
		return p.node(operatorForm, "!", x)
	}
	return x
}

func (p *parser) condition() *expression {
	if !p.enter() {
		return p.unknown()
	}
	defer p.leave()
	keyword := p.next()
	test := p.test(keyword, p.subject())
	if p.language == Elixir && p.peek().is(",") {
		return p.keywordCondition(test)
	}
	then, otherwise := p.branch(keyword.indent), p.unknown()
	isAligned := p.language != Python || p.peek().indent == keyword.indent
	switch {
	case isAligned && p.peek().isAny("elif elsif elseif"):
		return p.node(conditionForm, "", test, then, p.condition())
	case isAligned && p.accept("else"):
		otherwise = p.branch(keyword.indent)
	}
	if p.language.hasEndBlocks() {
		p.accept("end")
	}
	return p.node(conditionForm, "", test, then, otherwise)
}

// subject reads what a condition tests or a switch looks at.
func (p *parser) subject() *expression {
	if p.language.hasBraceBlocks() && p.language != Go && p.peek().is("(") {
		return p.whole(p.next().parts)
	}
	x := p.header()
	for !p.done() && !p.startsBody() && !p.peek().isAny("then ,") || p.language == Go && p.peek().isAny("; , =") {
		p.next()
		x = p.unknown()
	}
	return x
}

// keywordCondition reads Elixir's `, do: a, else: b`.
func (p *parser) keywordCondition(test *expression) *expression {
	x := p.node(conditionForm, "", test, p.unknown(), p.unknown())
	for branch := 1; branch <= 2 && p.peek().is(",") && p.ahead(1).isAny("do else"); branch++ {
		p.next()
		p.next()
		p.accept(":")
		x.parts[branch] = p.expression()
	}
	return x
}

func (p *parser) startsSwitch() bool {
	t := p.peek()
	switch p.language {
	case Ruby, Elixir:
		return t.isAny("case cond")
	case Python:
		return t.is("match") && p.ahead(1).kind == nameToken
	default:
		return t.is("switch") || t.isAny("match when") && p.ahead(1).is("(") && p.ahead(2).is("{")
	}
}

func (p *parser) startsClause() bool {
	t := p.peek()
	switch p.language {
	case Ruby:
		return t.isAny("when else")
	case Elixir:
		return false
	}
	return t.is("case") || t.isAny("default else") && p.ahead(1).isAny("-> =>") || t.is("default") && p.ahead(1).is(":")
}

func (p *parser) clause() *expression {
	x := p.node(clauseForm, "")
	if p.next().isAny("case when") {
		x.parts = append(x.parts, p.header())
		for p.accept(",") {
			x.parts = append(x.parts, p.header())
		}
	}
	p.accept(": then -> =>")
	return x
}

// switchOver reads a switch as a chain of conditions.
func (p *parser) switchOver() *expression {
	keyword, subject := p.next(), p.unknown()
	if p.onLine() && !p.startsBody() {
		subject = p.subject()
	}
	var list []*expression
	switch {
	case p.language == Python:
		list = p.suite(keyword.indent).statementList("")
	case p.language.hasEndBlocks():
		p.accept("do")
		list = p.statementList("end")
		p.next()
	default:
		list = p.within(p.next().parts).statementList("")
	}
	chain, body, end := p.unknown(), p.unknown(), len(list)
	for i := len(list) - 1; i >= 0; i-- {
		if list[i].form != clauseForm {
			continue
		}
		if i+1 < end { // an empty arm shares the body of the next
			body = p.block(list[i+1 : end : end])
		}
		end = i
		if len(list[i].parts) == 0 {
			chain = body
		}
		for _, pattern := range list[i].parts {
			chain = p.node(conditionForm, "", p.node(operatorForm, "==", subject, pattern), body, chain)
		}
	}
	return chain
}

func (p *parser) loop() *expression {
	keyword, header := p.next(), p
	if p.language.hasBraceBlocks() && p.peek().is("(") {
		header = p.bracketed(p.next().parts)
	}
	var variables, collection *expression
	takes := ""
	if p.language == PHP {
		collection = header.expression()
		variables = header.loopVariables()
	} else {
		variables = header.loopVariables()
		takes = when(p.language == Python || p.language == Go || p.language == JavaScript && header.passed("in"), "keys")
		collection = header.header()
	}
	for header == p && !p.done() && (!p.startsBody() || p.language == Go && !p.peek().is("{")) {
		p.next()
	}
	return p.node(loopForm, takes, variables, collection, p.closedBody(keyword.indent))
}

func (p *parser) passed(text string) bool { return p.at > 0 && p.tokens[p.at-1].is(text) }

// loopVariables reads the names up to in, of, range or a colon: a value's, or a key's and a value's.
func (p *parser) loopVariables() *expression {
	start := p.at
	for !p.done() && !p.peek().isAny("in of range : ;") && (p.language != Go || !p.peek().is("{")) {
		p.next()
	}
	tokens := p.tokens[start:p.at]
	p.accept("in of range :")
	if p.language == PHP && len(tokens) == 4 { // as $key => $value
		tokens = []token{tokens[1], {kind: operatorToken, text: ","}, tokens[3]}
	}
	return p.functionOf(tokens, p.unknown())
}
