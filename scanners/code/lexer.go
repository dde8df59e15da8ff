package code

import (
	"slices"
	"strings"
	"sync"

	"trustmap/internal/table"
	"trustmap/scanners/tree"
)

type tokenKind uint8

const (
	endToken  tokenKind = iota // stands after the last token
	nameToken                  // also a keyword
	numberToken
	stringToken   // also a symbol
	templateToken // a string with code in it: its parts are strings and groups
	operatorToken
	groupToken  // brackets: the text is the opening one, and the parts are what they hold
	opaqueToken // a regular expression, or another literal that is never a name
)

type token struct {
	text       string
	parts      []token
	line       int
	indent     int // of its line
	kind       tokenKind
	startsLine bool
	spaced     bool // white space stands before it
}

// is reports whether the token is a given name, operator or opening bracket.
func (t *token) is(text string) bool {
	return t.text == text && (t.kind == nameToken || t.kind == operatorToken || t.kind == groupToken)
}

// isAny takes the texts separated by spaces.
func (t *token) isAny(texts string) bool {
	if !t.is(t.text) || !strings.Contains(texts, t.text) {
		return false
	}
	for text := range strings.SplitSeq(texts, " ") {
		if t.text == text {
			return true
		}
	}
	return false
}

func (t *token) isString() bool { return t.kind == stringToken || t.kind == templateToken }

// lexer is the one tokenizer. It matches brackets as it goes, so that no fault of the parser reaches beyond a pair.
type lexer struct {
	language Language
	text     string
	at       int
	depth    int
	count    int // of tokens
	err      error
	*buffers

	counted, line int // the line at an offset that was passed
	heredocEnd    int // where reading goes on after this line, if the line opens a here document
}

// buffers hold the tokens of one file, and are used again once it is parsed.
type buffers struct {
	open   []token // the tokens so far of the groups that are being read, outermost first
	closed []token // those of the other groups
}

var spareBuffers = sync.Pool{New: func() any { return new(buffers) }}

// maxTokens bounds the memory that one file takes: a token and its expression cost some hundred bytes.
const maxTokens = 200_000

func tokenize(language Language, text string, into *buffers) ([]token, error) {
	into.closed = into.closed[:0]
	l := &lexer{language: language, text: text, line: 1, buffers: into}
	if language == PHP {
		l.skipPast("<?")
	}
	tokens := l.tokens(0)
	return tokens, l.err
}

func (l *lexer) rest() string { return l.text[l.at:] }

func (l *lexer) currentLine() int {
	l.line += strings.Count(l.text[l.counted:l.at], "\n")
	l.counted = l.at
	return l.line
}

func (l *lexer) fail(line int) {
	if l.err == nil {
		l.err = tree.Invalid(line, l.language.String())
	}
	l.at = len(l.text)
}

// skipPast goes on after a mark, or to the end if there is none.
func (l *lexer) skipPast(mark string) {
	_, after, _ := strings.Cut(l.rest(), mark)
	l.at = len(l.text) - len(after)
}

func (l *lexer) skipToLineEnd() { l.at += len(table.Before(l.rest(), "\n")) }

// tokens reads up to and including a closing bracket, or to the end if that is 0.
func (l *lexer) tokens(closer byte) []token {
	l.depth++
	defer func() { l.depth-- }()
	if l.depth > tree.MaxDepth {
		l.err = tree.ErrTooDeep
	}
	first := len(l.open)
	opened, indent, previous := l.currentLine(), 0, &token{}
	for l.err == nil {
		start := l.at
		lineStart := l.skipSpace()
		if l.at == len(l.text) {
			break
		}
		if closer != 0 && l.text[l.at] == closer {
			l.at++
			return l.closeGroup(first)
		}
		if lineStart >= 0 {
			indent = l.at - lineStart
		}
		line, spaced := l.currentLine(), l.at > start
		next := l.token(previous, spaced, lineStart >= 0)
		next.line, next.indent, next.startsLine, next.spaced = line, indent, lineStart >= 0, spaced
		l.open = append(l.open, next)
		previous = &l.open[len(l.open)-1]
		l.count++
		if l.count > maxTokens {
			l.err = errTooMuch
		}
	}
	if closer != 0 {
		l.fail(opened)
	}
	return l.closeGroup(first)
}

func (l *lexer) closeGroup(first int) []token {
	tokens := l.open[first:]
	l.open = l.open[:first]
	if len(l.closed)+len(tokens) > cap(l.closed) { // the earlier groups stay where they are
		l.closed = make([]token, 0, 2*cap(l.closed)+len(tokens))
	}
	start := len(l.closed)
	l.closed = append(l.closed, tokens...)
	return slices.Clip(l.closed[start:])
}

