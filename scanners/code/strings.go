package code

import (
	"strings"

	"trustmap/scanners/target"
)

// quoting is one way to write a string.
type quoting struct {
	closer    string // "" for a string that runs to the end of the text
	nests     byte   // an opening bracket that takes a closer of its own, as in %q(a (b))
	code      string // what opens code inside the string; it ends in a brace
	variables bool   // $name is a variable
	raw       bool   // a backslash is only a backslash
	oneLine   bool
}

// quoted reads a string whose opening has been passed.
func (l *lexer) quoted(q quoting) token {
	var parts []token
	var text strings.Builder
	opened, depth := l.currentLine(), 0
	addCode := func(tokens []token) {
		parts = append(parts, token{kind: stringToken, text: text.String()}, token{kind: groupToken, text: "(", parts: tokens})
		text.Reset()
	}
	for {
		rest := l.rest()
		escaped, length := l.escape(q, rest)
		if length > 0 {
			text.WriteString(escaped)
			l.at += length
			continue
		}
		switch {
		case rest == "" && q.closer != "", q.oneLine && rest[0] == '\n':
			l.fail(opened)
			return token{}
		case rest == "" || q.closer != "" && depth == 0 && strings.HasPrefix(rest, q.closer):
			l.at += len(q.closer)
			if parts == nil {
				return token{kind: stringToken, text: text.String()}
			}
			return token{kind: templateToken, parts: append(parts, token{kind: stringToken, text: text.String()})}
		case q.code != "" && strings.HasPrefix(rest, q.code):
			l.at += strings.IndexByte(q.code, '{') + 1
			addCode(l.tokens('}'))
		case q.variables && startsVariable(rest):
			addCode(l.variable())
		default:
			depth += q.nesting(rest[0])
			length := 1 + plainLength(rest[1:])
			text.WriteString(rest[:length])
			l.at += length
		}
	}
}

// plainLength counts the characters at the start of a text that mean only themselves in any string.
func plainLength(text string) int {
	for i := range len(text) {
		if !isWordByte(text[i]) && text[i] != ' ' {
			return i
		}
	}
	return len(text)
}

func (q quoting) nesting(c byte) int {
	switch {
	case q.nests == 0:
		return 0
	case c == q.nests:
		return 1
	case c == q.closer[0]:
		return -1
	}
	return 0
}

