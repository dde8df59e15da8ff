package azure

import (
	"strings"

	"trustmap/scanners/target"
)

// quoted reads a text in quotes.
func (p *parser) quoted() *expr {
	if !p.isARM && p.take("'''") {
		text := p.skipPast("'''")
		for strings.HasPrefix(p.rest(), "'") { // its last characters may be quotes
			p.at++
		}
		return literal(strings.TrimPrefix(text, "\n"))
	}
	p.expect("'")
	if p.isARM {
		return p.armText()
	}
	return p.interpolated()
}

// armText reads up to a quote that is not doubled.
func (p *parser) armText() *expr {
	parts := []string{p.skipPast("'")}
	for strings.HasPrefix(p.rest(), "'") {
		p.at++
		parts = append(parts, p.skipPast("'"))
	}
	return literal(strings.Join(parts, "'"))
}

// interpolated reads a text of one line, with its escapes and its ${expressions}.
func (p *parser) interpolated() *expr {
	var parts []*expr
	var text strings.Builder
	for {
		rest := p.rest()
		switch {
		case rest == "" || rest[0] == '\n':
			p.fail()
			return literal("")
		case rest[0] == '\'':
			p.at++
			return joined(append(parts, literal(text.String())))
		case rest[0] == '\\' && len(rest) > 1:
			text.WriteString(unescaped(rest[1]))
			p.at += 2
		case strings.HasPrefix(rest, "${"):
			p.at += 2
			parts = append(parts, literal(text.String()), p.expression())
			text.Reset()
			p.expect("}")
		default:
			text.WriteByte(rest[0])
			p.at++
		}
	}
}

func joined(parts []*expr) *expr {
	if len(parts) == 1 {
		return parts[0]
	}
	return call("join", node(opList, parts...), literal(""))
}

func unescaped(c byte) string {
	switch c {
	case 'n', 'r':
		return "\n"
	case 't':
		return "\t"
	case '\\', '\'', '$':
		return string(c)
	}
	return target.Unknown
}
