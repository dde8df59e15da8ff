package code

import "slices"

func (p *parser) isTuple(group *token) bool {
	return p.language == Python && slices.ContainsFunc(group.parts, func(t token) bool { return t.is(",") })
}

// splitAtCommas returns the runs of tokens between commas, none of them empty.
func splitAtCommas(tokens []token) [][]token {
	var runs [][]token
	start := 0
	for i := range len(tokens) + 1 {
		if i < len(tokens) && !tokens[i].is(",") {
			continue
		}
		if i > start {
			runs = append(runs, tokens[start:i])
		}
		start = i + 1
	}
	return runs
}

// items reads what stands between the commas of a list, a map or a call.
func (p *parser) items(group *token) []*expression {
	var items []*expression
	inner := p.bracketed(group.parts)
	isObject := p.language == JavaScript && group.is("{")
	for !inner.done() {
		x := inner.comprehension(inner.item(p.language != Python))
		if isObject && x.form == nameForm {
			x = inner.node(pairForm, "", inner.node(stringForm, x.text), x)
		}
		if !inner.done() && !inner.peek().isAny(", ;") {
			x = inner.unknown(x)
		}
		for !inner.done() && !inner.accept(", ;") {
			inner.next()
		}
		items = append(items, x)
	}
	return items
}

// item reads a value, a pair or a spread. A name before a colon is the key itself, or else a variable that holds it.
func (p *parser) item(namesAreKeys bool) *expression {
	if p.language != Go && p.accept("... * **") {
		return p.node(spreadForm, "", p.expression())
	}
	if name, method, ok := p.method(); ok {
		return p.node(pairForm, "", p.node(stringForm, name), method)
	}
	if p.peek().kind == nameToken && (p.ahead(1).is("=") || p.ahead(1).is(":") && namesAreKeys) {
		key := p.node(stringForm, p.next().text)
		return p.node(pairForm, p.next().text, key, p.expression())
	}
	x := p.expression()
	if p.inHeader && !p.peek().is("=>") && x.form != stringForm || !p.accept(": => =") {
		return x
	}
	if x.form == collectionForm && len(x.parts) == 1 { // [key]: value
		x = x.parts[0]
	}
	return p.node(pairForm, "", x, p.expression())
}

// comprehension reads Python's `x for name in list`, whose items stand where it does.
func (p *parser) comprehension(x *expression) *expression {
	if p.language != Python || !p.accept("for") {
		return x
	}
	variables := p.loopVariables()
	collection := p.binary(1)
	if p.accept("if") {
		x = p.node(conditionForm, "", p.binary(1), x, p.unknown())
	}
	return p.node(spreadForm, "", p.node(loopForm, "keys", variables, collection, x))
}
