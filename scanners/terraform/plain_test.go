package terraform

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

var plainSources = []string{
	`var.a`, `"${var.a}"`, `"x-${var.a}.${var.b-c}"`, `""`, `true`, `null`, `0`, `"100% of $5"`, `"${""}${f("}")}"`,
	"[\n  \"a,b\", # one\n  var.a,\n]", `a[0].b["c"][d.e].f`, `f(a, g())[0]`, `(a).b`, "f(\na\n.b,\n)",
	`!a || b && c == d != e <= f + g * -h % 2 - i / j > k`, "a ? b ? 1 : 2 : c ? 3 : 4",
	"{\n  a = var.a,\n\n  \"b\" : \"c\" // one\n  null = 0\n  (d) = (\n1\n)\n  for = [\n]\n}",
	`[for x in y : x.z if x != ""]`, "{\n  for k, v in y :\n  k => v\n}", `[format, iffy]`,
	`"$${var.a}"`, `"a$${b}${c}$${"`, "<<-E\n  $${a}\n  E",
	"<<E\n\"${var.a}\\\n  E", "<<E\nE", "<<E\nxE\nE", "[<<-E\n    a\n \n      ${b} $c\n  E\n, d]", "<<-E\n  a\n${b}\nE",
}

var otherSources = []string{
	`[,]`, `"$$${var.a}"`, `"%{ if a }b%{ endif }"`, `"\n"`, `"${~ a}"`, `[for.a]`, `var.0`, `a[*].b`, `a.*.b`, `"a" "b"`,
	`1.5`, `1e3`, `f(a...)`, `a::b()`, `é`, "{\nfor = 0\n}", "{a = 1 b = 2}", "{a = b\n? 1 : 2}", `{for a in b : a}`, `"a`,
	"<<E\na", "<<-E\n  ${a}\n  E", "<<-E\n  ${f(\n)}\n  E", "<<-E\n \u00a0a\n  E",
}

func TestUsualExpressionsAreSparedHCLsParser(t *testing.T) {
	for _, source := range plainSources {
		if _, ok := parsePlain(source, 1); !ok {
			t.Errorf("%q is not taken for plain", source)
		}
	}
}

// FuzzPlain checks that what is built without HCL's parser is what that parser builds, as an expression or a template.
func FuzzPlain(f *testing.F) {
	for _, source := range append(plainSources, otherSources...) {
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		// Reading a file makes a line feed of each line end.
		if !utf8.ValidString(source) || strings.Contains(source, "\r") || len(source) > maxOperators {
			return
		}
		if plain, ok := parsePlain(source, 1); ok {
			parsed, problems := hclsyntax.ParseExpression([]byte(source+"\n"), "", hcl.InitialPos)
			requireSame(t, plain, parsed, problems)
		}
		if plain, ok := parsePlainTemplate(source, 1); ok {
			parsed, problems := hclsyntax.ParseTemplate([]byte(source), "", hcl.InitialPos)
			requireSame(t, plain, parsed, problems)
		}
	})
}

func requireSame(t *testing.T, plain, parsed hclsyntax.Expression, problems hcl.Diagnostics) {
	t.Helper()
	if problems.HasErrors() {
		t.Fatalf("HCL rejects it: %v", problems)
	}
	got, want := listSyntax(plain), listSyntax(parsed)
	if got != want {
		t.Fatalf("the syntax is\n%s\nand HCL's is\n%s", got, want)
	}
}

// listSyntax has a line for each node, with all that it holds but other nodes.
func listSyntax(syntax hclsyntax.Expression) string {
	var list strings.Builder
	visit(syntax, func(node hclsyntax.Node) {
		fmt.Fprintf(&list, "\n%d %T ", node.Range().Start.Line, node)
		switch n := node.(type) {
		case *hclsyntax.LiteralValueExpr:
			fmt.Fprintf(&list, "%#v", n.Val)
		case *hclsyntax.ScopeTraversalExpr:
			list.WriteString(listSteps(n.Traversal))
		case *hclsyntax.RelativeTraversalExpr:
			list.WriteString(listSteps(n.Traversal))
		case *hclsyntax.FunctionCallExpr:
			fmt.Fprint(&list, n.Name, len(n.Args), n.ExpandFinal)
		case *hclsyntax.BinaryOpExpr:
			fmt.Fprintf(&list, "%p", n.Op)
		case *hclsyntax.UnaryOpExpr:
			fmt.Fprintf(&list, "%p", n.Op)
		case *hclsyntax.ObjectConsKeyExpr:
			fmt.Fprint(&list, hcl.ExprAsKeyword(n), n.ForceNonLiteral)
		case *hclsyntax.ForExpr:
			fmt.Fprint(&list, n.KeyVar, ",", n.ValVar, n.KeyExpr == nil, n.CondExpr == nil, n.Group)
		case *hclsyntax.TemplateExpr:
			fmt.Fprint(&list, len(n.Parts))
		case *hclsyntax.TupleConsExpr:
			fmt.Fprint(&list, len(n.Exprs))
		case *hclsyntax.ObjectConsExpr:
			fmt.Fprint(&list, len(n.Items))
		}
	})
	return list.String()
}

func listSteps(traversal hcl.Traversal) string {
	var list string
	for _, step := range traversal {
		switch s := step.(type) {
		case hcl.TraverseRoot:
			list += s.Name
		case hcl.TraverseAttr:
			list += "." + s.Name
		case hcl.TraverseIndex:
			list += fmt.Sprintf("[%#v]", s.Key)
		}
	}
	return list
}
