package terraform

import (
	"strings"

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
	isRemoved  bool // a removed block names it

	// What is the same each time that the block is read.
	sieved     *block
	showsFacts bool
}

// attribute is a name and the source of its expression, which is parsed only if it is needed.
type attribute struct {
	name, source string
	line         int
	file         *reader.Reader
	// hasShape is set if a string in the expression has the dots, slashes or colons of a host, a URL or an ARN.
	hasShape bool
	parsed   *expression
}

func (b *block) attribute(name string) *attribute {
	if b == nil {
		return nil
	}
	for _, a := range b.attributes {
		if a.name == name {
			return a
		}
	}
	return nil
}

// block returns the first nested block of a kind.
func (b *block) block(kind string) *block {
	if b == nil {
		return nil
	}
	for _, inner := range b.blocks {
		if inner.kind == kind {
			return inner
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

// maxItems bounds the blocks and attributes of one file.
const maxItems = 500_000

// outliner finds where each block and attribute of a file starts and ends, and leaves the expressions to HCL's parser.
// That parser manages 6.5 MB/s and dies of deep nesting, and few of a file's expressions can name a target.
type outliner struct {
	text      string
	at, line  int
	file      *reader.Reader
	err       error
	items     int
	hasShape  bool // of the attribute that is being read
	operators int  // that the place is nested in
}

func outline(file *reader.Reader) (*block, error) { return outlineText(file, file.Text, 1) }

// outlineText reads a text that starts on the given line of a file.
func outlineText(file *reader.Reader, text string, line int) (*block, error) {
	o := outliner{text: text, line: line, file: file}
	root := &block{file: file, line: line}
	o.body(root, 0)
	if !o.atEnd() {
		o.invalid(o.line)
	}
	return root, o.err
}

func (o *outliner) fail(err error) {
	if o.err == nil {
		o.err = err
	}
	o.at = len(o.text)
}

func (o *outliner) invalid(line int) { o.fail(tree.Invalid(line, "HCL")) }

func (o *outliner) atEnd() bool { return o.at >= len(o.text) }

func (o *outliner) next() byte {
	if o.at < len(o.text) {
		return o.text[o.at]
	}
	return 0
}

func (o *outliner) advance() { o.at = min(o.at+1, len(o.text)) }

func (o *outliner) startsWith(prefix string) bool { return strings.HasPrefix(o.text[o.at:], prefix) }

func (o *outliner) follows(suffix string) bool { return strings.HasSuffix(o.text[:o.at], suffix) }

func (o *outliner) restOfLine() string {
	line, _, _ := strings.Cut(o.text[o.at:], "\n")
	return line
}

// body reads attributes and blocks, and stops in front of a closing brace or at the end of the file.
func (o *outliner) body(b *block, depth int) {
	if depth > tree.MaxDepth {
		o.fail(tree.ErrTooDeep)
	}
	var few [16]*attribute // on the stack, so that most blocks get a list of the right size at once
	attributes := few[:0]
	for o.skipLines(); !o.atEnd() && o.next() != '}'; o.skipLines() {
		o.items++
		if o.items > maxItems {
			o.fail(tree.ErrTooMany)
		}
		line, name := o.line, o.name()
		o.skipSpace()
		switch {
		case name == "":
			o.invalid(line)
		case o.next() == '=':
			o.at++
			attributes = append(attributes, o.attribute(name, depth))
		default:
			b.blocks = append(b.blocks, o.block(name, line, depth))
		}
	}
	b.attributes = append(b.attributes, attributes...)
}

func (o *outliner) block(kind string, line, depth int) *block {
	b := &block{kind: kind, line: line, file: o.file}
	for o.next() == '"' || isNameByte(o.next()) {
		if len(b.labels) > tree.MaxDepth {
			o.fail(tree.ErrTooDeep)
		}
		b.labels = append(b.labels, o.name())
		o.skipSpace()
	}
	o.expect('{', line)
	o.body(b, depth+1)
	o.expect('}', line)
	return b
}

func (o *outliner) expect(c byte, line int) {
	if o.next() != c {
		o.invalid(line)
	}
	o.advance()
}

func (o *outliner) attribute(name string, depth int) *attribute {
	o.skipSpace()
	start, line := o.at, o.line
	o.hasShape, o.operators = false, 0
	end := o.expression('\n', depth)
	source := o.text[start:end]
	if source == "" || source[0] == '=' {
		o.invalid(line)
	}
	return &attribute{name: name, source: source, line: line, file: o.file, hasShape: o.hasShape}
}

// name reads an identifier or a quoted label.
func (o *outliner) name() string {
	if o.next() != '"' {
		return o.identifier()
	}
	start := o.at
	o.at++
	o.quoted(0)
	label, _ := unquote(o.text[start:o.at])
	return label
}

func (o *outliner) identifier() string {
	start := o.at
	for isNameByte(o.next()) {
		o.at++
	}
	return o.text[start:o.at]
}

func isNameByte(c byte) bool { return table.IsAlphanumeric(c) || c == '_' || c == '-' || c >= 0x80 }

func (o *outliner) skipLines() {
	for o.skipSpace(); o.next() == '\n'; o.skipSpace() {
		o.at++
		o.line++
	}
}

func (o *outliner) skipSpace() {
	for {
		switch o.next() {
		case ' ', '\t', '\r':
			o.at++
		case '#', '/':
			if !o.skipComment() {
				return
			}
		default:
			return
		}
	}
}

func (o *outliner) skipComment() bool {
	if o.next() == '#' || o.startsWith("//") {
		o.at += len(o.restOfLine())
		return true
	}
	if !o.startsWith("/*") {
		return false
	}
	comment, _, isClosed := strings.Cut(o.text[o.at+len("/*"):], "*/")
	if !isClosed {
		o.invalid(o.line)
		return false
	}
	o.at += len("/*") + len(comment) + len("*/")
	o.line += strings.Count(comment, "\n")
	return true
}
