// Package directive cuts the configuration of web servers and proxies into directives.
//
// It keeps no tree and checks no balance, since a template opens a block in each arm of a condition and closes it once.
package directive

import (
	"strings"

	"trustmap/scanners/tree"
	"trustmap/scanners/vars"
)

// Syntax is how a directive ends.
type Syntax uint8

// The syntaxes.
const (
	Semicolons Syntax = iota // nginx
	Lines                    // Apache, Caddy and HAProxy; a brace counts only where it is a word of its own
)

// Directive is a name with its arguments.
type Directive struct {
	Words      []*tree.Node // never empty
	Depth      int          // how many blocks are around it
	OpensBlock bool
}

// Name returns the first word in lower case.
func (d Directive) Name() string { return strings.ToLower(d.Words[0].Text) }

// From returns the words from a position on.
func (d Directive) From(position int) []*tree.Node { return d.Words[min(position, len(d.Words)):] }

// Word returns the word at a position, or nil.
func (d Directive) Word(position int) *tree.Node {
	if position >= len(d.Words) {
		return nil
	}
	return d.Words[position]
}

type parser struct {
	syntax     Syntax
	text       string
	line       int
	depth      int
	words      []*tree.Node
	directives []Directive
}

// Parse returns a text's directives in order.
func Parse(syntax Syntax, text string) []Directive {
	p := &parser{syntax: syntax, text: text, line: 1}
	for p.text != "" {
		p.step()
	}
	p.end(false)
	return p.directives
}

func (p *parser) step() {
	c := p.text[0]
	switch {
	case strings.HasPrefix(p.text, "\\\n"):
		p.pass(2)
	case c == '\n' && p.syntax == Lines, c == ';' && p.syntax == Semicolons:
		p.pass(1)
		p.end(false)
	case c <= ' ':
		p.pass(1)
	case c == '#':
		comment, _, _ := strings.Cut(p.text, "\n")
		p.pass(len(comment))
	case c == '"' || c == '\'' && p.syntax == Semicolons:
		p.quoted()
	default:
		p.word()
	}
}

func (p *parser) pass(length int) string {
	passed := p.text[:length]
	p.text, p.line = p.text[length:], p.line+strings.Count(passed, "\n")
	return passed
}

func (p *parser) end(opensBlock bool) {
	if len(p.words) > 0 {
		p.directives = append(p.directives, Directive{Words: p.words, Depth: p.depth, OpensBlock: opensBlock})
	}
	p.words = nil
}

// quoted reads a string. One that is never closed takes the rest of the text with it, as it does for the server.
func (p *parser) quoted() {
	for i := 1; i < len(p.text); i++ {
		switch p.text[i] {
		case '\\':
			i++
		case p.text[0]:
			line := p.line
			p.words = append(p.words, tree.Leaf("", p.pass(i + 1)[1:i], line))
			return
		}
	}
	p.pass(len(p.text))
}

func (p *parser) word() {
	line := p.line
	text := p.pass(p.wordLength())
	switch text {
	case "{":
		p.end(true)
		p.depth++
	case "}":
		p.end(false)
		p.depth = max(p.depth-1, 0)
	default:
		p.words = append(p.words, tree.Leaf("", text, line))
	}
}

// maxReference bounds the search for the end of a variable, which may hold spaces and braces.
const maxReference = 200

func (p *parser) wordLength() int {
	for i := 0; i < len(p.text); i++ {
		c := p.text[i]
		switch {
		case c <= ' ' || p.syntax == Semicolons && strings.IndexByte(";{}", c) >= 0:
			return max(i, 1)
		case c == '$' || c >= 0xEE: // a variable, or what is left of a template's action
			if reference, ok := vars.Next(p.text[i:min(i+maxReference, len(p.text))], 0); ok && reference.Start == 0 {
				i += reference.End - 1
			}
		}
	}
	return len(p.text)
}
