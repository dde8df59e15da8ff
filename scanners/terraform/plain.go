package terraform

import (
	"errors"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"trustmap/internal/table"
)

// plainParser builds the syntax that HCL's parser would, several times faster. It knows what most expressions are made
// of, and fails on the rest, such as splats, escapes, directives and every mistake. Those are left to HCL's parser.
// The outliner has bounded the nesting.
type plainParser struct {
	outliner
	inObject bool // where a line's end is the end of a value
}

var errNotPlain = errors.New("not plain")

func parsePlain(source string, line int) (hclsyntax.Expression, bool) {
	p := plainParser{outliner: outliner{text: source, line: line}}
	syntax := p.conditional()
	p.skip()
	return syntax, p.err == nil && p.atEnd()
}

// require gives up unless a condition holds. The parser is then at the end of its text, so every loop ends.
func (p *plainParser) require(holds bool) {
	if !holds {
		p.fail(errNotPlain)
	}
}

func (p *plainParser) skip() {
	if p.inObject {
		p.skipSpace()
	} else {
		p.skipLines()
	}
}

// place returns where the next token starts. Only its line is ever asked for.
func (p *plainParser) place() hcl.Range {
	p.skip()
	return hcl.Range{Start: hcl.Pos{Line: p.line}}
}

// take passes over a token, if that is the next one.
func (p *plainParser) take(token string) bool {
	p.skip()
	if p.next() != token[0] || !p.startsWith(token) {
		return false
	}
	p.at += len(token)
	return true
}

func (p *plainParser) takeKeyword(keyword string) bool {
	p.skip()
	start := p.at
	if p.identifier() != keyword {
		p.at = start
	}
	return p.at > start
}

func (p *plainParser) word() string {
	p.skip()
	name := p.identifier()
	p.require(isPlainName(name))
	return name
}

func isPlainName(name string) bool { return table.IsName(name) && name[0] > '9' }

func (p *plainParser) conditional() hclsyntax.Expression {
	place := p.place()
	condition := p.binary(0)
	if !p.take("?") {
		return condition
	}
	ifTrue := p.conditional()
	p.require(p.take(":"))
	return &hclsyntax.ConditionalExpr{Condition: condition, TrueResult: ifTrue, FalseResult: p.conditional(), SrcRange: place}
}

// operators has each token before the shorter one that it starts with.
var operators = []struct {
	token      string
	precedence int
	operation  *hclsyntax.Operation
}{
	{"||", 1, hclsyntax.OpLogicalOr},
	{"&&", 2, hclsyntax.OpLogicalAnd},
	{"==", 3, hclsyntax.OpEqual}, {"!=", 3, hclsyntax.OpNotEqual},
	{">=", 4, hclsyntax.OpGreaterThanOrEqual}, {">", 4, hclsyntax.OpGreaterThan},
	{"<=", 4, hclsyntax.OpLessThanOrEqual}, {"<", 4, hclsyntax.OpLessThan},
	{"+", 5, hclsyntax.OpAdd}, {"-", 5, hclsyntax.OpSubtract},
	{"*", 6, hclsyntax.OpMultiply}, {"/", 6, hclsyntax.OpDivide}, {"%", 6, hclsyntax.OpModulo},
}

// binary reads operands for as long as the operators between them have more than the given precedence.
func (p *plainParser) binary(above int) hclsyntax.Expression {
	place := p.place()
	left := p.operand()
	for {
		operation, precedence := p.operator(above)
		if operation == nil {
			return left
		}
		left = &hclsyntax.BinaryOpExpr{LHS: left, Op: operation, RHS: p.binary(precedence), SrcRange: place}
	}
}

func (p *plainParser) operator(above int) (*hclsyntax.Operation, int) {
	p.skip()
	for _, o := range operators {
		if o.token[0] == p.next() && o.precedence > above && p.take(o.token) {
			return o.operation, o.precedence
		}
	}
	return nil, 0
}

// operand reads a term with the attributes and indexes after it.
func (p *plainParser) operand() hclsyntax.Expression {
	place := p.place()
	syntax := p.term(place)
	for {
		switch {
		case p.take("."):
			syntax = withStep(syntax, hcl.TraverseAttr{Name: p.word()}, place)
		case p.take("["):
			syntax = indexed(syntax, p.enclosed("]"), place)
		default:
			return syntax
		}
	}
}

func indexed(collection, key hclsyntax.Expression, place hcl.Range) hclsyntax.Expression {
	if !isConstant(key) {
		return &hclsyntax.IndexExpr{Collection: collection, Key: key, SrcRange: place}
	}
	value, _ := key.Value(nil) // a constant has no problems
	return withStep(collection, hcl.TraverseIndex{Key: value}, place)
}

