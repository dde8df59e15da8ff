package code

// function reads a function that is written in a value's place.
func (p *parser) function() (*expression, bool) {
	t := p.peek()
	switch {
	case t.is("{") && p.language.hasClosures():
		return p.closure(), true
	case t.is("fn") && p.language == Elixir:
		return p.closure(), true
	case t.is("->") && p.language == Ruby, t.is("lambda") && p.language == Python:
		return p.lambda(), true
	case t.is("function") && p.language.hasBraceBlocks(), t.is("func") && p.language == Go:
		p.next()
		_, function := p.definition()
		return function, true
	case t.is("fn") && p.language == PHP:
		p.next()
	}
	return p.arrowFunction()
}

func (p *parser) lambda() *expression {
	p.next()
	start := p.at
	for !p.done() && !p.peek().isAny(": { do") {
		p.next()
	}
	tokens := p.tokens[start:p.at]
	if len(tokens) == 1 && tokens[0].is("(") {
		tokens = tokens[0].parts
	}
	if p.accept(":") {
		return p.functionOf(tokens, p.expression())
	}
	return p.functionOf(tokens, p.closure().last())
}

func (p *parser) arrowFunction() (*expression, bool) {
	arrow, parameters := "=>", p.peek()
	switch {
	case p.language == Java:
		arrow = "->"
	case p.language == PHP && p.at > 0 && p.tokens[p.at-1].is("fn"):
	case p.language != JavaScript && p.language != CSharp:
		return nil, false
	}
	length := 1
	if parameters.is("(") {
		length += p.returnTypeLength()
	} else if parameters.kind != nameToken {
		return nil, false
	}
	if !p.ahead(length).is(arrow) {
		return nil, false
	}
	tokens := parameters.parts
	if parameters.kind == nameToken {
		tokens = []token{*parameters}
	}
	p.at += length + 1
	if p.peek().is("{") {
		return p.functionOf(tokens, p.body()), true
	}
	return p.functionOf(tokens, p.expression()), true
}

// returnTypeLength counts the tokens of `: Type` after the parameters that come next.
func (p *parser) returnTypeLength() int {
	if !p.ahead(1).is(":") {
		return 0
	}
	length := 2
	for length < maxTypeLength && isPartOfType(p.ahead(length+1)) && !p.ahead(length+1).isAny("{ ,") {
		length++
	}
	return length
}

// method reads name(parameters) { body }, in the languages where that cannot be a call with a block.
func (p *parser) method() (name string, function *expression, ok bool) {
	if !p.language.hasBraceBlocks() || p.language.hasClosures() || p.language == Go {
		return "", nil, false
	}
	start := p.at
	for p.at-start < maxTypeLength && startsSignature(p.peek()) {
		p.next()
	}
	isNamed := p.at > start && p.tokens[p.at-1].kind == nameToken
	if isNamed && p.peek().is("(") && p.ahead(1+p.returnTypeLength()).isAny("{ throws") {
		p.at--
		name, function = p.definition()
		return name, function, true
	}
	p.at = start
	return "", nil, false
}

func startsSignature(t *token) bool {
	return t.isAny("< > [") || t.kind == nameToken && !t.isAny("new return if else for foreach while switch match catch function")
}

// definition reads a function's name, parameters and body.
func (p *parser) definition() (name string, function *expression) {
	indent := p.peek().indent
	var parameters []token
	for !p.done() && !p.peek().is("(") && !p.startsBody() {
		name = p.next().text
	}
	if p.peek().is("(") {
		parameters = p.next().parts
	}
	for !p.done() && !p.startsBody() {
		p.next()
	}
	if p.language == Kotlin && p.accept("=") {
		return name, p.functionOf(parameters, p.expression())
	}
	return name, p.functionOf(parameters, p.closedBody(indent))
}

// startsBody reports whether a statement's header ends here.
func (p *parser) startsBody() bool {
	switch {
	case p.language == Python:
		return p.peek().is(":")
	case p.language.hasEndBlocks():
		return !p.onLine() || p.peek().isAny("; do")
	}
	return p.peek().isAny("{ ; =")
}

// functionOf takes the names out of a list of parameters. Their defaults are left unknown, since callers replace them.
func (p *parser) functionOf(parameters []token, body *expression) *expression {
	var parts []*expression
	for _, parameter := range splitAtCommas(parameters) {
		if p.language != Python || !parameter[0].isAny("self cls") { // which no call passes
			parts = append(parts, p.variable(parameter))
		}
	}
	return p.node(functionForm, "", append(parts, body)...)
}

// variable finds what is declared among modifiers and types: a name, or a pattern of names.
func (p *parser) variable(tokens []token) *expression {
	x := p.unknown()
	for i := range tokens {
		t := &tokens[i]
		switch {
		case t.isAny(": = :="):
			return x
		case t.isAny("{ [") && p.language == JavaScript:
			x = p.node(collectionForm, "", p.items(t)...)
		case t.kind != nameToken, t.isAny("var const") && p.language == Go:
		case p.language == Go: // the type follows the name
			return p.node(nameForm, t.text)
		default:
			x = p.node(nameForm, t.text)
		}
	}
	return x
}

// closure reads a block in braces or up to end, with the parameters at its start.
func (p *parser) closure() *expression {
	inner := p
	opener := p.next()
	if opener.is("{") {
		inner = p.within(opener.parts)
	}
	parameters := inner.blockParameters()
	if parameters == nil && p.language.hasClosures() {
		parameters = []token{{kind: nameToken, text: "it"}}
	}
	if inner == p {
		return p.functionOf(parameters, p.closedBody(0))
	}
	return p.functionOf(parameters, inner.statements(""))
}

func (p *parser) blockParameters() []token {
	closer := "->"
	if p.accept("|") {
		closer = "|"
	}
	for i := range maxTypeLength {
		t := p.ahead(i)
		if t.is(closer) {
			p.at += i + 1
			return p.tokens[p.at-i-1 : p.at-1]
		}
		if t.kind != nameToken && !t.isAny(", ( * :") {
			break
		}
	}
	return nil
}
