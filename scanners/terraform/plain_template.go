package terraform

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// parsePlainTemplate is parsePlain for the text of a template's file or of a heredoc.
func parsePlainTemplate(text string, line int) (hclsyntax.Expression, bool) {
	p := plainParser{outliner: outliner{text: text, line: line}}
	p.require(!strings.Contains(text, "\r") && !strings.HasPrefix(text, "\uFEFF"))
	syntax := p.template(hcl.Range{Start: hcl.Pos{Line: line}}, false)
	return syntax, p.err == nil
}

// template reads up to the closing quote, or else to the end of the text.
func (p *plainParser) template(place hcl.Range, isQuoted bool) hclsyntax.Expression {
	var parts []hclsyntax.Expression
	for interpolations := 0; ; interpolations++ {
		here := hcl.Range{Start: hcl.Pos{Line: p.line}}
		text := strings.ReplaceAll(p.literal(isQuoted), "$${", "${")
		isLast := !p.startsWith("${")
		if text != "" || isLast && len(parts) == 0 {
			parts = append(parts, &hclsyntax.LiteralValueExpr{Val: cty.StringVal(text), SrcRange: here})
		}
		if !isLast {
			p.at += len("${")
			line := p.line
			parts = append(parts, p.enclosed("}"))
			p.require(isQuoted || p.line == line) // its further lines are no part of a heredoc's indentation
			continue
		}
		p.require(!isQuoted || p.take(`"`))
		if len(parts) == 1 && interpolations == 1 { // "${var.list}" is the list itself
			return &hclsyntax.TemplateWrapExpr{Wrapped: parts[0], SrcRange: place}
		}
		return &hclsyntax.TemplateExpr{Parts: parts, SrcRange: place}
	}
}

// literal reads a template's text up to the next interpolation.
func (p *plainParser) literal(isQuoted bool) string {
	start := p.at
	for ; !p.atEnd(); p.advance() {
		switch p.next() {
		case '"':
			if isQuoted {
				return p.text[start:p.at]
			}
		case '$', '%':
			if p.startsWith("${") {
				return p.text[start:p.at]
			}
			if p.startsWith("$${") { // a script's own variable
				p.at += len("$$")
			}
			p.require(!p.startsWith("%{") && !p.startsWith("$$") && !p.startsWith("%%"))
		case '\\', '\r':
			p.require(!isQuoted)
		case '\n':
			p.require(!isQuoted)
			p.line++
		}
	}
	return p.text[start:]
}

// heredoc reads what follows <<.
func (p *plainParser) heredoc(place hcl.Range) hclsyntax.Expression {
	marker, isIndented := strings.CutPrefix(p.identifier(), "-")
	p.require(isPlainName(marker) && p.next() == '\n')
	p.advance()
	start := p.at
	for !p.atEnd() && strings.TrimSpace(p.restOfLine()) != marker {
		p.at += len(p.restOfLine())
		p.advance()
	}
	p.require(!p.atEnd())
	text := p.text[start:p.at]
	p.at += len(p.restOfLine())
	if isIndented {
		text = p.dedented(text)
		p.require(!strings.HasPrefix(text, "${")) // HCL keeps an empty text in front of it
	}
	syntax, ok := parsePlainTemplate(text, p.line+1)
	p.line += 1 + strings.Count(text, "\n")
	template, hasParts := syntax.(*hclsyntax.TemplateExpr)
	p.require(ok && hasParts)
	if hasParts {
		template.SrcRange = place
	}
	return syntax
}

// dedented takes the indentation that they share off the lines that are not blank.
func (p *plainParser) dedented(text string) string {
	shared := len(text)
	for line := range strings.Lines(text) {
		rest := strings.TrimLeft(line, " \t")
		if rest != "\n" {
			p.require(rest != "" && rest[0] > ' ' && rest[0] <= '~') // HCL knows more kinds of space
			shared = min(shared, len(line)-len(rest))
		}
	}
	var lines strings.Builder
	lines.Grow(len(text))
	for line := range strings.Lines(text) {
		if strings.TrimLeft(line, " \t") != "\n" {
			line = line[shared:]
		}
		lines.WriteString(line)
	}
	return lines.String()
}
