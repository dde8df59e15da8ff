package terraform

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// choice is a conditional that evaluates only the branch that is taken. HCL's own evaluates both, and gives the result
// the marks of both and of the condition.
type choice struct{ *hclsyntax.ConditionalExpr }

// makeChoice changes a conditional in place, into "true ? choice : unknown", since its parent is not at hand.
func makeChoice(conditional *hclsyntax.ConditionalExpr) {
	original := *conditional
	conditional.Condition = &hclsyntax.LiteralValueExpr{Val: cty.True}
	conditional.TrueResult = choice{&original}
	conditional.FalseResult = unknownSyntax()
}

// taken returns the branch that a condition's value leads to, or nil if that is not known.
func (c choice) taken(condition cty.Value) hclsyntax.Expression {
	condition, _ = condition.Unmark()
	switch scalarText(condition) {
	case "true", "1":
		return c.TrueResult
	case "false", "0":
		return c.FalseResult
	}
	return nil
}

func (c choice) Value(context *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	condition, problems := c.Condition.Value(context)
	branch := c.taken(condition)
	if branch == nil || problems.HasErrors() {
		return cty.DynamicVal.WithSameMarks(condition), problems
	}
	return branch.Value(context)
}
