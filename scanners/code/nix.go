package code

// nixParser reads Nix, whose functions are applied without brackets and whose sets may refer to themselves.
type nixParser struct{ cursor }

func (p *nixParser) within(tokens []token) *nixParser {
	return &nixParser{cursor{parsing: p.parsing, tokens: tokens}}
}

func (p *nixParser) whole(tokens []token) *expression { return p.within(tokens).expression() }

func (p *nixParser) expression() *expression {
	if !p.enter() {
		return p.unknown()
	}
	defer p.leave()
	t := p.peek()
	switch {
	case p.accept("let"):
		bindings := p.bindings()
		return p.node(letForm, "", append(bindings, p.expression())...)
	case p.accept("with assert"):
		p.expression()
		p.accept(";")
		return p.expression()
	case p.accept("if"):
		test := p.expression()
		p.accept("then")
		then := p.expression()
		p.accept("else")
		return p.node(conditionForm, "", test, then, p.expression())
	case (t.kind == nameToken || t.is("{")) && p.ahead(1).isAny(": @"):
		return p.function()
	}
	return p.binary(1)
}

func (p *nixParser) function() *expression {
	var parameter *expression
	for !p.done() && !p.accept(":") {
		t := p.next()
		switch {
		case t.is("{"):
			parameter = p.node(collectionForm, "")
			for _, words := range splitAtCommas(t.parts) {
				name := words[0].text
				parameter.parts = append(parameter.parts, p.node(pairForm, "", p.node(stringForm, name), p.node(nameForm, name)))
			}
		case parameter == nil:
			parameter = p.node(nameForm, t.text)
		}
	}
	return p.node(functionForm, "", parameter, p.expression())
}

// bindings reads `a.b = c;` and `inherit d;` as pairs, up to in.
func (p *nixParser) bindings() []*expression {
	var pairs []*expression
	for !p.done() && !p.accept("in") {
		if p.accept("inherit") {
			pairs = append(pairs, p.inherited()...)
			continue
		}
		keys := []*expression{p.key()}
		for p.accept(".") {
			keys = append(keys, p.key())
		}
		if !p.accept("=") {
			continue
		}
		value := p.expression()
		for i := len(keys) - 1; i > 0; i-- {
			value = p.node(collectionForm, "", p.node(pairForm, "", keys[i], value))
		}
		pairs = append(pairs, p.node(pairForm, "", keys[0], value))
		p.accept(";")
	}
	return pairs
}

func (p *nixParser) inherited() []*expression {
	var from *expression
	if p.peek().is("(") {
		from = p.whole(p.next().parts)
	}
	var pairs []*expression
	for !p.done() && !p.accept(";") {
		key := p.key()
		value := p.node(nameForm, key.text)
		if from != nil {
			value = p.member(from, key.text)
		}
		pairs = append(pairs, p.node(pairForm, "", key, value))
	}
	return pairs
}

func (p *nixParser) key() *expression {
	t := p.next()
	if t.isString() {
		return p.stringLiteral(t, p.whole)
	}
	return p.node(stringForm, t.text)
}

func (p *nixParser) operator() (operator string, precedence int) {
	t := p.peek()
	switch {
	case t.isAny("|| or"):
		return "||", 1
	case t.isAny("&& -> < > <= >= == != ?"):
		return t.text, 2
	case t.isAny("+ ++ //"):
		return "+", 3
	case t.isAny("- * /"):
		return t.text, 4
	}
	return "", 0
}

func (p *nixParser) binary(lowest int) *expression {
	left := p.application()
	for {
		operator, precedence := p.operator()
		if precedence < lowest {
			return left
		}
		p.next()
		left = p.node(operatorForm, operator, left, p.binary(precedence+1))
	}
}

func (p *nixParser) application() *expression {
	isNegated := p.accept("!")
	parts := []*expression{p.selection()}
	for p.startsValue() {
		parts = append(parts, p.selection())
	}
	x := parts[0]
	if len(parts) > 1 {
		x = p.node(callForm, "", parts...)
	}
	if isNegated {
		return p.node(operatorForm, "!", x)
	}
	return x
}

func (p *nixParser) startsValue() bool {
	return !p.done() && p.peek().kind != operatorToken && !p.peek().isAny("then else in or")
}

func (p *nixParser) selection() *expression {
	if !p.startsValue() {
		return p.unknown()
	}
	x := p.primary()
	for p.accept(".") {
		x = p.node(memberForm, "", x, p.key())
	}
	return x
}

func (p *nixParser) primary() *expression {
	t := p.next()
	switch {
	case t.isString():
		return p.stringLiteral(t, p.whole)
	case t.kind == numberToken:
		return p.node(numberForm, t.text)
	case t.is("rec"):
		return p.recursiveSet(p.within(p.next().parts).bindings())
	case t.is("{"):
		return p.node(collectionForm, "", p.within(t.parts).bindings()...)
	case t.is("("):
		return p.whole(t.parts)
	case t.is("["):
		return p.within(t.parts).list()
	default:
		return p.node(nameForm, t.text)
	}
}

func (p *nixParser) list() *expression {
	list := p.node(collectionForm, "")
	for !p.done() {
		if p.startsValue() {
			list.parts = append(list.parts, p.selection())
		} else {
			p.next()
		}
	}
	return list
}

// recursiveSet reads rec { a = b; } as let a = b; in { inherit a; }.
func (p *nixParser) recursiveSet(bindings []*expression) *expression {
	set, seen := p.node(collectionForm, ""), map[string]bool{}
	for _, binding := range bindings {
		key := binding.parts[0]
		if !seen[key.text] {
			set.parts = append(set.parts, p.node(pairForm, "", key, p.node(nameForm, key.text)))
		}
		seen[key.text] = true
	}
	return p.node(letForm, "", append(bindings, set)...)
}
