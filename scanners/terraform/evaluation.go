package terraform

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// maxChain is how many definitions may be needed to work out one value.
const maxChain = 100

// evaluation works out an expression, or parts of it, for one instance of a block.
type evaluation struct {
	scope *scope
	*expression
	each    instance
	context *hcl.EvalContext // made when a part first needs it
}

func (s *scope) evaluation(a *attribute, each instance) *evaluation {
	return &evaluation{scope: s, expression: a.expression(s.job), each: each}
}

// evaluate returns the value of a part. Literals and references, which most parts are, need no context.
func (e *evaluation) evaluate(part hclsyntax.Expression) cty.Value {
	if e.scope.budget <= 0 {
		return cty.DynamicVal
	}
	var value cty.Value
	var problems hcl.Diagnostics
	if reference, ok := bare(part).(*hclsyntax.ScopeTraversalExpr); ok && e.context == nil {
		start, whole := e.lookUp(leadingNames(reference.Traversal))
		value, problems = reference.Traversal[len(start):].TraverseRel(whole)
	} else if isConstant(part) {
		value, problems = part.Value(nil)
	} else {
		value, problems = part.Value(e.fullContext())
	}
	if problems.HasErrors() && value.IsWhollyKnown() || !e.scope.charge(value) {
		return cty.DynamicVal
	}
	return value
}

func isConstant(part hclsyntax.Expression) bool {
	switch p := part.(type) {
	case *hclsyntax.LiteralValueExpr:
		return true
	case *hclsyntax.TemplateExpr:
		return p.IsStringLiteral()
	case *hclsyntax.ObjectConsKeyExpr:
		return hcl.ExprAsKeyword(p) != "" && !p.ForceNonLiteral || isConstant(p.Wrapped)
	}
	return false
}

// lookUp returns the start of a reference, and the value of that start.
func (e *evaluation) lookUp(path []string) ([]string, cty.Value) {
	s := e.scope
	s.budget -= elementWeight
	if path[0] != "local" || len(path) == 1 || s.chain > maxChain {
		s.scopeUses++
	}
	if s.chain > maxChain || s.budget <= 0 {
		return path[:1], cty.DynamicVal
	}
	s.chain++
	defer func() { s.chain-- }()
	return s.resolve(path, e.picked, e.each)
}

// fullContext gives the expression just the names that it refers to, so that nothing else is worked out.
func (e *evaluation) fullContext() *hcl.EvalContext {
	if e.context == nil {
		var names namespace
		for _, path := range e.references() {
			names.put(e.lookUp(path))
		}
		e.context = &hcl.EvalContext{Variables: names.values(), Functions: e.scope.functions(e.calls)}
	}
	return e.context
}

// namespace builds the nested objects through which HCL looks names up.
type namespace struct {
	value  cty.Value
	inside map[string]*namespace
}

func (n *namespace) put(path []string, value cty.Value) {
	for _, name := range path {
		if n.inside == nil {
			n.inside = map[string]*namespace{}
		}
		if n.inside[name] == nil {
			n.inside[name] = &namespace{}
		}
		n = n.inside[name]
	}
	n.value = value
}

func (n *namespace) values() map[string]cty.Value {
	values := make(map[string]cty.Value, len(n.inside))
	for name, inner := range n.inside {
		if inner.value.Type() == cty.NilType {
			values[name] = cty.ObjectVal(inner.values())
		} else {
			values[name] = inner.value
		}
	}
	return values
}
