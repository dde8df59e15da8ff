// Package tree parses structured files into one shape, so that a rule about keys and values is written once.
//
// A parser's error gives a line and never the file's text, which may hold a credential.
package tree

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
)

// MaxDepth is how deeply a file may nest.
const MaxDepth = 200

// maxValues bounds the memory that one document takes: a parsed value costs some hundred bytes.
const maxValues = 500_000

// The ways in which a file can be too much.
var (
	ErrTooDeep = errors.New("nested over 200 deep")
	ErrTooMany = errors.New("holds over 500,000 values")
)

var errInvalid = errors.New("not valid")

// Invalid is the error for a file that does not parse.
func Invalid(line int, format string) error {
	if line <= 0 {
		return fmt.Errorf("%w %s", errInvalid, format)
	}
	return fmt.Errorf("line %d: %w %s", line, errInvalid, format)
}

// IsInvalid tells an error of syntax from one of size.
func IsInvalid(err error) bool { return errors.Is(err, errInvalid) }

// Kind is the shape of a Node.
type Kind uint8

// The kinds.
const (
	Scalar Kind = iota
	Map
	List
)

// Node is a value with the key that leads to it. A nil Node is an empty one, so that a file of an unexpected shape
// yields nothing rather than an error.
type Node struct {
	Key      string
	Text     string
	Children []*Node
	Line     int
	Kind     Kind
}

// Get follows keys, in any letter case. Of two equal keys the last wins.
func (n *Node) Get(keys ...string) *Node {
	for _, key := range keys {
		var next *Node
		for _, child := range n.Items() {
			if sameKey(child.Key, key) {
				next = child
			}
		}
		n = next
	}
	return n
}

func sameKey(a, b string) bool { return len(a) == len(b) && strings.EqualFold(a, b) }

// String returns the text of the scalar that the keys lead to, or "".
func (n *Node) String(keys ...string) string {
	n = n.Get(keys...)
	if n == nil {
		return ""
	}
	return n.Text
}

// Items returns a map's or a list's children.
func (n *Node) Items() []*Node {
	if n == nil {
		return nil
	}
	return n.Children
}

// All yields the nodes that any of the patterns lead to. A pattern is keys joined by slashes, where * is any key and
// ** any number of keys. Lists are passed through: "rules/host" finds the host of each rule.
func (n *Node) All(patterns ...string) iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for _, pattern := range patterns {
			if !n.match(pattern, yield) {
				return
			}
		}
	}
}

func (n *Node) match(pattern string, yield func(*Node) bool) bool {
	key, rest, _ := strings.Cut(pattern, "/")
	return n == nil || n.matchStep(key, rest, yield)
}

// matchStep follows the first key of a pattern. The key is "" at the pattern's end.
func (n *Node) matchStep(key, rest string, yield func(*Node) bool) bool {
	if key == "" && n.Kind != List {
		return yield(n)
	}
	mayMatchRest := n.Kind == Map || n.Kind == Scalar && rest == ""
	if key == "**" && mayMatchRest && !n.match(rest, yield) {
		return false
	}
	for _, child := range n.Children {
		goOn := true
		switch {
		case n.Kind == List || key == "**":
			goOn = child.matchStep(key, rest, yield)
		case key == "*" || sameKey(key, child.Key):
			goOn = child.match(rest, yield)
		}
		if !goOn {
			return false
		}
	}
	return true
}

// Scalars yields every scalar at or below the node.
func (n *Node) Scalars() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.scalars(yield) }
}

func (n *Node) scalars(yield func(*Node) bool) bool {
	if n != nil && n.Kind == Scalar && !yield(n) {
		return false
	}
	for _, child := range n.Items() {
		if !child.scalars(yield) {
			return false
		}
	}
	return true
}

// Remove takes keys out of a map, for a format that has read them in its own way.
func (n *Node) Remove(keys ...string) {
	if n == nil {
		return
	}
	n.Children = slices.DeleteFunc(slices.Clone(n.Children), func(child *Node) bool { // an alias may share them
		return slices.ContainsFunc(keys, func(key string) bool { return strings.EqualFold(child.Key, key) })
	})
}

// Leaf returns a scalar.
func Leaf(key, text string, line int) *Node { return &Node{Key: key, Text: text, Line: line} }

// Under returns the node with another key.
func (n *Node) Under(key string) *Node {
	renamed := *n
	renamed.Key = key
	return &renamed
}

// CheckNesting fails on a text whose brackets nest too deeply for a recursive parser, which would overflow the stack
// and end the program. It cannot know each language's strings, so it errs on the side of counting.
func CheckNesting(text string) error {
	const most = 5 * MaxDepth
	if len(text) <= most {
		return nil
	}
	var round, square, curly int
	for i := range len(text) {
		switch text[i] {
		case '(':
			round++
		case '[':
			square++
		case '{':
			curly++
		case ')':
			round = max(round-1, 0)
		case ']':
			square = max(square-1, 0)
		case '}':
			curly = max(curly-1, 0)
		default:
			continue
		}
		if round+square+curly > most {
			return ErrTooDeep
		}
	}
	return nil
}

// lineCounter turns offsets, given in rising order, into line numbers.
type lineCounter struct {
	text         string
	offset, seen int
}

func (c *lineCounter) at(offset int) int {
	offset = min(offset, len(c.text))
	if offset > c.offset {
		c.seen += strings.Count(c.text[c.offset:offset], "\n")
		c.offset = offset
	}
	return c.seen + 1
}