func withStep(syntax hclsyntax.Expression, step hcl.Traverser, place hcl.Range) hclsyntax.Expression {
	switch e := syntax.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		e.Traversal = append(e.Traversal, step)
	case *hclsyntax.RelativeTraversalExpr:
		e.Traversal = append(e.Traversal, step)
	default:
		return &hclsyntax.RelativeTraversalExpr{Source: syntax, Traversal: hcl.Traversal{step}, SrcRange: place}
	}
	return syntax
}

func (p *plainParser) term(place hcl.Range) hclsyntax.Expression {
	switch {
	case p.next() >= '0' && p.next() <= '9':
		return &hclsyntax.LiteralValueExpr{Val: p.number(), SrcRange: place}
	case p.take(`"`):
		return p.template(place, true)
	case p.take("["):
		return p.tuple(place)
	case p.take("{"):
		return p.object(place)
	case p.take("("):
		return &hclsyntax.ParenthesesExpr{Expression: p.enclosed(")"), SrcRange: place}
	case p.take("!"):
		return &hclsyntax.UnaryOpExpr{Op: hclsyntax.OpLogicalNot, Val: p.operand(), SrcRange: place}
	case p.take("-"):
		return &hclsyntax.UnaryOpExpr{Op: hclsyntax.OpNegate, Val: p.operand(), SrcRange: place}
	case p.take("<<"):
		return p.heredoc(place)
	}
	name := p.word()
	switch {
	case p.take("("):
		return &hclsyntax.FunctionCallExpr{Name: name, Args: p.items(")"), NameRange: place}
	case name == "true" || name == "false":
		return &hclsyntax.LiteralValueExpr{Val: cty.BoolVal(name == "true"), SrcRange: place}
	case name == "null":
		return &hclsyntax.LiteralValueExpr{Val: cty.NullVal(cty.DynamicPseudoType), SrcRange: place}
	}
	traversal := append(make(hcl.Traversal, 0, 3), hcl.TraverseRoot{Name: name})
	return &hclsyntax.ScopeTraversalExpr{Traversal: traversal, SrcRange: place}
}

// number reads a whole number.
func (p *plainParser) number() cty.Value {
	digits := p.identifier()
	p.require(strings.Trim(digits, "0123456789") == "" && p.next() != '.')
	if p.err != nil {
		return cty.DynamicVal
	}
	return cty.MustParseNumberVal(digits)
}

// enter notes which kind of bracket has opened, and returns the function that goes back to the one around it.
func (p *plainParser) enter(isObject bool) func() {
	outer := p.inObject
	p.inObject = isObject
	return func() { p.inObject = outer }
}

// enclosed reads one expression and the bracket after it.
func (p *plainParser) enclosed(closing string) hclsyntax.Expression {
	defer p.enter(false)()
	syntax := p.conditional()
	p.require(p.take(closing))
	return syntax
}

// items reads expressions with commas between them, and the bracket after them.
func (p *plainParser) items(closing string) []hclsyntax.Expression {
	defer p.enter(false)()
	var items []hclsyntax.Expression
	for p.err == nil && !p.take(closing) {
		items = append(items, p.conditional())
		p.require(p.take(",") || p.startsWith(closing))
	}
	return items
}

func (p *plainParser) tuple(place hcl.Range) hclsyntax.Expression {
	p.skipLines()
	if p.takeKeyword("for") {
		return p.loop(place, "]")
	}
	return &hclsyntax.TupleConsExpr{Exprs: p.items("]"), SrcRange: place}
}

func (p *plainParser) object(place hcl.Range) hclsyntax.Expression {
	p.skipLines()
	if p.takeKeyword("for") {
		return p.loop(place, "}")
	}
	defer p.enter(true)()
	object := &hclsyntax.ObjectConsExpr{SrcRange: place}
	for ; p.err == nil && !p.take("}"); p.skipLines() {
		key := &hclsyntax.ObjectConsKeyExpr{ForceNonLiteral: p.next() == '('}
		key.Wrapped = p.conditional()
		p.require(p.take("=") || p.take(":"))
		object.Items = append(object.Items, hclsyntax.ObjectConsItem{KeyExpr: key, ValueExpr: p.conditional()})
		p.require(p.take(",") || p.next() == '\n' || p.next() == '}')
	}
	return object
}

// loop reads what follows the word "for".
func (p *plainParser) loop(place hcl.Range, closing string) hclsyntax.Expression {
	defer p.enter(false)()
	loop := &hclsyntax.ForExpr{ValVar: p.word(), SrcRange: place}
	if p.take(",") {
		loop.KeyVar, loop.ValVar = loop.ValVar, p.word()
	}
	p.require(p.takeKeyword("in"))
	loop.CollExpr = p.conditional()
	p.require(p.take(":"))
	if closing == "}" {
		loop.KeyExpr = p.conditional()
		p.require(p.take("=>"))
	}
	loop.ValExpr = p.conditional()
	if p.takeKeyword("if") {
		loop.CondExpr = p.conditional()
	}
	p.require(p.take(closing))
	return loop
}