// skipSpace passes white space and comments. It returns where the last line that it entered starts, or -1.
func (l *lexer) skipSpace() (lineStart int) {
	lineStart = -1
	for l.at < len(l.text) {
		rest := l.rest()
		switch {
		case rest[0] == '\n':
			l.at = max(l.at+1, min(l.heredocEnd, len(l.text)))
			lineStart = l.at
		case rest[0] <= ' ':
			l.at++
		case strings.HasPrefix(rest, "\\\n"):
			l.at += 2
		case !l.skipComment(rest):
			return lineStart
		}
	}
	return lineStart
}

func (l *lexer) skipComment(rest string) bool {
	isRubyLine := l.language == Ruby && (l.at == 0 || l.text[l.at-1] == '\n')
	switch {
	case l.language == PHP && strings.HasPrefix(rest, "#["): // an attribute
		return false
	case rest[0] == '#' && l.language.hasHashComments(), l.at == 0 && strings.HasPrefix(rest, "#!"):
		l.skipToLineEnd()
	case strings.HasPrefix(rest, "//") && l.language.hasSlashComments():
		l.skipToLineEnd()
	case strings.HasPrefix(rest, "/*") && l.language.hasBlockComments():
		l.at += 2
		l.skipPast("*/")
	case l.language == PHP && strings.HasPrefix(rest, "?>"):
		l.skipPast("<?")
	case isRubyLine && strings.HasPrefix(rest, "=begin"):
		l.skipPast("\n=end")
	case isRubyLine && strings.HasPrefix(rest, "__END__"):
		l.at = len(l.text)
	default:
		return false
	}
	return true
}

func (l *lexer) token(previous *token, spaced, startsLine bool) token {
	if literal, ok := l.literal(startsLine || l.expectsValue(previous, spaced)); ok {
		return literal
	}
	c := l.text[l.at]
	switch {
	case c == '(' || c == '[' || c == '{':
		l.at++
		return token{kind: groupToken, text: l.text[l.at-1 : l.at], parts: l.tokens(closerOf(c))}
	case c == ')' || c == ']' || c == '}':
		l.fail(l.currentLine())
		return token{}
	case isDigit(c):
		return token{kind: numberToken, text: l.name()}
	case l.startsName(c):
		return token{kind: nameToken, text: l.name()}
	}
	return token{kind: operatorToken, text: l.operator()}
}

// expectsValue tells a regular expression from a division, and %w[] from a remainder.
func (l *lexer) expectsValue(previous *token, spaced bool) bool {
	switch previous.kind {
	case endToken:
		return true
	case operatorToken:
		return !previous.isAny("++ -- .")
	case nameToken:
		isArgument := l.language.hasCommands() && spaced && l.at+1 < len(l.text) && l.text[l.at+1] != ' '
		return isArgument || previous.isAny("return when case if unless and or not")
	}
	return false
}

func closerOf(opener byte) byte {
	switch opener {
	case '(':
		return ')'
	case '[':
		return ']'
	case '{':
		return '}'
	case '<':
		return '>'
	}
	return opener
}

func isDigit(c byte) bool    { return '0' <= c && c <= '9' }
func isWordByte(c byte) bool { return table.IsAlphanumeric(c) || c == '_' || c >= 0x80 }

func wordLength(text string) int {
	for i := range len(text) {
		if !isWordByte(text[i]) {
			return i
		}
	}
	return len(text)
}

func (l *lexer) startsName(c byte) bool {
	return isWordByte(c) || c == '$' && l.language != Nix || c == '@' && l.language.hasEndBlocks()
}

func (l *lexer) name() string {
	start := l.at
	for l.at++; l.at < len(l.text); l.at++ {
		if !l.continuesName(l.rest()) {
			break
		}
	}
	name := l.text[start:l.at]
	if l.language == Ruby && name == "$" && l.at < len(l.text) {
		l.at++ // one of the globals such as $' and $:
	}
	return name
}

func (l *lexer) continuesName(rest string) bool {
	switch rest[0] {
	case '-', '\'':
		return l.language == Nix
	case '?', '!':
		return l.language.hasEndBlocks() && !strings.HasPrefix(rest[1:], "=")
	}
	return isWordByte(rest[0])
}

// operators are those of several characters, the longest first.
const operators = "=== !== ... ||= ??= &&= <=> == != <= >= => -> <- && || ?? ?. ?: &. " +
	":: := += -= .= ++ -- ** // << <> |> =~ !~ .."

func (l *lexer) operator() string {
	rest, length := l.rest(), 1
	if len(rest) > 1 && strings.IndexByte("=.|?&>-:+*/<~", rest[1]) >= 0 {
		for operator := range strings.SplitSeq(operators, " ") {
			if strings.HasPrefix(rest, operator) {
				length = len(operator)
				break
			}
		}
	}
	l.at += length
	return rest[:length]
}
