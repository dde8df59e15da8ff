package tree

import (
	"strings"

	"trustmap/internal/table"
)

// DotEnv parses a .env file, and passes over the lines that set nothing. The libraries for it expand variables as they
// read, and leave the remainder of a name whose variable is unset.
func DotEnv(text string) ([]*Node, error) {
	if strings.Count(text, "\n") > maxValues {
		return nil, ErrTooMany
	}
	root, lines := &Node{Kind: Map, Line: 1}, lineCounter{text: text}
	for rest := text; rest != ""; {
		start := len(text) - len(rest)
		name := table.Before(rest, "=:\n")
		rest = rest[len(name):]
		name = strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(name), "export "))
		if table.IsName(name) && (strings.HasPrefix(rest, "=") || strings.HasPrefix(rest, ": ")) {
			var value string
			value, rest = cutDotEnvValue(rest[1:])
			root.Children = append(root.Children, Leaf(name, value, lines.at(start)))
		}
		_, rest, _ = strings.Cut(rest, "\n")
	}
	return []*Node{root}, nil
}

// cutDotEnvValue returns a value, which may run over several lines if it is quoted, and the text after it.
func cutDotEnvValue(text string) (value, rest string) {
	line := table.Before(text, "\n")
	trimmed := strings.TrimLeft(text, " \t")
	if trimmed != "" && strings.ContainsAny(trimmed[:1], "\"'`") {
		end := closingQuote(trimmed)
		// More after the quote is joined to the value by a shell, and refused by other readers.
		if end > 0 && endsValue(trimmed[end+1:]) {
			return trimmed[1:end], trimmed[end+1:]
		}
		return "", text[len(line):]
	}
	value, _, _ = strings.Cut(line, " #")
	value, _, _ = strings.Cut(value, "\t#")
	return strings.TrimSpace(value), text[len(line):]
}

func closingQuote(text string) int {
	for i := 1; i < len(text); i++ {
		switch {
		case text[i] == text[0]:
			return i
		case text[i] == '\\' && text[0] == '"':
			i++
		}
	}
	return -1
}

func endsValue(rest string) bool { return rest == "" || strings.ContainsAny(rest[:1], " \t\n#;,") }
