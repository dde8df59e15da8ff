package terraform

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"trustmap/internal/table"
)

// parsePlain builds the syntax of the expressions that most attributes have, many times faster than HCL's parser: a
// reference, a string with references in it, and a list of those.
func parsePlain(source string, line int) (hclsyntax.Expression, bool) {
	if len(source) > 1000 {
		return nil, false
	}
	place := hcl.Range{Start: hcl.Pos{Line: line}}
	if strings.HasPrefix(source, "[") && strings.HasSuffix(source, "]") {
		return plainList(source[1:len(source)-1], place)
	}
	return plainItem(source, place)
}

func plainList(items string, place hcl.Range) (hclsyntax.Expression, bool) {
	list := &hclsyntax.TupleConsExpr{SrcRange: place}
	for rest := items; strings.TrimSpace(rest) != ""; {
		var item string
		item, rest, _ = strings.Cut(rest, ",")
		trimmed := strings.TrimLeft(item, " \t\n")
		place.Start.Line += strings.Count(item[:len(item)-len(trimmed)], "\n")
		parsed, ok := plainItem(strings.TrimRight(trimmed, " \t\n"), place)
		if !ok {
			return nil, false
		}
		list.Exprs = append(list.Exprs, parsed)
		place.Start.Line += strings.Count(trimmed, "\n")
	}
	return list, true
}

func plainItem(source string, place hcl.Range) (hclsyntax.Expression, bool) {
	switch source {
	case "true", "false":
		return &hclsyntax.LiteralValueExpr{Val: cty.BoolVal(source == "true"), SrcRange: place}, true
	case "0":
		return &hclsyntax.LiteralValueExpr{Val: cty.Zero, SrcRange: place}, true
	}
	if text, isQuoted := unquote(source); isQuoted {
		return plainTemplate(text, place)
	}
	return plainReference(source, place)
}

func unquote(source string) (text string, isQuoted bool) {
	if len(source) < 2 || source[0] != '"' || source[len(source)-1] != '"' {
		return "", false
	}
	return source[1 : len(source)-1], true
}

func plainTemplate(text string, place hcl.Range) (hclsyntax.Expression, bool) {
	var parts []hclsyntax.Expression
	for text != "" {
		literal, rest, hasReference := strings.Cut(text, "${")
		if strings.ContainsAny(literal, "\"\\$%\n") {
			return nil, false
		}
		if literal != "" {
			parts = append(parts, &hclsyntax.LiteralValueExpr{Val: cty.StringVal(literal), SrcRange: place})
		}
		if !hasReference {
			break
		}
		inner, after, isClosed := strings.Cut(rest, "}")
		reference, ok := plainReference(inner, place)
		if !ok || !isClosed {
			return nil, false
		}
		if len(parts) == 0 && after == "" { // "${var.list}" is the list itself
			return reference, true
		}
		parts = append(parts, reference)
		text = after
	}
	return &hclsyntax.TemplateExpr{Parts: parts, SrcRange: place}, true
}

func plainReference(source string, place hcl.Range) (hclsyntax.Expression, bool) {
	root, rest, _ := strings.Cut(source, ".")
	if !isIdentifier(root) || table.MatchAny("true false null for", root) {
		return nil, false
	}
	traversal := append(make(hcl.Traversal, 0, 4), hcl.TraverseRoot{Name: root})
	for name := range strings.SplitSeq(rest, ".") {
		if !isIdentifier(name) {
			return nil, false
		}
		traversal = append(traversal, hcl.TraverseAttr{Name: name})
	}
	return &hclsyntax.ScopeTraversalExpr{Traversal: traversal, SrcRange: place}, true
}

func isIdentifier(name string) bool {
	for i := range len(name) {
		if !table.IsAlphanumeric(name[i]) && name[i] != '_' && name[i] != '-' {
			return false
		}
	}
	return name != "" && name[0] > '9'
}
