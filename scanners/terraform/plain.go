package terraform

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"trustmap/internal/table"
)

// maxPlain is the length of the longest source that is tried.
const maxPlain = 8000

// The characters that can mean something in a template.
const (
	notPlainInQuotes  = "\"\\$%\r\n"
	notPlainInHeredoc = "$%\r"
)

// parsePlain builds the syntax of the expressions that most attributes have, many times faster than HCL's parser: a
// reference, a string with references in it, and a list or an object of those.
func parsePlain(source string, line int) (hclsyntax.Expression, bool) {
	if len(source) > maxPlain {
		return nil, false
	}
	place := hcl.Range{Start: hcl.Pos{Line: line}}
	if strings.HasPrefix(source, "[") && strings.HasSuffix(source, "]") {
		return plainList(source[1:len(source)-1], place)
	}
	if strings.HasPrefix(source, "{\n") && strings.HasSuffix(source, "}") {
		return plainObject(source[1:len(source)-1], place)
	}
	if strings.HasPrefix(source, "<<") {
		return plainHeredoc(source[2:], place)
	}
	return plainItem(source, place)
}

// plainObject takes one key and its value on each line.
func plainObject(lines string, place hcl.Range) (hclsyntax.Expression, bool) {
	object := &hclsyntax.ObjectConsExpr{SrcRange: place}
	for line := range strings.SplitSeq(lines, "\n") {
		here := place
		place.Start.Line++
		line = strings.Trim(line, " \t")
		if line == "" {
			continue
		}
		name, source, _ := strings.Cut(strings.TrimSuffix(line, ","), "=")
		key, isKey := plainKey(strings.TrimRight(name, " "), here)
		value, isValue := plainItem(strings.TrimLeft(source, " "), here)
		if !isKey || !isValue {
			return nil, false
		}
		object.Items = append(object.Items, hclsyntax.ObjectConsItem{KeyExpr: key, ValueExpr: value})
	}
	return object, true
}

func plainKey(name string, place hcl.Range) (hclsyntax.Expression, bool) {
	text, isQuoted := unquote(name)
	if isQuoted {
		return plainTemplate(text, notPlainInQuotes, place)
	}
	return &hclsyntax.LiteralValueExpr{Val: cty.StringVal(name), SrcRange: place}, isIdentifier(name) && name != "for"
}

func plainHeredoc(source string, place hcl.Range) (hclsyntax.Expression, bool) {
	marker, text, _ := strings.Cut(source, "\n")
	text, last, _ := strings.Cut(text, marker)
	text = strings.TrimRight(text, " ")
	if !isIdentifier(marker) || last != "" || !strings.HasSuffix(source, marker) || !strings.HasSuffix(text, "\n") {
		return nil, false
	}
	place.Start.Line++
	return plainTemplate(text, notPlainInHeredoc, place)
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
	text, isQuoted := unquote(source)
	if isQuoted {
		return plainTemplate(text, notPlainInQuotes, place)
	}
	return plainReference(source, place)
}

func unquote(source string) (text string, isQuoted bool) {
	if len(source) < 2 || source[0] != '"' || source[len(source)-1] != '"' {
		return "", false
	}
	return source[1 : len(source)-1], true
}

func plainTemplate(text, notPlain string, place hcl.Range) (hclsyntax.Expression, bool) {
	var parts []hclsyntax.Expression
	for text != "" {
		literal, rest, hasReference := strings.Cut(text, "${")
		if strings.ContainsAny(literal, notPlain) {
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
