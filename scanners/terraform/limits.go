package terraform

import (
	"errors"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// HCL is a programming language, so a repository could make its evaluation take any time and memory. Every value is
// therefore weighed, in bytes, and becomes unknown if it is too heavy or the job has spent its budget.
const (
	maxExpression = 512 << 10
	maxParts      = 5000 // of one block, since they are looked up one by one
	maxValue      = 256 << 10
	fullBudget    = 128 << 20
	elementWeight = 32
	stepWeight    = 400
	scopeWeight   = 4000
	parseWeight   = 16 // for each byte of a text that is parsed
)

var (
	errLongExpression = errors.New("an expression over 512 KiB")
	errManyParts      = errors.New("a block with over 5,000 attributes and blocks")
	errOverBudget     = errors.New("takes too long to evaluate")
)

// checkParts fails on a file with a block that is too large. Locals, and the blocks of a module, are looked up by name.
func checkParts(file *block) error {
	isModulePart := isModuleFile(file.file.Path) || isVariablesFile(file.file.Path)
	if !isModulePart && file.parts() > maxParts {
		return errManyParts
	}
	for _, b := range file.blocks {
		if b.kind != "locals" && b.parts() > maxParts {
			return errManyParts
		}
	}
	return nil
}

func (b *block) parts() int { return len(b.attributes) + len(b.blocks) }

// size is how large a value is.
type size struct{ weight, elements, widest int }

func measure(value cty.Value) size {
	var s size
	s.add(value)
	if s.weight > maxValue { // how far the count got hangs on the order of a map
		return size{weight: maxValue + 1, elements: maxValue / elementWeight, widest: maxValue / elementWeight}
	}
	return s
}

// add stops counting once it is past maxValue, since a value that shares its parts can be astronomically large.
func (s *size) add(value cty.Value) {
	value, _ = value.Unmark()
	s.elements++
	s.weight += elementWeight + len(textOf(value))
	if isHugeNumber(value) {
		s.weight += maxValue
	}
	if !isCollection(value) {
		return
	}
	s.widest = max(s.widest, value.LengthInt())
	for _, element := range unordered(value) {
		s.add(element)
		if s.weight > maxValue {
			return
		}
	}
}

// isHugeNumber finds the likes of 1e999999, which is short until it is printed.
func isHugeNumber(value cty.Value) bool {
	if value.Type() != cty.Number || !value.IsKnown() || value.IsNull() {
		return false
	}
	exponent := value.AsBigFloat().MantExp(nil)
	return exponent > 128 || exponent < -128
}

// charge takes a value's weight from the budget, and reports whether the value may be used.
func (j *job) charge(value cty.Value) bool {
	weight := measure(value).weight
	j.budget -= weight + stepWeight
	return weight <= maxValue && j.budget > 0
}

// chargeUnifying is for work that compares each element of a collection with each other one.
func (j *job) chargeUnifying(value cty.Value) bool {
	size := measure(value)
	j.budget -= 2 * size.widest * size.elements
	return j.budget > 0
}

// metered is a part of an expression that is charged for each time it is evaluated.
type metered struct {
	*hclsyntax.ParenthesesExpr
	job       *job
	isUnified bool
}

func (m metered) Value(context *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	if m.job.budget <= 0 {
		return cty.DynamicVal, nil
	}
	value, problems := m.Expression.Value(context)
	if !m.job.charge(value) || m.isUnified && !m.job.chargeUnifying(value) {
		return cty.DynamicVal.Mark(notUnderstood{}), nil
	}
	return value, problems
}

// meter puts a meter on each part of a node that can repeat or multiply a value: loops, calls and templates.
func (j *job) meter(node hclsyntax.Node) {
	wrap := func(part *hclsyntax.Expression, isUnified bool) {
		*part = metered{&hclsyntax.ParenthesesExpr{Expression: *part, SrcRange: (*part).Range()}, j, isUnified}
	}
	switch n := node.(type) {
	case *hclsyntax.ForExpr:
		wrap(&n.CollExpr, false)
		wrap(&n.ValExpr, false)
	case *hclsyntax.TemplateExpr:
		if len(n.Parts) > 8 {
			for i := range n.Parts {
				wrap(&n.Parts[i], false)
			}
		}
	case *hclsyntax.FunctionCallExpr:
		for i := range n.Args {
			wrap(&n.Args[i], unifies(n.Name))
		}
	}
}