// escape returns what the escape at the start of a text stands for, and its length, which is 0 if there is none.
func (l *lexer) escape(q quoting, rest string) (text string, length int) {
	switch {
	case len(rest) < 2:
		return "", 0
	case q.code == "{" && strings.HasPrefix(rest, "{{"):
		return "{", 2
	case l.language == Nix && q.raw:
		return nixEscape(rest)
	case l.language == CSharp && q.raw && q.closer == `"` && strings.HasPrefix(rest, `""`):
		return `"`, 2
	case rest[0] != '\\' || q.raw:
		return "", 0
	}
	c := rest[1]
	switch {
	case c == 'n' || c == 'r' || c == 't':
		return " ", 2
	case c == 'x' || c == 'u' || c == 'U' || isDigit(c):
		return target.Unknown, 2
	case c == '\n':
		return "", 2
	case strings.IndexByte("\\\"'`$#/", c) >= 0 || strings.HasPrefix(rest[1:], q.closer):
		return rest[1:2], 2
	}
	return `\`, 1
}

func nixEscape(rest string) (text string, length int) {
	switch {
	case strings.HasPrefix(rest, "''$"):
		return "$", 3
	case strings.HasPrefix(rest, "'''"):
		return "''", 3
	case strings.HasPrefix(rest, `''\`) && len(rest) > 3:
		return rest[3:4], 4
	}
	return "", 0
}

func startsVariable(rest string) bool {
	return len(rest) > 1 && rest[0] == '$' && isWordByte(rest[1]) && !isDigit(rest[1])
}

// variable reads $name in a string. Groovy takes $a.b as a property, and PHP $a->b and $a[b].
func (l *lexer) variable() []token {
	start := l.at
	if l.language != PHP {
		start++
	}
	l.at += 1 + wordLength(l.rest()[1:])
	tokens := []token{{kind: nameToken, text: l.text[start:l.at]}}
	if l.language == PHP && (strings.HasPrefix(l.rest(), "->") || strings.HasPrefix(l.rest(), "[")) {
		return []token{{kind: opaqueToken}}
	}
	for l.language == Groovy && strings.HasPrefix(l.rest(), ".") && wordLength(l.rest()[1:]) > 0 {
		l.at++
		tokens = append(tokens, token{kind: operatorToken, text: "."}, token{kind: nameToken, text: l.name()})
	}
	return tokens
}

// literal reads a string or a regular expression, if one starts here.
func (l *lexer) literal(expectsValue bool) (token, bool) {
	rest := l.rest()
	if prefix, ok := l.stringPrefix(rest); ok {
		return l.ordinaryString(prefix), true
	}
	switch {
	case l.language == Nix:
		return l.nixLiteral(rest)
	case len(rest) < 3:
	case rest[0] == '/' && expectsValue && l.language.hasRegexps():
		return l.regexp()
	case rest[0] == '%' && expectsValue && l.language == Ruby:
		return l.percentLiteral(rest)
	case rest[0] == '~' && l.language == Elixir:
		return l.percentLiteral(rest)
	case rest[0] == '<' && (l.language == Ruby || l.language == PHP):
		return l.heredoc(rest)
	case rest[0] == ':' && l.language.hasEndBlocks():
		return l.symbol(rest)
	case rest[0] == '?' && expectsValue && l.language.hasEndBlocks() && rest[1] > ' ':
		l.at += 2
		return token{kind: opaqueToken}, true
	}
	return token{}, false
}

// stringPrefix returns the letters before an opening quote, as in f"" and $@"".
func (l *lexer) stringPrefix(rest string) (string, bool) {
	letters := ""
	switch l.language {
	case Python:
		letters = "rbfuRBFU"
	case CSharp:
		letters = "$@"
	case Kotlin:
		letters = "s"
	case Nix:
		return "", rest[0] == '"'
	}
	rest = rest[:min(len(rest), 3)]
	after := strings.TrimLeft(rest, letters)
	return strings.ToLower(rest[:len(rest)-len(after)]), after != "" && strings.IndexByte("\"'`", after[0]) >= 0
}

func (l *lexer) ordinaryString(prefix string) token {
	l.at += len(prefix)
	quote := l.rest()[:1]
	q := quoting{closer: quote}
	triple := strings.Repeat(quote, 3)
	if l.language != Ruby && l.language != Nix && strings.HasPrefix(l.rest(), triple) {
		q.closer = triple
	}
	l.at += len(q.closer)
	switch l.language {
	case Ruby, Elixir:
		q.code = when(quote != "'", "#{")
	case PHP:
		q.code, q.variables = when(quote != "'", "{$"), quote != "'"
	case Nix:
		q.code = "${"
	case Groovy, Kotlin:
		q.code, q.variables = when(quote == `"`, "${"), quote == `"`
		q.raw = l.language == Kotlin && len(q.closer) == 3
	case JavaScript:
		q.code, q.oneLine = when(quote == "`", "${"), quote != "`"
	case Python, CSharp:
		q.code, q.raw = when(strings.ContainsAny(prefix, "f$"), "{"), strings.Contains(prefix, "@")
		q.oneLine = len(q.closer) == 1 && !q.raw
	case Go:
		q.raw = quote == "`"
	}
	literal := l.quoted(q)
	if quote == "`" && l.language != JavaScript && l.language != Go { // the output of a command
		return token{kind: opaqueToken}
	}
	return literal
}

func when(holds bool, text string) string {
	if holds {
		return text
	}
	return ""
}
