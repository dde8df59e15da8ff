package code

import "strings"

// parser reads every language but Nix. It never fails: what it does not understand becomes an unknown expression.
type parser struct {
	cursor
	inBrackets bool // the end of a line ends nothing
	inHeader   bool // a brace or a do opens the body of a statement, and belongs to no call
}

func (p *parser) within(tokens []token) *parser {
	return &parser{cursor: cursor{parsing: p.parsing, tokens: tokens}}
}

func (p *parser) bracketed(tokens []token) *parser {
	inner := p.within(tokens)
	inner.inBrackets = true
	return inner
}

// continues reports whether the next token can belong to the expression before it.
func (p *parser) continues() bool { return p.onLine() || p.inBrackets && !p.done() }

// header reads the expression before a statement's body.
func (p *parser) header() *expression {
	before := p.inHeader
	p.inHeader = true
	defer func() { p.inHeader = before }()
	return p.expression()
}

func (p *parser) expression() *expression {
	if !p.enter() {
		return p.unknown()
	}
	defer p.leave()
	x := p.binary(1)
	switch {
	case p.accept("?"):
		then := p.expression()
		p.accept(":")
		return p.node(conditionForm, "", x, then, p.expression())
	case p.language == Python && p.continues() && p.accept("if"):
		test := p.binary(1)
		if !p.accept("else") {
			return p.node(conditionForm, "", test, x, p.unknown())
		}
		return p.node(conditionForm, "", test, x, p.expression())
	}
	return x
}

// operator returns the next token as one of the evaluator's operators, with its precedence, which is 0 if it is none.
func (p *parser) operator() (operator string, precedence int) {
	t := p.peek()
	switch {
	case t.kind != operatorToken && (t.kind != nameToken || !p.continues()), t.isAny(", ; : ="):
		return "", 0
	case t.isAny("|| ?? ?: or"):
		return "||", 1
	case t.isAny("&& and"):
		return "&&", 2
	case t.isAny("== ==="):
		return "==", 3
	case t.isAny("!= !=="):
		return "!=", 3
	case t.is("|>"):
		return "|>", 4
	case t.is(p.language.concatenation()), t.is("++") && p.language == Elixir:
		return "+", 5
	case !p.continues():
		return "", 0
	case t.isAny("< > <= >= <=> =~ !~ in is instanceof"), t.is("not") && p.ahead(1).is("in"):
		return t.text, 3
	case t.isAny("to at") && p.language == Kotlin, t.isAny("<< .. | & ^"):
		return t.text, 4
	case t.isAny("+ - * / % ** //"):
		return "arithmetic " + t.text, 6
	}
	return "", 0
}

func (p *parser) binary(lowest int) *expression {
	left := p.unary()
	for {
		operator, precedence := p.operator()
		if precedence < lowest {
			return left
		}
		p.next()
		right := p.binary(precedence + 1)
		switch {
		case operator == "|>" && right.form == callForm:
			left = p.node(callForm, "", append([]*expression{right.parts[0], left}, right.parts[1:]...)...)
		case operator == "<<":
			left = p.node(callForm, "", p.member(left, "push"), right)
		case operator == "to":
			left = p.node(pairForm, "", left, right)
		case operator == "at": // sbt's "name" at "url"
			left = right
		default:
			left = p.node(operatorForm, operator, left, right)
		}
	}
}

func (p *parser) unary() *expression {
	if !p.enter() {
		return p.unknown()
	}
	defer p.leave()
	switch {
	case p.accept("! not"):
		return p.node(operatorForm, "!", p.unary())
	case p.accept("- + ~ typeof ++ --"):
		return p.unknown(p.unary())
	case p.accept("& * @ \\ await async new"):
		return p.unary()
	case p.language == PHP && p.peek().is("(") && isCast(p.peek().parts):
		p.next()
		return p.unary()
	}
	return p.postfix(p.primary())
}

func isCast(tokens []token) bool { return len(tokens) == 1 && tokens[0].isAny("string array int bool") }

