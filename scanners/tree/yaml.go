package tree

import (
	"cmp"
	"errors"
	"io"
	"strings"

	"go.yaml.in/yaml/v4"
)

// YAML parses each document of a file. A bad document costs only itself: the others come with its error.
func YAML(text string) ([]*Node, error) {
	if strings.Trim(text, "-\n") == "" {
		return nil, nil
	}
	if len(text) > maxValues && countAny(text, "\n", ",", ": ", "- ", "? ") > maxValues {
		return nil, ErrTooMany
	}
	text = withoutVersion(text)
	documents, err := new(yamlConverter).documents(text)
	switch {
	case err == nil:
		return documents, nil
	case !IsInvalid(err) || !strings.Contains(text, "\n---"):
		return nil, err
	}
	return goodDocuments(text)
}

// withoutVersion makes a comment of the %YAML directive, of which the library takes only version 1.1.
func withoutVersion(text string) string {
	if strings.HasPrefix(text, "%YAML ") {
		text = "#" + text
	}
	return strings.ReplaceAll(text, "\n%YAML ", "\n#%YAML ")
}

// maxDocuments bounds how often the library is started on a file with a bad document.
const maxDocuments = 10_000

func goodDocuments(text string) (documents []*Node, firstError error) {
	var converter yamlConverter
	for i, part := range strings.SplitN(text, "\n---", maxDocuments) {
		if i > 0 {
			part = "---" + part
		}
		good, err := converter.documents(part + "\n")
		if err != nil && !IsInvalid(err) {
			return nil, err
		}
		documents = append(documents, good...)
		firstError = cmp.Or(firstError, err)
		converter.linesAbove += strings.Count(part, "\n") + 1
	}
	return documents, firstError
}

func (c *yamlConverter) documents(text string) ([]*Node, error) {
	var documents []*Node
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return documents, nil
		}
		if err != nil {
			return nil, c.errorFor(err)
		}
		for _, content := range document.Content {
			node := c.convert(content, 0)
			if c.err != nil {
				return nil, c.err
			}
			if node.Kind != Scalar {
				documents = append(documents, node)
			}
		}
	}
}

func countAny(text string, marks ...string) (count int) {
	for _, mark := range marks {
		count += strings.Count(text, mark)
	}
	return count
}

func (c *yamlConverter) errorFor(err error) error {
	load, ok := errors.AsType[*yaml.LoadError](err)
	switch {
	case strings.Contains(err.Error(), "depth"):
		return ErrTooDeep
	case ok:
		return Invalid(c.linesAbove+load.Mark.Line, "YAML")
	}
	return Invalid(0, "YAML")
}

// yamlConverter shares what an alias refers to, and counts it as often as a walk will visit it.
type yamlConverter struct {
	anchors    map[*yaml.Node]anchored
	linesAbove int // the text that is being parsed
	values     int
	deepest    int
	err        error
}

type anchored struct {
	node          *Node
	values, depth int
}

func (c *yamlConverter) convert(source *yaml.Node, depth int) *Node {
	node := &Node{Line: c.linesAbove + source.Line}
	values, outerDeepest := c.values, c.deepest
	c.values, c.deepest = c.values+1+len(source.Value)/100, depth
	switch {
	case c.err != nil || depth > MaxDepth:
	case source.Kind == yaml.AliasNode:
		if shared, ok := c.anchors[source.Alias]; ok { // an alias inside its own anchor stays empty
			*node = *shared.node
			node.Key, c.values, c.deepest = "", c.values+shared.values, depth+shared.depth
		}
	case source.Kind == yaml.ScalarNode:
		if source.Tag != "!!null" {
			node.Text = source.Value
		}
		if source.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
			node.Line++
		}
	case source.Kind == yaml.SequenceNode:
		node.Kind, node.Children = List, make([]*Node, len(source.Content))
		for i, item := range source.Content {
			node.Children[i] = c.convert(item, depth+1)
		}
	default:
		node.Kind, node.Children = Map, c.entries(source, depth+1)
	}
	// CloudFormation's !Sub x becomes {"!Sub": x}, beside the long form {"Fn::Sub": x}.
	if len(source.Tag) > 1 && source.Tag[0] == '!' && source.Tag[1] != '!' {
		node = &Node{Kind: Map, Line: node.Line, Children: []*Node{node.Under(source.Tag)}}
	}
	if source.Anchor != "" {
		if c.anchors == nil {
			c.anchors = map[*yaml.Node]anchored{}
		}
		c.anchors[source] = anchored{node, c.values - values, c.deepest - depth}
	}
	c.deepest = max(c.deepest, outerDeepest)
	if c.deepest > MaxDepth {
		c.err = ErrTooDeep
	} else if c.values > maxValues {
		c.err = ErrTooMany
	}
	return node
}

func (c *yamlConverter) entries(source *yaml.Node, depth int) []*Node {
	entries := make([]*Node, 0, len(source.Content)/2)
	var merged []*Node
	for i := 0; i+1 < len(source.Content); i += 2 {
		value := c.convert(source.Content[i+1], depth)
		key := source.Content[i].Value
		if key != "<<" {
			value.Key = key
			entries = append(entries, value)
			continue
		}
		for base := range value.All("") {
			merged = append(merged, base.Children...)
		}
	}
	if len(merged) == 0 {
		return entries
	}
	own := map[string]bool{}
	for _, entry := range entries {
		own[entry.Key] = true
	}
	for _, entry := range merged {
		if !own[entry.Key] {
			own[entry.Key] = true
			entries = append(entries, entry)
		}
	}
	return entries
}
