package terraform

import (
	"strings"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// converted returns a variable's value as its declared type makes it, with the defaults of optional attributes.
func (j *job) converted(value cty.Value, declared *attribute) cty.Value {
	if declared == nil || !value.IsKnown() || value.IsNull() {
		return value
	}
	wanted, defaults := j.typeOf(declared, value)
	if defaults != nil {
		value = defaults.Apply(value)
	}
	if !j.charge(value) {
		return cty.DynamicVal
	}
	if value.Type().Equals(wanted) || wanted == cty.DynamicPseudoType || !j.chargeUnifying(value) {
		return value
	}
	result, err := convert.Convert(value, wanted)
	if err != nil {
		return value
	}
	return result
}

// typeOf returns any type in place of one that would change no name, which spares most of them the parser.
func (j *job) typeOf(declared *attribute, value cty.Value) (cty.Type, *typeexpr.Defaults) {
	switch declared.source {
	case "string":
		return cty.String, nil
	case "number":
		return cty.Number, nil
	case "bool":
		return cty.Bool, nil
	}
	if !strings.Contains(declared.source, "optional") && !strings.Contains(declared.source, "set(") {
		return cty.DynamicPseudoType, nil
	}
	syntax := declared.parse()
	// Each element of the value can get each default.
	j.budget -= len(declared.source) * (elementWeight + measure(value).elements) * expansion(syntax)
	if j.budget <= 0 {
		return cty.DynamicPseudoType, nil
	}
	wanted, defaults, problems := typeexpr.TypeConstraintWithDefaults(syntax)
	if problems.HasErrors() {
		return cty.DynamicPseudoType, nil
	}
	return wanted, defaults
}

// expansion bounds how many objects a type's defaults can make of one, since a default's objects get defaults too.
func expansion(syntax hclsyntax.Expression) int {
	const tooMany = 1 << 20
	product := 1
	visit(syntax, func(node hclsyntax.Node) {
		objects := 0
		switch n := node.(type) {
		case *hclsyntax.ForExpr:
			objects = tooMany
		case *hclsyntax.LiteralValueExpr:
			if isHugeNumber(n.Val) {
				objects = tooMany
			}
		case *hclsyntax.TupleConsExpr:
			for _, item := range n.Exprs {
				objects += countNested(item)
			}
		case *hclsyntax.ObjectConsExpr:
			for _, item := range n.Items {
				objects += countNested(item.ValueExpr)
			}
		}
		product = min(product*max(objects, 1), tooMany)
	})
	return product
}

// countNested returns 1 for an item that can hold an object. A call is a type, which holds none.
func countNested(item hclsyntax.Expression) int {
	switch item.(type) {
	case *hclsyntax.LiteralValueExpr, *hclsyntax.TemplateExpr, *hclsyntax.FunctionCallExpr, *hclsyntax.ScopeTraversalExpr:
		return 0
	}
	return 1
}
