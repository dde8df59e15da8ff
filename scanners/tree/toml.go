package tree

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
)

// TOML parses a TOML file.
func TOML(text string) ([]*Node, error) {
	if err := CheckNesting(text); err != nil {
		return nil, err
	}
	if countAny(text, "\n", ",") > maxValues {
		return nil, ErrTooMany
	}
	for line := range strings.Lines(text) {
		key, _, _ := strings.Cut(line, "=")
		if strings.Count(key, ".") > MaxDepth && !strings.Contains(key, ",") {
			return nil, ErrTooDeep
		}
	}
	var document map[string]any
	meta, err := toml.Decode(text, &document)
	if err != nil {
		parse, _ := errors.AsType[toml.ParseError](err)
		return nil, Invalid(parse.Position.Line, "TOML")
	}
	converter := tomlConverter{lines: indexLines(text), order: map[string]int{}}
	for i, key := range slices.Backward(meta.Keys()) {
		converter.order[strings.Join(key, ".")+"."] = i
	}
	root := converter.convert("", "", document, 0)
	if converter.tooDeep {
		return nil, ErrTooDeep
	}
	return []*Node{root}, nil
}

// tomlConverter visits values in the file's order, in which the index hands out their lines.
type tomlConverter struct {
	lines   lineIndex
	order   map[string]int
	tooDeep bool
}

func (c *tomlConverter) convert(path, key string, value any, depth int) *Node {
	node := &Node{Key: key, Kind: List}
	if depth > MaxDepth {
		c.tooDeep = true
		return node
	}
	switch v := value.(type) {
	case map[string]any:
		node.Kind = Map
		for _, name := range slices.SortedFunc(maps.Keys(v), func(a, b string) int {
			return cmp.Or(c.order[path+a+"."]-c.order[path+b+"."], strings.Compare(a, b))
		}) {
			node.Children = append(node.Children, c.convert(path+name+".", name, v[name], depth+1))
		}
	case []map[string]any:
		for _, item := range v {
			node.Children = append(node.Children, c.convert(path, "", item, depth+1))
		}
	case []any:
		for _, item := range v {
			node.Children = append(node.Children, c.convert(path, "", item, depth+1))
		}
	default:
		node.Kind, node.Text = Scalar, fmt.Sprint(v)
		node.Line = c.lines.take(`"`+node.Text, key)
	}
	if len(node.Children) > 0 {
		node.Line = node.Children[0].Line
	}
	return node
}
