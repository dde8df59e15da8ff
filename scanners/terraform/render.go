package terraform

import (
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"trustmap/internal/table"
	"trustmap/scanners/reader"
	"trustmap/scanners/target"
	"trustmap/scanners/tree"
)

// render returns a block as a tree of those attributes that are wanted or could name a target.
func (s *scope) render(b *block, each instance, wanted func(name string) bool) *tree.Node {
	node := &tree.Node{Kind: tree.Map, Line: b.line}
	for _, a := range b.attributes {
		if wanted(a.name) || couldName(a) {
			node.Children = append(node.Children, s.renderAttribute(a, each))
		}
	}
	for _, inner := range b.blocks {
		if inner.kind == "lifecycle" || inner.kind == "validation" || inner.kind == "required_providers" {
			continue
		}
		child, names := s.render(inner, each, wanted), append([]string{inner.kind}, inner.labels...)
		if inner.kind == "dynamic" {
			child, names = child.Get("content"), inner.labels
		}
		if len(child.Items()) == 0 || len(names) == 0 {
			continue
		}
		for i := len(names) - 1; i > 0; i-- {
			child = &tree.Node{Kind: tree.Map, Line: inner.line, Children: []*tree.Node{child.Under(names[i])}}
		}
		node.Children = append(node.Children, child.Under(names[0]))
	}
	return node
}

// couldName is the test that spares most expressions the parser. A value that is only passed on, under a name that
// says nothing, is read where it is defined.
func couldName(a *attribute) bool {
	switch a.name {
	case "description", "depends_on", "for_each", "count", "providers", "provider", "tags", "default_tags", "labels", "dashboard_body", "query",
		"query_string":
		return false
	}
	// Access rules name Kubernetes' API groups, which look like hosts, and nothing else but ARNs.
	if strings.Contains(a.source, "api_groups") || strings.HasSuffix(a.name, "policy") && !strings.Contains(a.source, "arn:") {
		return false
	}
	if a.hasShape {
		return true
	}
	if !strings.Contains(a.source, `"`) && !strings.Contains(a.source, "var.") && !strings.Contains(a.source, "local.") &&
		!strings.Contains(a.source, "each.") && (a.source[0] > '9' || len(a.source) != 12) {
		return false
	}
	if reader.Telling(a.name) {
		return true
	}
	for before, rest, more := strings.Cut(a.source, "="); more; before, rest, more = strings.Cut(rest, "=") { // the keys of an object
		key := strings.TrimRight(before, ` "`)
		if !strings.HasPrefix(strings.TrimLeft(rest, " "), "module.") && reader.Telling(key[strings.LastIndexAny(key, " \t\n{,\"")+1:]) {
			return true
		}
	}
	return false
}

func (s *scope) renderAttribute(a *attribute, each instance) *tree.Node {
	if text, ok := a.literal(); ok {
		return tree.Leaf(a.name, text, a.line)
	}
	return s.renderExpression(a.expression(), each).Under(a.name)
}

// transparent are the functions whose arguments are worth reading when their result is unknown.
var transparent = table.Set("jsonencode yamlencode merge concat compact flatten toset tolist tomap distinct try coalesce")

// renderExpression keeps what is known of a value that is not wholly so: the other items of a list, the host of a
// URL whose path is unknown, both sides of an undecided condition.
func (s *scope) renderExpression(expression hclsyntax.Expression, each instance) *tree.Node {
	line := expression.Range().Start.Line
	list := func(items ...hclsyntax.Expression) *tree.Node {
		node := &tree.Node{Kind: tree.List, Line: line}
		for _, item := range items {
			node.Children = append(node.Children, s.renderExpression(item, each))
		}
		return node
	}
	switch e := expression.(type) {
	case metered:
		return s.renderExpression(e.Expression, each)
	case *hclsyntax.ParenthesesExpr:
		return s.renderExpression(e.Expression, each)
	case *hclsyntax.TupleConsExpr:
		return list(e.Exprs...)
	case *hclsyntax.ObjectConsExpr:
		node := &tree.Node{Kind: tree.Map, Line: line}
		for _, item := range e.Items {
			key := renderValue(s.evaluate(item.KeyExpr, each), line)
			node.Children = append(node.Children, s.renderExpression(item.ValueExpr, each).Under(key.Text))
		}
		return node
	case *hclsyntax.TemplateExpr:
		var text strings.Builder
		for _, part := range e.Parts {
			if text.Len() < maxValue {
				text.WriteString(s.renderPart(part, each))
			}
		}
		if len(e.Parts) > 0 {
			line = e.Parts[0].Range().Start.Line // a heredoc starts on the next line
		}
		return tree.Leaf("", text.String(), line)
	case *hclsyntax.ConditionalExpr:
		switch condition := s.evaluate(e.Condition, each); {
		case condition.RawEquals(cty.True):
			return s.renderExpression(e.TrueResult, each)
		case condition.RawEquals(cty.False):
			return s.renderExpression(e.FalseResult, each)
		}
		return list(e.TrueResult, e.FalseResult)
	case *hclsyntax.FunctionCallExpr:
		if value := s.evaluate(e, each); value.IsWhollyKnown() || !transparent.Has(e.Name) {
			return renderValue(value, line)
		}
		return list(e.Args...)
	}
	return renderValue(s.evaluate(expression, each), line)
}

func (s *scope) renderPart(part hclsyntax.Expression, each instance) string {
	if literal, ok := part.(*hclsyntax.LiteralValueExpr); ok && literal.Val.Type() == cty.String {
		return literal.Val.AsString()
	}
	if node := renderValue(s.evaluate(part, each), 0); node.Kind == tree.Scalar {
		return node.Text
	}
	return target.Unknown
}

func renderValue(value cty.Value, line int) *tree.Node {
	node := tree.Leaf("", target.Unknown, line)
	switch {
	case !value.IsKnown() || value.IsNull():
	case value.Type() == cty.String:
		node.Text = value.AsString()
	case value.Type() == cty.Number:
		node.Text = value.AsBigFloat().Text('f', -1)
	case value.CanIterateElements():
		node.Kind, node.Text = tree.List, ""
		for key, element := range value.Elements() {
			child := renderValue(element, line)
			if value.Type().IsMapType() || value.Type().IsObjectType() {
				node.Kind, child.Key = tree.Map, key.AsString()
			}
			node.Children = append(node.Children, child)
		}
	}
	return node
}
