package terraform

import (
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"trustmap/internal/table"
	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
)

// block is a block of an HCL file, or the file itself.
type block struct {
	kind       string
	labels     []string
	line       int
	file       *reader.Reader
	attributes []*attribute
	blocks     []*block
}

// attribute is a name and the source of its expression, which is parsed only if it is needed.
type attribute struct {
	name, source string
	line         int
	file         *reader.Reader
	// hasShape is set if a string in the expression has the dots, slashes or colons of a host, a URL or an ARN.
	hasShape bool
	parsed   hclsyntax.Expression
}

func (b *block) attribute(name string) *attribute {
	if b != nil {
		for _, a := range b.attributes {
			if a.name == name {
				return a
			}
		}
	}
	return nil
}

func (b *block) label(i int) string {
	if i < len(b.labels) {
		return b.labels[i]
	}
	return ""
}

// maxOperators bounds the nesting that HCL's parser can reach without brackets, as in !!!x or a?b:c?d:e.
const maxOperators = 2000

// outliner finds where each block and attribute of a file starts and ends, and leaves the expressions to HCL's parser.
// That parser manages 6.5 MB/s and dies of deep nesting, and few of a file's expressions can name a target.
type outliner struct {
	text      string
	at, line  int
	file      *reader.Reader
	err       error
	hasShape  bool
	operators int
	count     int
}

func outline(file *reader.Reader) (*block, error) {
	o := outliner{text: file.Text, line: 1, file: file}
	root := &block{file: file, line: 1}
	o.body(root, 0)
	return root, o.err
}

func (o *outliner) fail(err error) {
	if o.err == nil {
		o.err = err
	}
	o.at = len(o.text)
}

func (o *outliner) invalid(line int) { o.fail(tree.Invalid(line, "HCL")) }

func (o *outliner) next() byte {
	if o.at < len(o.text) {
		return o.text[o.at]
	}
	return 0
}

func (o *outliner) startsWith(prefix string) bool { return strings.HasPrefix(o.text[o.at:], prefix) }

// body reads attributes and blocks up to the closing brace, or to the end of the file at depth 0.
func (o *outliner) body(b *block, depth int) {
	if depth > tree.MaxDepth {
		o.fail(tree.ErrTooDeep)
	}
	for o.skipSpace(true); o.err == nil; o.skipSpace(true) {
		if o.at == len(o.text) || o.next() == '}' {
			if closed := o.next() == '}'; closed && depth == 0 {
				o.invalid(o.line)
			} else if !closed && depth > 0 {
				o.invalid(b.line)
			}
			o.at = min(o.at+1, len(o.text))
			return
		}
		if o.count++; o.count > 500_000 {
			o.fail(tree.ErrTooMany)
		}
		line, name := o.line, o.name()
		if o.skipSpace(false); name != "" && o.next() == '=' {
			o.at++
			b.attributes = append(b.attributes, o.attribute(name, depth))
			continue
		}
		inner := &block{kind: name, line: line, file: o.file}
		for label := o.name(); label != ""; label = o.name() {
			inner.labels = append(inner.labels, label)
			o.skipSpace(false)
		}
		if name == "" || o.next() != '{' {
			o.invalid(line)
			return
		}
		o.at++
		o.body(inner, depth+1)
		b.blocks = append(b.blocks, inner)
	}
}

// name reads an identifier or a quoted label.
func (o *outliner) name() string {
	start := o.at
	if o.next() == '"' {
		o.at++
		o.template(0)
		return strings.Trim(o.text[start:o.at], `"`)
	}
	for c := o.next(); table.IsAlphanumeric(c) || c == '_' || c == '-' || c >= 0x80; c = o.next() {
		o.at++
	}
	return o.text[start:o.at]
}

func (o *outliner) skipSpace(lines bool) {
	for {
		switch c := o.next(); {
		case c == ' ' || c == '\t' || c == '\r':
			o.at++
		case c == '\n' && lines:
			o.at, o.line = o.at+1, o.line+1
		case !o.skipComment():
			return
		}
	}
}

