package terraform

import (
	"strings"

	"trustmap/scanners/tree"
)

// maxOperators bounds the nesting that HCL's parser can reach without brackets, as in !!!x or a?b:c?d:e.
const maxOperators = 2000

// checkExpression fails on an expression that would nest HCL's parser too deeply.
func checkExpression(source string) error {
	o := outliner{text: source + ")"}
	o.expression(')', 0)
	return o.err
}

// checkTemplate does the same for the text of a template.
func checkTemplate(text string) error {
	o := outliner{text: text}
	for o.at < len(o.text) {
		o.templateLine(0)
	}
	return o.err
}

// interpolationLength returns where the ${...} that a text starts with ends, or else the text's length.
func interpolationLength(text string) int {
	o := outliner{text: text, at: min(len("${"), len(text))}
	o.bracket('}', 0)
	return o.at
}

// expression passes over an expression, and stops in front of the given closing bracket or line end. It returns
// where the expression ends without the spaces and comments after it.
func (o *outliner) expression(closing byte, depth int) int {
	if depth > tree.MaxDepth {
		o.fail(tree.ErrTooDeep)
	}
	line, outer, end := o.line, o.operators, o.at
	for o.err == nil {
		c := o.next()
		endsAttribute := closing == '\n' && (c == '}' || o.atEnd())
		if c == closing || endsAttribute {
			return end
		}
		if (c == '#' || c == '/') && o.skipComment() {
			continue
		}
		if o.atEnd() || c == ')' || c == ']' || c == '}' {
			o.invalid(line)
			return end
		}
		o.at++
		switch c {
		case ' ', '\t', '\r':
			continue
		case '\n':
			o.line++
		case '"':
			o.quoted(depth)
		case '(':
			o.bracket(')', depth)
		case '{':
			o.bracket('}', depth)
		case '[':
			o.countOperator()
			o.bracket(']', depth)
		case '<':
			o.countOperator()
			o.heredoc(depth)
		case '!', '-', '?', '*', '/', '%', '+', '&', '|', '>':
			o.countOperator()
		case ',':
			o.operators = outer
		case '=':
			o.equals(outer)
		}
		end = o.at
	}
	return end
}

// equals tells a comparison from the start of an object's next value, which nests no deeper than the one before.
func (o *outliner) equals(outer int) {
	isComparison := o.next() == '=' || o.at >= 2 && strings.IndexByte("=!<>", o.text[o.at-2]) >= 0
	if isComparison {
		o.countOperator()
	} else {
		o.operators = outer
	}
}

func (o *outliner) countOperator() {
	o.operators++
	if o.operators > maxOperators {
		o.fail(tree.ErrTooDeep)
	}
}

func (o *outliner) bracket(closing byte, depth int) {
	operators := o.operators
	o.expression(closing, depth+1)
	o.advance()
	o.operators = operators
}

// quoted passes over the rest of a quoted string, and notes whether it is shaped like a host, a URL or an ARN.
func (o *outliner) quoted(depth int) {
	dots := 0
	for o.err == nil {
		c := o.next()
		if c == '\n' || o.atEnd() {
			o.invalid(o.line)
			return
		}
		o.at++
		switch c {
		case '"':
			return
		case '\\':
			o.advance()
		case '.':
			if o.next() > '9' || o.next() == '$' {
				dots++
			}
			o.hasShape = o.hasShape || dots > 1 || o.startsWith("${") // which may hold a domain
		case '/':
			o.hasShape = o.hasShape || dots > 0 || o.next() == '/' || o.startsWith("subscriptions/") || o.follows("projects/")
		case ':':
			o.hasShape = o.hasShape || dots > 0 || o.follows("arn:")
		case '$', '%':
			if o.sequence(c, depth) {
				dots = max(dots, 1) // a variable may hold the rest of a host
			}
		}
	}
}

// sequence passes over ${...} or %{...}, if that is what the character just read starts. Doubled, it starts none.
func (o *outliner) sequence(c byte, depth int) bool {
	if o.next() == c && strings.HasPrefix(o.text[o.at+1:], "{") {
		o.at += 2
		return false
	}
	if o.next() != '{' {
		return false
	}
	if c == '%' { // directives nest without brackets
		o.countOperator()
	}
	o.at++
	o.bracket('}', depth)
	return true
}

// heredoc passes over <<END ... END, if that is what the < just read starts.
func (o *outliner) heredoc(depth int) {
	if o.next() != '<' {
		return
	}
	o.at++
	line := o.line
	marker := strings.TrimPrefix(o.identifier(), "-")
	o.hasShape = true
	for marker != "" && !o.atEnd() {
		o.templateLine(depth)
		text := o.restOfLine()
		if strings.TrimSpace(text) == marker {
			o.at += len(text)
			return
		}
	}
	o.invalid(line)
}

// templateLine passes over a line of a template and its end.
func (o *outliner) templateLine(depth int) {
	for !o.atEnd() {
		c := o.next()
		o.at++
		switch c {
		case '\n':
			o.line++
			return
		case '$', '%':
			o.sequence(c, depth)
		}
	}
}