func (p *parser) postfix(x *expression) *expression {
	for {
		t := p.peek()
		switch {
		case p.startsMember():
			p.next()
			x = p.memberOf(x)
		case !p.continues():
			return x
		case t.is("(") && (!t.spaced || !p.language.hasEndBlocks()):
			x = p.node(callForm, "", append([]*expression{x}, p.items(p.next())...)...)
		case t.is("[") && (!t.spaced || !p.language.hasCommands()):
			x = p.node(memberForm, "", x, p.whole(p.next().parts))
		case t.isAny("{ do") && p.takesBlock(x):
			x = p.withBlock(x)
		case p.language == JavaScript && t.isString() && !t.spaced: // a tagged template
			x = p.node(callForm, "", x, p.primary())
		case p.skipTypes():
		case p.startsArguments(x):
			x = p.node(callForm, "", append([]*expression{x}, p.commandArguments()...)...)
		default:
			return x
		}
	}
}

func (p *parser) startsMember() bool {
	if p.language == PHP {
		return p.peek().isAny("-> :: \\")
	}
	return p.peek().isAny(". ?. &. ::")
}

func (p *parser) memberOf(owner *expression) *expression {
	switch {
	case p.peek().kind != nameToken:
		return owner // as in a?.[b]
	case owner.form == nameForm && p.language.hasClosures() && isScriptScope(owner.text):
		return p.node(nameForm, p.next().text)
	}
	return p.member(owner, p.next().text)
}

// isScriptScope recognises the objects of Gradle and Jenkins whose properties are also the script's variables.
func isScriptScope(name string) bool {
	return name == "project" || name == "rootProject" || name == "ext" || name == "env" || name == "params"
}

// maxTypeLength bounds the look ahead for the end of a type, in tokens.
const maxTypeLength = 24

// skipTypes passes what says only of what type a value is: `as T`, `satisfies T`, `<T>` and `!`.
func (p *parser) skipTypes() bool {
	t := p.peek()
	switch {
	case !p.language.hasBraceBlocks() || p.language == PHP:
		return false
	case t.isAny("as satisfies"):
		p.next()
		p.next()
	case t.is("!") && !t.spaced:
		p.next()
	case t.is("<") && !t.spaced:
		return p.skipTypeArguments()
	default:
		return false
	}
	return true
}

func (p *parser) skipTypeArguments() bool {
	depth := 0
	for i := 0; i < maxTypeLength && isPartOfType(p.ahead(i)); i++ {
		depth += strings.Count(p.ahead(i).text, "<") - strings.Count(p.ahead(i).text, ">")
		if depth == 0 {
			p.at += i + 1
			return true
		}
	}
	return false
}

func isPartOfType(t *token) bool { return t.kind == nameToken || t.isAny(". < > <> , ? | & * [ { \\") }

// startsArguments recognises a call without brackets, such as: server "a", user: "b".
func (p *parser) startsArguments(function *expression) bool {
	t := p.peek()
	isNamed := function.form == nameForm || function.form == memberForm
	if !p.language.hasCommands() || !isNamed || !t.spaced || !p.onLine() {
		return false
	}
	if t.kind == nameToken {
		return p.ahead(1).is(":") || !t.isAny("if unless while until do end then else and or in as rescue when instanceof")
	}
	return t.kind != operatorToken && !t.is("{") || t.isAny("-> % * **") && !p.ahead(1).spaced
}

func (p *parser) commandArguments() []*expression {
	before := p.inHeader
	p.inHeader = true
	defer func() { p.inHeader = before }()
	arguments := []*expression{p.item(true)}
	for p.accept(",") {
		arguments = append(arguments, p.item(true))
	}
	return arguments
}

func (p *parser) takesBlock(x *expression) bool {
	isCallable := x.form == callForm || x.form == nameForm || x.form == memberForm
	switch {
	case !isCallable:
		return false
	case p.peek().is("do"):
		return p.language.hasEndBlocks() && !p.inHeader && !p.ahead(1).is(":")
	case p.language == Ruby:
		return true
	}
	return !p.inHeader && (p.language.hasClosures() || p.language == Go || p.language == CSharp)
}

// withBlock gives a call its block, or in Go and C# a new object its fields.
func (p *parser) withBlock(x *expression) *expression {
	var last *expression
	switch {
	case p.language == Go, p.language == CSharp && x.form != callForm:
		return p.node(collectionForm, "", p.items(p.next())...)
	case p.language == CSharp:
		last = p.node(collectionForm, "", p.items(p.next())...)
	default:
		last = p.closure()
	}
	if x.form != callForm {
		x = p.node(callForm, "", x)
	}
	x.parts = append(x.parts, last)
	return x
}