func (o *outliner) skipComment() bool {
	switch c := o.next(); {
	case c == '#' || c == '/' && o.startsWith("//"):
		if end := strings.IndexByte(o.text[o.at:], '\n'); end >= 0 {
			o.at += end
		} else {
			o.at = len(o.text)
		}
	case c == '/' && o.startsWith("/*"):
		comment, _, closed := strings.Cut(o.text[o.at+2:], "*/")
		if !closed {
			o.invalid(o.line)
			return false
		}
		o.at, o.line = o.at+len(comment)+4, o.line+strings.Count(comment, "\n")
	default:
		return false
	}
	return true
}

func (o *outliner) attribute(name string, depth int) *attribute {
	o.skipSpace(false)
	start, line := o.at, o.line
	o.hasShape, o.operators = false, 0
	o.expression('\n', depth)
	source := strings.TrimSpace(o.text[start:o.at])
	if source == "" || source[0] == '=' {
		o.invalid(line)
	}
	return &attribute{name: name, source: source, line: line, file: o.file, hasShape: o.hasShape}
}

// expression passes over an expression, and stops in front of the given closing bracket or line end.
func (o *outliner) expression(end byte, depth int) {
	if depth > tree.MaxDepth || o.operators > maxOperators {
		o.fail(tree.ErrTooDeep)
	}
	for line := o.line; o.err == nil; {
		c := o.next()
		if c == end || end == '\n' && (c == '}' || o.at == len(o.text)) {
			return
		}
		if (c == '#' || c == '/') && o.skipComment() {
			continue
		}
		if o.at == len(o.text) || c == ')' || c == ']' || c == '}' {
			o.invalid(line)
			return
		}
		switch o.at++; c {
		case '\n':
			o.line++
		case '"':
			o.template(depth)
		case '(':
			o.bracket(')', depth)
		case '[':
			o.bracket(']', depth)
		case '{':
			o.bracket('}', depth)
		case '<':
			o.heredoc()
		case '!', '-', '?', '*', '+', '&', '|':
			if o.operators++; o.operators > maxOperators {
				o.fail(tree.ErrTooDeep)
			}
		}
	}
}

func (o *outliner) bracket(end byte, depth int) {
	operators := o.operators
	o.expression(end, depth+1)
	o.at, o.operators = min(o.at+1, len(o.text)), operators
}

// template passes over the rest of a quoted string.
func (o *outliner) template(depth int) {
	for dots := 0; o.err == nil; {
		c := o.next()
		if c == '\n' || o.at == len(o.text) {
			o.invalid(o.line)
			return
		}
		switch o.at++; {
		case c == '"':
			return
		case c == '.' && o.next() > '9' || c == '.' && o.next() == '$':
			dots++
			o.hasShape = o.hasShape || dots > 1
		case c == '/':
			o.hasShape = o.hasShape || dots > 0 || o.next() == '/' || o.startsWith("subscriptions/") || strings.HasSuffix(o.text[:o.at], "projects/")
		case c == ':':
			o.hasShape = o.hasShape || dots > 0 || strings.HasSuffix(o.text[:o.at], "arn:")
		case c == '\\' || (c == '$' || c == '%') && o.next() == c:
			o.at = min(o.at+1, len(o.text))
		case (c == '$' || c == '%') && o.next() == '{':
			o.at, dots = o.at+1, max(dots, 1) // a variable may hold the rest of a host
			o.bracket('}', depth)
		}
	}
}

// heredoc passes over <<END ... END, if that is what the < just read starts.
func (o *outliner) heredoc() {
	if o.next() != '<' {
		return
	}
	o.at++
	line, start := o.line, o.at
	end := strings.TrimPrefix(o.name(), "-")
	rest := strings.TrimLeft(o.text[o.at:], " \t")
	for text := range strings.Lines(rest) {
		if strings.TrimSpace(text) == end && end != "" && o.line > line {
			o.at = len(o.text) - len(rest) + len(strings.TrimRight(text, "\n"))
			if o.hasShape = true; tree.CheckNesting(o.text[start:o.at]) != nil {
				o.fail(tree.ErrTooDeep)
			}
			return
		}
		o.line, rest = o.line+1, rest[len(text):]
	}
	o.invalid(line)
}
