package terraform

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"trustmap/scanners/target"
	"trustmap/scanners/tree"
)

// expression is an attribute's value, parsed and metered, with what its evaluation needs.
type expression struct {
	syntax hclsyntax.Expression
	paths  [][]string // see references
	picked []string   // the names after a dot, wherever they stand
	calls  []string
}

// literal returns the text of an attribute that is a plain string, as most are, without parsing it.
func (a *attribute) literal() (string, bool) {
	if a == nil {
		return "", false
	}
	text, isQuoted := unquote(a.source)
	return text, isQuoted && !strings.ContainsAny(text, `"\$%`)
}

func unquote(source string) (text string, isQuoted bool) {
	if len(source) < 2 || source[0] != '"' || source[len(source)-1] != '"' {
		return "", false
	}
	return source[1 : len(source)-1], true
}

// expression parses an attribute once.
func (a *attribute) expression(j *job) *expression {
	if a.parsed == nil {
		a.parsed = j.prepare(a.parse())
	}
	return a.parsed
}

// parse returns an unknown value for an expression that does not parse, and lists its file as skipped.
func (a *attribute) parse() hclsyntax.Expression {
	if len(a.source) > maxExpression {
		a.file.Skip(errLongExpression)
		return unknownSyntax()
	}
	if plain, ok := parsePlain(a.source, a.line); ok {
		return plain
	}
	parsed, problems := hclsyntax.ParseExpression([]byte(a.source+"\n"), "", hcl.Pos{Line: a.line, Column: 1})
	if !problems.HasErrors() {
		return parsed
	}
	if !strings.Contains(a.source, target.Unknown) { // the gap in a generated file is no fault of its author
		a.file.Skip(tree.Invalid(a.line, "HCL"))
	}
	return unknownSyntax()
}

// parseTemplate parses the text of a template's file.
func parseTemplate(text string) (hclsyntax.Expression, bool) {
	if plain, ok := parsePlainTemplate(text, 1); ok {
		return plain, true
	}
	parsed, problems := hclsyntax.ParseTemplate([]byte(text), "", hcl.InitialPos)
	return parsed, !problems.HasErrors()
}

func unknownSyntax() hclsyntax.Expression { return &hclsyntax.LiteralValueExpr{Val: cty.DynamicVal} }

func (j *job) prepare(syntax hclsyntax.Expression) *expression {
	e := &expression{syntax: syntax}
	visit(syntax, func(node hclsyntax.Node) {
		switch n := node.(type) {
		case *hclsyntax.ScopeTraversalExpr:
			e.pick(n.Traversal)
		case *hclsyntax.RelativeTraversalExpr:
			e.pick(n.Traversal)
		case *hclsyntax.FunctionCallExpr:
			e.calls = append(e.calls, n.Name)
		case *hclsyntax.ConditionalExpr:
			makeChoice(n)
		case *hclsyntax.LiteralValueExpr:
			if isHugeNumber(n.Val) {
				n.Val = cty.DynamicVal
			}
		}
		j.meter(node)
	})
	slices.Sort(e.picked)
	e.picked = slices.Compact(e.picked)
	return e
}

// references returns the leading names of each reference, as var and sizes are in var.sizes[0].
func (e *expression) references() [][]string {
	if e.paths == nil {
		for _, traversal := range e.syntax.Variables() {
			e.paths = append(e.paths, leadingNames(traversal))
		}
	}
	return e.paths
}

func (e *expression) pick(traversal hcl.Traversal) {
	for _, step := range traversal {
		if attribute, ok := step.(hcl.TraverseAttr); ok {
			e.picked = append(e.picked, attribute.Name)
		}
	}
}

func leadingNames(traversal hcl.Traversal) []string {
	names := append(make([]string, 0, len(traversal)), traversal.RootName())
	for _, step := range traversal[1:] {
		attribute, ok := step.(hcl.TraverseAttr)
		if !ok {
			break
		}
		names = append(names, attribute.Name)
	}
	return names
}

// bare returns an expression without the brackets and the meters around it.
func bare(syntax hclsyntax.Expression) hclsyntax.Expression {
	switch e := syntax.(type) {
	case metered:
		return bare(e.Expression)
	case *hclsyntax.ParenthesesExpr:
		return bare(e.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return bare(e.Wrapped)
	}
	return syntax
}

func visit(syntax hclsyntax.Expression, look func(hclsyntax.Node)) {
	_ = hclsyntax.VisitAll(syntax, func(node hclsyntax.Node) hcl.Diagnostics { // look reports no problems
		look(node)
		return nil
	})
}
