package tree

import (
	"strings"

	"trustmap/internal/table"
)

// HOCON parses HOCON. It fails on no syntax, so that it also serves the other .conf files made of names and values.
func HOCON(text string) ([]*Node, error) {
	p := hoconParser{text: text, lines: lineCounter{text: text}}
	root := &Node{Kind: Map, Line: 1}
	for p.at < len(text) && p.err == nil {
		p.contents(root, 0)
	}
	return []*Node{root}, p.err
}

type hoconParser struct {
	text   string
	at     int
	lines  lineCounter
	values int
	err    error
}

func (p *hoconParser) rest() string { return p.text[p.at:] }

func (p *hoconParser) startsWithAny(characters string) bool {
	return p.at < len(p.text) && strings.IndexByte(characters, p.text[p.at]) >= 0
}

func (p *hoconParser) skip(characters string) {
	p.at = len(p.text) - len(strings.TrimLeft(p.rest(), characters))
}

// startsComment leaves the slashes of a URL alone, which other formats do not quote.
func (p *hoconParser) startsComment() bool {
	return p.startsWithAny("#") || strings.HasPrefix(p.rest(), "//") && !strings.HasSuffix(p.text[:p.at], ":")
}

// contents reads into a map or a list, up to its closing bracket.
func (p *hoconParser) contents(parent *Node, depth int) {
	if depth > MaxDepth {
		p.err = ErrTooDeep
	}
	for p.err == nil {
		p.skip(" \t\n,")
		switch {
		case p.at == len(p.text):
			return
		case p.startsComment() || p.startsWithAny(";"):
			p.at += len(table.Before(p.rest(), "\n"))
		case p.startsWithAny("}]"):
			p.at++
			return
		case parent.Kind == List:
			p.add(parent, p.value("", depth))
		default:
			key := p.scalar("=:+ \t")
			p.skip(" \t=:+>")
			p.add(parent, p.value(key, depth))
		}
	}
}

func (p *hoconParser) add(parent, child *Node) {
	parent.Children = append(parent.Children, child)
	p.values++
	if p.values > maxValues {
		p.err = ErrTooMany
	}
}

func (p *hoconParser) value(key string, depth int) *Node {
	node := &Node{Key: key, Line: p.lines.at(p.at)}
	switch {
	case p.startsWithAny("{"):
		node.Kind = Map
	case p.startsWithAny("["):
		node.Kind = List
	default:
		node.Text = strings.TrimRight(p.scalar(""), " \t;")
		return node
	}
	p.at++
	p.contents(node, depth+1)
	return node
}

// scalar joins strings, bare words and substitutions, up to the end of a value or one of some more characters.
func (p *hoconParser) scalar(enders string) string {
	var text strings.Builder
	for p.at < len(p.text) && !p.startsWithAny("\n,{}[]") && !p.startsWithAny(enders) && !p.startsComment() {
		rest := p.rest()
		switch {
		case strings.HasPrefix(rest, `"""`):
			content, after, _ := strings.Cut(rest[3:], `"""`)
			text.WriteString(content)
			p.at = len(p.text) - len(after)
		case rest[0] == '"':
			text.WriteString(p.quoted())
		case strings.HasPrefix(rest, "${"):
			name := table.Before(rest[2:], "}\n")
			text.WriteString("${" + strings.TrimPrefix(name, "?") + "}")
			p.at = min(p.at+len("${}")+len(name), len(p.text))
		default:
			text.WriteByte(rest[0])
			p.at++
		}
	}
	return strings.Trim(text.String(), "'")
}

// quoted reads a string. One that is not closed on its line gives nothing.
func (p *hoconParser) quoted() string {
	start := p.at + 1
	for p.at = start; p.at < len(p.text) && p.text[p.at] != '\n'; p.at++ {
		if p.text[p.at] == '"' {
			p.at++
			return strings.ReplaceAll(p.text[start:p.at-1], `\/`, "/")
		}
		if p.text[p.at] == '\\' && p.at+1 < len(p.text) {
			p.at++
		}
	}
	return ""
}
