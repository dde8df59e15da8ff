package code

// whole reads tokens that must be one expression. Of one that is understood in part, the value is unknown.
func (p *parser) whole(tokens []token) *expression {
	inner := p.bracketed(tokens)
	x := inner.comprehension(inner.expression())
	if inner.done() {
		return x
	}
	return p.unknown(x, inner.statements(""))
}

func (p *parser) primary() *expression {
	if x, ok := p.function(); ok {
		return x
	}
	if x, ok := p.control(); ok {
		return x
	}
	if p.done() || p.peek().isAny(", ;") {
		return p.unknown()
	}
	t := p.next()
	switch {
	case t.isString():
		return p.adjacentStrings(p.stringLiteral(t, p.whole))
	case t.kind == numberToken:
		return p.node(numberForm, t.text)
	case t.kind == nameToken:
		return p.node(nameForm, t.text)
	case t.is("%") && p.language == Elixir, t.is("::"):
		return p.unary()
	case t.is("[") && len(t.parts) == 0 && (p.language == Go || p.language == CSharp): // a type: []string{}, new[] {}
		return p.unary()
	case t.is("(") && !p.isTuple(t):
		return p.whole(t.parts)
	case t.kind == groupToken:
		return &expression{form: collectionForm, parts: p.items(t), line: t.line}
	}
	return p.unknown()
}

func (p *parser) adjacentStrings(first *expression) *expression {
	parts := []*expression{first}
	for (p.language == Python || p.language == Ruby) && p.continues() && p.peek().isString() {
		parts = append(parts, p.stringLiteral(p.next(), p.whole))
	}
	if len(parts) == 1 {
		return first
	}
	return p.node(templateForm, "", parts...)
}
