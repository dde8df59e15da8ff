package stack

import (
	"errors"
	"strings"

	"trustmap/scanners/tree"
)

// The bounds on evaluating one template, for all of its deployments.
const (
	maxSteps     = 500_000
	maxDepth     = 1000
	bytesPerStep = 64
)

// ErrTooMuch is the error for a template whose budget is spent.
var ErrTooMuch = errors.New("takes too long to work out; the rest was not read")

// Budget bounds time and memory, against values that double each other. Once it is spent, all is unknown.
type Budget struct{ steps, depth int }

// Spend counts steps, and reports whether they may be taken.
func (b *Budget) Spend(steps int) bool {
	b.steps += steps
	return b.steps <= maxSteps
}

// SpendOn is Spend for making a text of some length.
func (b *Budget) SpendOn(length int) bool { return b.Spend(length / bytesPerStep) }

// Err is ErrTooMuch once the budget is spent.
func (b *Budget) Err() error {
	if b.steps > maxSteps {
		return ErrTooMuch
	}
	return nil
}

// Step takes one step deeper. Leave must follow, whatever it reports.
func (b *Budget) Step() bool {
	b.depth++
	if b.depth > maxDepth {
		return b.Spend(maxSteps + 1)
	}
	return b.Spend(1)
}

// Leave ends a Step.
func (b *Budget) Leave() { b.depth-- }

// Join returns the texts of a list's items with a separator between them.
func (b *Budget) Join(list *tree.Node, separator string) *tree.Node {
	if !IsList(list) {
		return Unknown()
	}
	texts := make([]string, len(list.Children))
	for i, item := range list.Children {
		texts[i] = TextOf(item)
		if !b.Spend(1) || !b.SpendOn(len(texts[i])+len(separator)) {
			return Unknown()
		}
	}
	return Text(strings.Join(texts, separator))
}

// Copy returns a tree that shares nothing, as a reader needs it. Each value has its line, or that of the one above.
func (b *Budget) Copy(value *tree.Node, line int) *tree.Node {
	return b.copy(value, line, true)
}

// Import returns a value from another file, whose lines mean nothing here.
func (b *Budget) Import(value *tree.Node) *tree.Node { return b.copy(value, 0, false) }

func (b *Budget) copy(value *tree.Node, line int, keepsLines bool) *tree.Node {
	if value == nil {
		return nil
	}
	defer b.Leave()
	if !b.Step() || !b.SpendOn(len(value.Text)) {
		return Unknown()
	}
	if keepsLines && value.Line > 0 {
		line = value.Line
	}
	copied := Placed(value, value.Key, line)
	copied.Children = make([]*tree.Node, len(value.Children))
	for i, child := range value.Children {
		if b.Err() != nil {
			return Unknown()
		}
		copied.Children[i] = b.copy(child, line, keepsLines)
	}
	return copied
}
