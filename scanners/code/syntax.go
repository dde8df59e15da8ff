package code

import (
	"slices"

	"trustmap/scanners/tree"
)

// form is the sort of an expression. All languages are parsed into these few.
type form uint8

const (
	unknownForm    form = iota // something not understood; its parts are still searched for calls
	stringForm                 // text
	numberForm                 // text
	nameForm                   // text
	memberForm                 // parts: the owner and the key
	callForm                   // parts: the function, and its arguments
	collectionForm             // parts: items, pairs and spreads
	pairForm                   // text: what stands between them; parts: a key and a value
	spreadForm                 // parts: the collection whose contents stand here
	templateForm               // parts: strings to join
	operatorForm               // text: the operator; parts: its operands
	conditionForm              // parts: the test, and the two branches
	functionForm               // parts: the parameters, and last the body
	blockForm                  // parts: statements, of which the last gives the value
	assignForm                 // text: how; parts: the target and the value
	loopForm                   // text: "keys" if a lone variable takes keys; parts: variables, the collection, and the body
	classForm                  // parts: the body
	importForm                 // text: the module
	returnForm                 // parts: the value
	clauseForm                 // opens an arm of a switch; parts: its patterns
	letForm                    // parts: pairs that may refer to each other, and last the body
)

// How a name is assigned, if not plainly.
const (
	declared = "declared" // a new variable of this block
	imported = "imported" // a value of another file, which is no setting of this one
)

// exportsName is the variable that stands for what a file exports or returns.
const exportsName = "exports"

type expression struct {
	text  string
	parts []*expression
	line  int
	form  form
}

func (x *expression) last() *expression { return x.parts[len(x.parts)-1] }

// maxPathLength is how many of a path's last names are kept.
const maxPathLength = 6

// path returns the names that lead to a function or a value: a.b(1).c gives a, b and c.
func (x *expression) path() []string {
	names := make([]string, 0, 3)
	for steps := 0; len(names) < maxPathLength && steps < 2*maxPathLength; steps++ {
		switch x.form {
		case nameForm, stringForm:
			return slices.Insert(names, 0, x.text)
		case memberForm:
			names = slices.Insert(names, 0, x.parts[1].text)
		case callForm:
		default:
			return names
		}
		x = x.parts[0]
	}
	return names
}

// cursor goes through the tokens in one pair of brackets.
type cursor struct {
	*parsing
	tokens []token
	at     int
}

// parsing is what the cursors of one file share.
type parsing struct {
	language Language
	depth    int
	err      error
	end      token
}

// maxNesting bounds the recursion over expressions, which nest without brackets too.
const maxNesting = 5 * tree.MaxDepth

// enter reports whether one more level may be read. If so, the caller must leave it.
func (c *cursor) enter() bool {
	if c.depth >= maxNesting || c.err != nil {
		c.err, c.at = tree.ErrTooDeep, len(c.tokens)
		return false
	}
	c.depth++
	return true
}

func (c *cursor) leave() { c.depth-- }

func (c *cursor) done() bool { return c.at >= len(c.tokens) }

func (c *cursor) peek() *token { return c.ahead(0) }

func (c *cursor) ahead(distance int) *token {
	if c.at+distance >= len(c.tokens) {
		return &c.end
	}
	return &c.tokens[c.at+distance]
}

func (c *cursor) next() *token {
	t := c.peek()
	c.at = min(c.at+1, len(c.tokens))
	return t
}

// accept passes the next token if it is one of the given ones.
func (c *cursor) accept(texts string) bool {
	if !c.peek().isAny(texts) {
		return false
	}
	c.at++
	return true
}

// onLine reports whether the current line has more tokens.
func (c *cursor) onLine() bool { return !c.done() && !c.peek().startsLine }

// node returns an expression on the line of its first part, or else of the token that was read last.
func (c *cursor) node(form form, text string, parts ...*expression) *expression {
	x := &expression{form: form, text: text, parts: parts}
	if len(parts) > 0 {
		x.line = parts[0].line
	} else if c.at > 0 {
		x.line = c.tokens[c.at-1].line
	}
	return x
}

func (c *cursor) unknown(parts ...*expression) *expression { return c.node(unknownForm, "", parts...) }

func (c *cursor) member(owner *expression, key string) *expression {
	return c.node(memberForm, "", owner, c.node(stringForm, key))
}

// stringLiteral takes the parser's way to read the code inside a string.
func (c *cursor) stringLiteral(t *token, code func(tokens []token) *expression) *expression {
	if t.kind == stringToken {
		return &expression{form: stringForm, text: t.text, line: t.line}
	}
	x := &expression{form: templateForm, line: t.line}
	for _, part := range t.parts {
		if part.kind == groupToken {
			x.parts = append(x.parts, code(part.parts))
		} else if part.text != "" {
			x.parts = append(x.parts, &expression{form: stringForm, text: part.text, line: t.line})
		}
	}
	return x
}

func parse(language Language, text string) (*expression, error) {
	spare := spareBuffers.Get().(*buffers)
	defer spareBuffers.Put(spare)
	tokens, err := tokenize(language, text, spare)
	if err != nil {
		return nil, err
	}
	c := cursor{parsing: &parsing{language: language}, tokens: tokens}
	if language == Nix {
		file := (&nixParser{c}).expression()
		return c.node(returnForm, "", file), c.err
	}
	file := (&parser{cursor: c}).statements("")
	return file, c.err
}
