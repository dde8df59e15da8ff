package tree

import (
	"encoding/xml"
	"errors"
	"io"
	"strings"
)

// XML parses an XML file. An element becomes a map of its attributes and children, or a scalar if it has only text.
// Namespaces and schema locations are identifiers rather than places, and are left out.
func XML(text string) ([]*Node, error) {
	if countAny(text, "<", "=") > maxValues {
		return nil, ErrTooMany
	}
	decoder := xml.NewDecoder(strings.NewReader(withoutDeclaration(text)))
	decoder.Entity = xml.HTMLEntity
	open := []*Node{{Kind: Map, Line: 1}}
	for {
		line, _ := decoder.InputPos()
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return open[:1], nil
		}
		if err != nil {
			line, _ = decoder.InputPos()
			return nil, Invalid(line, "XML")
		}
		parent := open[len(open)-1]
		switch t := token.(type) {
		case xml.StartElement:
			element := fromElement(t, line)
			parent.Children = append(parent.Children, element)
			open = append(open, element)
			if len(open) > MaxDepth {
				return nil, ErrTooDeep
			}
		case xml.CharData:
			content := strings.TrimSpace(string(t))
			if content != "" {
				parent.Children = append(parent.Children, Leaf("", content, line))
			}
		case xml.EndElement:
			if len(parent.Children) == 1 && parent.Children[0].Key == "" {
				*parent = *parent.Children[0].Under(parent.Key)
			}
			open = open[:len(open)-1]
		}
	}
}

// withoutDeclaration makes an instruction of <?xml ...?>. The text is decoded already, and the library would refuse
// any encoding but UTF-8 and any version but 1.0.
func withoutDeclaration(text string) string { return strings.Replace(text, "<?xml ", "<?was ", 1) }

func fromElement(start xml.StartElement, line int) *Node {
	element := &Node{Key: start.Name.Local, Kind: Map, Line: line}
	for _, attribute := range start.Attr {
		name := attribute.Name
		if name.Space != "xmlns" && name.Local != "xmlns" && !strings.HasSuffix(name.Local, "chemaLocation") {
			element.Children = append(element.Children, Leaf(name.Local, attribute.Value, line))
		}
	}
	return element
}
