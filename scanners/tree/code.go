package tree

import (
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/target"
)

// Dialect is a language made of brackets, names and string literals: Groovy, Kotlin, Bicep, HOCON, Ruby, and the
// languages of CDK programs. Go has parsers for none of them, and trustmap wants only their literals, each under the
// name before it: `maven { url = uri("x") }` gives maven/url/x. A name in a value's place becomes ${name}.
type Dialect struct {
	Slashes bool // comments are // and /* */
	Hashes  bool // comments are #
	Bare    bool // a value needs no quotes
}

// Parse returns the literals of a file.
func (d Dialect) Parse(text string) ([]*Node, error) {
	p := codeParser{Dialect: d, text: text, lines: lineCounter{text: text}}
	root := &Node{Kind: Map, Line: 1}
	for p.at < len(text) && p.err == nil {
		p.block(root, 0)
	}
	return []*Node{root}, p.err
}

type codeParser struct {
	Dialect
	text   string
	at     int
	lines  lineCounter
	values int
	err    error
}

// statement is what has been read since the last separator.
type statement struct {
	first, second, last string // names
	key                 string // set once = or : has been read
	assigned            bool
	value               *Node // the literal being joined with +
	joining             bool
}

var declarations = table.Set("param var val const let def")

// block reads into parent, up to a closing bracket.
func (p *codeParser) block(parent *Node, depth int) {
	if depth > MaxDepth {
		p.err = ErrTooDeep
	}
	var s statement
	for p.at < len(p.text) && p.err == nil {
		start, c := p.at, p.text[p.at]
		p.at++
		switch {
		case p.skipComment(start):
		case c == '"' || c == '\'' || c == '`':
			p.literal(parent, &s, p.quoted(start), start)
		case isNameByte(c):
			p.name(parent, &s, start)
		case c == '{' || c == '[' || c == '(':
			p.nested(parent, &s, c, depth)
		case c == '}' || c == ']' || c == ')':
			return
		case c == '=' || c == ':':
			p.assignment(parent, &s)
		case c == '+':
			s.joining = s.value != nil
		case c == ',' || c == ';' || c == '\n' && !s.joining && (!s.assigned || s.value != nil || s.last != "" || p.Bare):
			s = statement{}
		}
	}
}

func (p *codeParser) skipComment(start int) bool {
	rest, end := p.text[start:], "\n"
	switch {
	case p.Slashes && strings.HasPrefix(rest, "/*"):
		end = "*/"
	case (!p.Slashes || !strings.HasPrefix(rest, "//")) && (!p.Hashes || rest[0] != '#'):
		return false
	}
	if found := strings.Index(rest[1:], end); found >= 0 {
		p.at = start + found + len(end)
	} else {
		p.at = len(p.text)
	}
	return true
}

var unescape = strings.NewReplacer(`\"`, `"`, `\'`, `'`, `\$`, `$`, `\/`, `/`)

// quoted reads a string. One that is not closed on its line was an apostrophe, and ends there.
func (p *codeParser) quoted(start int) string {
	quote := p.text[start : start+1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(p.text[start:], triple) {
		quote = triple
	}
	from := start + len(quote)
	for p.at = from; p.at < len(p.text); p.at++ {
		switch c := p.text[p.at]; {
		case c == '\\':
			p.at++
		case strings.HasPrefix(p.text[p.at:], quote):
			p.at += len(quote)
			return unescape.Replace(p.text[from : p.at-len(quote)])
		case c == '\n' && len(quote) == 1 && quote != "`":
			return ""
		}
	}
	return ""
}

func (p *codeParser) literal(parent *Node, s *statement, text string, start int) {
	if s.joining && len(s.value.Text) < 4096 {
		s.value.Text, s.joining = s.value.Text+text, false
		return
	}
	s.value, s.joining = Leaf(s.name(), text, p.lines.at(start)), false
	p.add(parent, s.value)
}

func (p *codeParser) add(parent, child *Node) {
	parent.Children = append(parent.Children, child)
	if p.values++; p.values > maxValues {
		p.err = ErrTooMany
	}
}

func (s *statement) name() string {
	if s.assigned {
		return s.key
	}
	return s.last
}

func (p *codeParser) name(parent *Node, s *statement, start int) {
	for p.at < len(p.text) && (isNameByte(p.text[p.at]) || p.Bare && p.text[p.at] == '-') {
		p.at++
	}
	name, next := p.text[start:p.at], p.peek()
	switch {
	case s.joining && next == '(':
		p.literal(parent, s, target.Unknown, start)
	case s.joining || next == '+' || s.assigned && s.value == nil && strings.IndexByte(",;)]}\n", next) >= 0:
		if strings.Trim(name, "0123456789") != "" {
			name = "${" + name + "}"
		}
		p.literal(parent, s, name, start)
	case s.first == "":
		s.first, s.last = name, name
	case s.second == "":
		s.second, s.last = name, name
	default:
		s.last = name
	}
}

func (p *codeParser) peek() byte {
	if rest := strings.TrimLeft(p.text[p.at:], " \t"); rest != "" {
		return rest[0]
	}
	return '\n'
}

func (p *codeParser) assignment(parent *Node, s *statement) {
	if s.joining = false; s.assigned {
		if s.value != nil && strings.HasPrefix(s.value.Text, "${") { // it was the type in `name: string = "x"`
			s.value.Text = ""
		}
		s.value, s.last = nil, ""
		return
	}
	switch s.key = s.last; {
	case s.value != nil: // a quoted key, or the type of a Bicep resource
		s.key, s.value.Text, s.value = s.value.Text, "", nil
	case declarations.Has(s.first) && s.second != "":
		s.key = s.second
	case s.first == "export" && s.second != "const":
		s.key = s.second
	}
	s.assigned, s.last = true, ""
	if next := p.peek(); p.Bare && strings.IndexByte("\"{[\n", next) < 0 {
		rest := p.text[p.at:]
		end := strings.IndexAny(rest[:min(len(rest), 4096)]+"\n", "\n#,")
		value, _, _ := strings.Cut(rest[:end], " //")
		p.literal(parent, s, strings.ReplaceAll(strings.TrimSpace(value), `"`, ""), p.at)
		if p.at += end; strings.Count(value, "}") > strings.Count(value, "{") {
			s.value.Text = strings.TrimRight(s.value.Text, " }")
			p.at -= end - strings.LastIndexByte(value, '}')
		}
	}
}

// wrappers are the calls that only convert their argument.
var wrappers = table.Set("uri URI url URL string String jsii.String pulumi.String toLower listOf Some if")

func (p *codeParser) nested(parent *Node, s *statement, bracket byte, depth int) {
	node := &Node{Key: s.name(), Kind: Map, Line: p.lines.at(p.at)}
	if bracket == '[' {
		node.Kind = List
	}
	inner := node
	if bracket == '(' && s.assigned && s.last != "" && !wrappers.Has(s.last) {
		inner = &Node{Key: s.last, Kind: Map, Line: node.Line}
		node.Children = []*Node{inner}
	}
	p.add(parent, node)
	p.block(inner, depth+1)
	if len(node.Children) == 1 && node.Children[0].Kind == Scalar && node.Children[0].Key == "" && bracket == '(' {
		*node = *node.Children[0].Under(node.Key)
	}
	if bracket != '(' || s.assigned && s.last != "if" { // after maven("x"), a block is still maven's
		*s = statement{}
	} else if p.peek() != '{' {
		s.last = ""
	}
}

func isNameByte(c byte) bool {
	return table.IsAlphanumeric(c) || c == '_' || c == '.'
}
