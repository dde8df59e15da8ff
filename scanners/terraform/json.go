package terraform

import (
	"slices"
	"strconv"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
)

// labelCounts are the kinds of block, with how many levels of JSON are their labels.
var labelCounts = map[string]int{
	"resource": 2, "data": 2, "module": 1, "variable": 1, "provider": 1, "output": 1, "locals": 0, "terraform": 0, "removed": 0,
}

// outlineJSON reads Terraform's JSON form as the blocks that it stands for.
func outlineJSON(file *reader.Reader) (*block, error) {
	documents, err := tree.JSON(file.Text)
	root := &block{file: file, line: 1}
	for _, document := range documents {
		if !isModuleFile(file.Path) {
			root.fill(document)
			continue
		}
		for _, child := range document.Children {
			if count, ok := labelCounts[child.Key]; ok {
				root.addBlocks(child.Key, nil, count, child)
			}
		}
	}
	return root, err
}

func (b *block) addBlocks(kind string, labels []string, count int, node *tree.Node) {
	for body := range node.All("") {
		if len(labels) == count {
			inner := &block{kind: kind, labels: labels, line: body.Line, file: b.file}
			inner.fill(body)
			b.blocks = append(b.blocks, inner)
			continue
		}
		for _, child := range body.Children {
			b.addBlocks(kind, append(slices.Clip(labels), child.Key), count, child)
		}
	}
}

// fill takes a body's keys. JSON does not show which of them are nested blocks, and only for a few does it matter.
func (b *block) fill(body *tree.Node) {
	for _, child := range body.Children {
		switch {
		case child.Key == "//":
		case b.kind == "terraform" && child.Key == "backend", b.kind == "resource" && child.Key == "dynamic":
			b.addBlocks(child.Key, nil, 1, child)
		case b.kind == "provider" && child.Key == "endpoints", b.kind == "dynamic" && child.Key == "content":
			b.addBlocks(child.Key, nil, 0, child)
		default:
			b.attributes = append(b.attributes, b.attributeOf(child))
		}
	}
}

func (b *block) attributeOf(node *tree.Node) *attribute {
	a := &attribute{name: node.Key, line: node.Line, file: b.file, hasShape: true}
	w := hclWriter{line: node.Line}
	if table.MatchAny("variable.type removed.from dynamic.iterator", b.kind+"."+node.Key) { // expressions written as strings
		w.WriteString(node.Text)
	} else {
		w.value(node)
	}
	a.source = w.String()
	if checkExpression(a.source) != nil {
		a.source = "unknown.value"
	}
	return a
}

// hclWriter writes a JSON value as an expression, with each part on the line where it was.
type hclWriter struct {
	strings.Builder
	line int
}

func (w *hclWriter) value(node *tree.Node) {
	if node.Kind == tree.Scalar {
		w.scalar(node.Text)
		return
	}
	opening, closing := "[", "]"
	if node.Kind == tree.Map {
		opening, closing = "{", "}"
	}
	w.WriteString(opening)
	for _, child := range node.Children {
		for ; w.line < child.Line; w.line++ {
			w.WriteByte('\n')
		}
		if node.Kind == tree.Map {
			w.template(child.Key)
			w.WriteByte('=')
		}
		w.value(child)
		w.WriteByte(',')
	}
	w.WriteString(closing)
}

func (w *hclWriter) scalar(text string) {
	if text == "true" || text == "false" {
		w.WriteString(text)
		return
	}
	w.template(text)
}

// template quotes a text, but not the expressions in it, whose own quotes must stay as they are.
func (w *hclWriter) template(text string) {
	w.WriteByte('"')
	for text != "" {
		literal, _, _ := strings.Cut(text, "${")
		quoted := strconv.Quote(literal)
		w.WriteString(quoted[1 : len(quoted)-1])
		text = text[len(literal):]
		length := interpolationLength(text)
		w.WriteString(text[:length])
		text = text[length:]
	}
	w.WriteByte('"')
}
