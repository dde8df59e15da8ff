package terraform

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"trustmap/scanners/tree"
)

var files = []string{
	"a = 1\nb \"x\" y {\n  c = \"${d[\"}\"]}\" # }\n}\n",
	"one { line = [1, 2] }\nempty \"\" {}\n",
	"/* a\n comment */ a = /* b */ 1 // c\nb = (\n  1 + # )\n  2\n)\n",
	"a = <<-EOT\n  text ${x}\n  %{ if y }}%{ endif }\n  EOT\nb = 2\n",
	"a = <<E\n${f(<<E\ninner\nE\n)}\n$${ E\nE\nb = [<<X\nX\n]\n",
	"a = \"$${ \\\" %%{ $$ %\"\nb = \"${\n  x\n}\"\n",
	"a = { for k, v in x : k => v... if v < 2 }\nb = x.*.y[0]\né = 1\n",
	"a = 1\r\nb {\r\n  c = <<E\r\nx\r\nE\r\n}\r\n",
}

// FuzzOutline checks that the outline of a file that HCL accepts has HCL's blocks and attributes, at the same places.
func FuzzOutline(f *testing.F) {
	for _, file := range files {
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, text string) {
		root, err := outlineText(nil, text, 1)
		// Reading a file takes its byte-order mark off and makes a line feed of each line end.
		isUnread := strings.Contains(text, "\uFEFF") || strings.Contains(strings.ReplaceAll(text, "\r\n", ""), "\r")
		if errors.Is(err, tree.ErrTooDeep) || isUnread || !utf8.ValidString(text) || len(text) > maxOperators {
			return
		}
		file, problems := hclsyntax.ParseConfig([]byte(text), "", hcl.InitialPos)
		if problems.HasErrors() {
			return
		}
		if err != nil {
			t.Fatalf("HCL accepts %q, and the outline says %v", text, err)
		}
		got, want := listOutline(root), listBody(text, file.Body.(*hclsyntax.Body))
		if !slices.Equal(got, want) {
			t.Fatalf("the outline of %q is\n%q, and HCL's is\n%q", text, got, want)
		}
	})
}

func listOutline(b *block) []string {
	var items []string
	for _, a := range b.attributes {
		items = append(items, fmt.Sprintf("%d: %s = %s", a.line, a.name, strings.TrimSpace(a.source)))
	}
	slices.Sort(items)
	for _, inner := range b.blocks {
		items = append(items, fmt.Sprintf("%d: %s %d %q", inner.line, inner.kind, len(inner.labels), listOutline(inner)))
	}
	return items
}

func listBody(text string, body *hclsyntax.Body) []string {
	var items []string
	for _, a := range body.Attributes {
		place := hcl.Range{Start: a.Expr.StartRange().Start, End: a.SrcRange.End}
		place.Start = hcl.RangeOver(place, a.Expr.Range()).Start
		source := strings.TrimSpace(text[place.Start.Byte:place.End.Byte])
		items = append(items, fmt.Sprintf("%d: %s = %s", place.Start.Line, a.Name, source))
	}
	slices.Sort(items)
	for _, b := range body.Blocks {
		items = append(items, fmt.Sprintf("%d: %s %d %q", b.TypeRange.Start.Line, b.Type, len(b.Labels), listBody(text, b.Body)))
	}
	return items
}

func TestWhatWouldOverflowTheParserIsRefused(t *testing.T) {
	many := func(text string) string { return strings.Repeat(text, maxOperators+1) }
	for name, source := range map[string]string{
		"brackets":               many("["),
		"negations":              many("!") + "x",
		"divisions":              many("x/") + "x",
		"comparisons":            many("x==") + "x",
		"indexes":                "x" + many("[y]"),
		"negations in a heredoc": "<<E\n${" + many("!") + "x}\nE",
		"directives":             "<<E\n" + many("%{ if x }\n") + "E",
	} {
		if _, err := outlineText(nil, "a = "+source+"\n", 1); !errors.Is(err, tree.ErrTooDeep) {
			t.Errorf("%s: %v", name, err)
		}
	}
	for name, source := range map[string]string{
		"a long list":   "[" + many("-1,") + "]",
		"a long object": "{\n" + many("a-b = 1\n") + "}",
		"a long text":   "<<E\n" + many("- (a\n") + "E",
	} {
		if _, err := outlineText(nil, "a = "+source+"\n", 1); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}
