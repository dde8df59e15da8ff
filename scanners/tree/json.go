package tree

import (
	"fmt"
	"strings"

	"github.com/tailscale/hujson"
)

// JSON parses JSON with or without comments and trailing commas. A blank file has no document.
func JSON(text string) ([]*Node, error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	if len(text) > maxValues && strings.Count(text, ",") > maxValues {
		return nil, ErrTooMany
	}
	if err := CheckJSONNesting(text); err != nil {
		return nil, err
	}
	value, err := hujson.Parse([]byte(text + "\n")) // a last comment needs its line end
	if err != nil {
		line, _ := JSONErrorPlace(err)
		return nil, Invalid(min(line, strings.Count(text, "\n")+1), "JSON")
	}
	return []*Node{fromJSON(&value, &lineCounter{text: text})}, nil
}

// JSONErrorPlace returns the place in a hujson error, which it gives only as text.
func JSONErrorPlace(err error) (line, column int) {
	_, _ = fmt.Sscanf(err.Error(), "hujson: line %d, column %d", &line, &column) // zero where there is no place
	return line, column
}

// CheckJSONNesting fails on JSON that nests too deeply, before hujson recurses into it.
func CheckJSONNesting(text string) error {
	depth := 0
	skipTo := func(i int, end string) int {
		found := strings.Index(text[i:], end)
		if found < 0 {
			return len(text)
		}
		return i + found + len(end) - 1
	}
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case '/':
			if strings.HasPrefix(text[i:], "/*") {
				i = skipTo(i+2, "*/")
			} else {
				i = skipTo(i, "\n")
			}
		case '[', '{':
			depth++
			if depth > MaxDepth {
				return ErrTooDeep
			}
		case ']', '}':
			depth--
		}
	}
	return nil
}

func fromJSON(value *hujson.Value, lines *lineCounter) *Node {
	node := &Node{Line: lines.at(value.StartOffset)}
	switch v := value.Value.(type) {
	case hujson.Literal:
		node.Text = literalText(v)
	case *hujson.Array:
		node.Kind, node.Children = List, make([]*Node, len(v.Elements))
		for i := range v.Elements {
			node.Children[i] = fromJSON(&v.Elements[i], lines)
		}
	case *hujson.Object:
		node.Kind, node.Children = Map, make([]*Node, len(v.Members))
		for i := range v.Members {
			node.Children[i] = fromJSON(&v.Members[i].Value, lines)
			name, _ := v.Members[i].Name.Value.(hujson.Literal)
			node.Children[i].Key = literalText(name)
		}
	}
	return node
}

func literalText(literal hujson.Literal) string {
	text := string(literal)
	switch {
	case literal.Kind() == 'n':
		return ""
	case literal.Kind() != '"':
		return text
	case !strings.Contains(text, `\`):
		return text[1 : len(text)-1] // Literal.String is many times slower
	}
	return literal.String()
}
