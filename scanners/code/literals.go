package code

import (
	"strings"

	"trustmap/internal/table"
)

// maxRegexp bounds the search for the end of a regular expression, so that a text of slashes takes linear time.
const maxRegexp = 600

// regexp reads /.../, if it ends on its line.
func (l *lexer) regexp() (token, bool) {
	rest, inClass := l.rest(), false
	for i := 1; i < min(len(rest), maxRegexp); i++ {
		switch rest[i] {
		case '\\':
			i++
		case '[', ']':
			inClass = rest[i] == '['
		case '\n':
			if l.language != Ruby {
				return token{}, false
			}
		case '/':
			if !inClass {
				l.at += i + 1 + wordLength(rest[i+1:])
				return token{kind: opaqueToken}, true
			}
		}
	}
	return token{}, false
}

// percentLiteral reads Ruby's %w[a b] and its relatives, and Elixir's sigils, such as ~w(a b).
func (l *lexer) percentLiteral(rest string) (token, bool) {
	start := 1 + wordLength(rest[1:])
	sort := rest[1:start]
	if start == len(rest) || len(sort) > 1 || strings.IndexByte("([{<|!/\"'", rest[start]) < 0 {
		return token{}, false
	}
	q := quoting{closer: string(closerOf(rest[start]))}
	switch {
	case strings.HasPrefix(rest[start:], `"""`):
		q.closer = `"""`
	case l.language == Ruby && q.closer[0] != rest[start]:
		q.nests = rest[start]
	}
	// A capital turns interpolation on in Ruby, and off in Elixir.
	if sort == "" || (sort == strings.ToUpper(sort)) == (l.language == Ruby) {
		q.code = "#{"
	}
	line := l.currentLine()
	l.at += start + len(q.closer)
	literal := l.quoted(q)
	l.at += wordLength(l.rest())
	switch strings.ToLower(sort) {
	case "w", "i":
		return wordList(literal, line), true
	case "", "q", "s", "c":
		return literal, true
	}
	return token{kind: opaqueToken}, true
}

// wordList cuts a string at its white space, into the tokens of a list.
func wordList(literal token, line int) token {
	list, word := token{kind: groupToken, text: "["}, token{kind: templateToken}
	endWord := func() {
		if word.line = line; word.parts != nil {
			list.parts = append(list.parts, word, token{kind: operatorToken, text: ","})
		}
		word.parts = nil
	}
	parts := literal.parts
	if literal.kind == stringToken {
		parts = []token{literal}
	}
	for _, part := range parts {
		if part.kind == groupToken {
			word.parts = append(word.parts, part)
			continue
		}
		for text := part.text; text != ""; {
			length := len(table.Before(text, " \t\n"))
			if length == 0 {
				endWord()
				line += strings.Count(text[:1], "\n")
				text = text[1:]
				continue
			}
			word.parts = append(word.parts, token{kind: stringToken, text: text[:length]})
			text = text[length:]
		}
	}
	endWord()
	return list
}

// heredoc reads Ruby's <<~NAME and PHP's <<<NAME. The rest of the opening line is read after it.
func (l *lexer) heredoc(rest string) (token, bool) {
	mark, ok := strings.CutPrefix(rest, "<<")
	unquoted := strings.TrimLeft(mark[:min(len(mark), 80)], "<~-'\"")
	opening, name := mark[:min(len(mark), 80)-len(unquoted)], unquoted[:wordLength(unquoted)]
	isShift := opening == "" && (name != strings.ToUpper(name) || name < "A")
	if !ok || name == "" || isShift {
		return token{}, false
	}
	opened := l.currentLine()
	l.at += len("<<") + len(opening) + len(name)
	if strings.ContainsAny(opening, `'"`) {
		l.at = min(l.at+1, len(l.text))
	}
	start := l.heredocEnd
	if start <= l.at {
		start = min(l.at+len(table.Before(l.rest(), "\n"))+1, len(l.text))
	}
	end, after, ok := findTerminator(l.text, start, name)
	if !ok {
		l.fail(opened)
		return token{}, true
	}
	body := lexer{language: l.language, text: l.text[start:end], depth: l.depth, line: opened + 1, buffers: l.buffers}
	literal := body.quoted(l.heredocQuoting(strings.Contains(opening, "'")))
	l.heredocEnd = after
	if body.err != nil {
		l.fail(opened)
	}
	return literal, true
}

func (l *lexer) heredocQuoting(isRaw bool) quoting {
	switch {
	case isRaw:
		return quoting{raw: true}
	case l.language == PHP:
		return quoting{code: "{$", variables: true}
	}
	return quoting{code: "#{"}
}

// findTerminator returns the start of the line that ends a here document, and the offset after the name on it.
func findTerminator(text string, start int, name string) (end, after int, ok bool) {
	end = start
	for line := range strings.Lines(text[start:]) {
		rest, found := strings.CutPrefix(strings.TrimLeft(line, " \t"), name)
		if found && wordLength(rest) == 0 && !strings.HasPrefix(rest, " ") {
			return end, end + len(line) - len(rest), true
		}
		end += len(line)
	}
	return 0, 0, false
}

// symbol reads :name as a string. The colon of name: belongs to a key.
func (l *lexer) symbol(rest string) (token, bool) {
	endsKey := l.at > 0 && (isWordByte(l.text[l.at-1]) || strings.IndexByte(`"'?`, l.text[l.at-1]) >= 0)
	isQuoted := rest[1] == '"' || rest[1] == '\''
	if endsKey || !isQuoted && !isWordByte(rest[1]) {
		return token{}, false
	}
	l.at++
	if isQuoted {
		return l.ordinaryString(""), true
	}
	return token{kind: stringToken, text: l.name()}, true
}

// maxPath bounds the look ahead that tells a path from a name.
const maxPath = 200

// nixLiteral reads an indented string, a path, a bare URL, or ${...} in a key's place.
func (l *lexer) nixLiteral(rest string) (token, bool) {
	switch {
	case strings.HasPrefix(rest, "''"):
		l.at += 2
		return l.quoted(quoting{closer: "''", code: "${", raw: true}), true
	case strings.HasPrefix(rest, "${"):
		l.at += 2
		return token{kind: templateToken, parts: []token{{kind: groupToken, text: "(", parts: l.tokens('}')}}}, true
	}
	rest = rest[:min(len(rest), maxPath)]
	length := 0
	for length < len(rest) && (isWordByte(rest[length]) || strings.IndexByte("./-+~", rest[length]) >= 0) {
		length++
	}
	isURL := length > 0 && strings.HasPrefix(rest[length:], "://")
	isPath := strings.Contains(rest[:length], "/") && !strings.Contains(rest[:length], "//") && length > 1
	if isURL {
		length = len(table.Before(l.rest(), " \t\n;)]}"))
	}
	if !isURL && !isPath {
		return token{}, false
	}
	l.at += length
	return token{kind: stringToken, text: l.text[l.at-length : l.at]}, true
}
