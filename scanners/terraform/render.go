package terraform

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/target"
	"trustmap/scanners/tree"
)

// renderer turns blocks and expressions into the trees that the general walk reads. What is null gives no node.
type renderer struct {
	*scope
	view view
}

// render returns a block as a tree of those attributes that are needed or could name a target.
func (s *scope) render(b *block, each instance, needed table.Words) view {
	return s.renderAll(sieve(b, needed, false), each)
}

func (s *scope) renderAll(b *block, each instance) view {
	r := renderer{scope: s, view: newView()}
	r.view.Node = r.block(b, each)
	return r.view
}

func (s *scope) renderAttribute(a *attribute, each instance) view {
	r := renderer{scope: s, view: newView()}
	r.view.Node = r.attribute(a, each)
	return r.view
}

func (r renderer) block(b *block, each instance) *tree.Node {
	node := &tree.Node{Kind: tree.Map, Line: b.line}
	r.budget -= stepWeight + elementWeight*len(b.attributes)
	for _, a := range b.attributes {
		add(node, a.name, r.attribute(a, each))
	}
	for _, inner := range b.blocks {
		switch {
		case r.budget <= 0:
		case inner.kind == "dynamic":
			r.addDynamic(node, inner, each)
		default:
			r.addBlock(node, inner.kind, inner, each)
		}
	}
	return node
}

func (r renderer) addBlock(to *tree.Node, kind string, b *block, each instance) {
	node := r.block(b, each)
	for i := len(b.labels) - 1; i >= 0; i-- {
		outer := &tree.Node{Kind: tree.Map, Line: b.line}
		add(outer, b.labels[i], node)
		node = outer
	}
	add(to, kind, node)
}

func (r renderer) addDynamic(to *tree.Node, b *block, each instance) {
	content, kind := b.block("content"), b.label(0)
	iterator := kind
	named := b.attribute("iterator")
	if named != nil {
		iterator = named.source
	}
	for _, inner := range iterated(r.value(b.attribute("for_each"), each), iterator, each) {
		r.budget -= stepWeight * len(inner)
		r.addBlock(to, kind, content, inner)
	}
}

func add(to *tree.Node, key string, child *tree.Node) {
	if child != nil {
		child.Key = key
		to.Children = append(to.Children, child)
	}
}

func (r renderer) attribute(a *attribute, each instance) *tree.Node {
	if text, ok := a.literal(); ok {
		return tree.Leaf("", text, a.line)
	}
	in := r.evaluation(a, each)
	return r.expression(in.syntax, in)
}

// expression keeps each part of a value on its own line, and keeps what is known of a value that is not wholly so:
// the other items of a list, the host of a URL whose path is unknown.
func (r renderer) expression(syntax hclsyntax.Expression, in *evaluation) *tree.Node {
	line := syntax.Range().Start.Line
	switch e := bare(syntax).(type) {
	case *hclsyntax.TupleConsExpr:
		return r.list(line, in, e.Exprs...)
	case *hclsyntax.ObjectConsExpr:
		node := &tree.Node{Kind: tree.Map, Line: line}
		for _, item := range e.Items {
			add(node, textOf(in.evaluate(item.KeyExpr)), r.expression(item.ValueExpr, in))
		}
		return node
	case *hclsyntax.TemplateExpr:
		return r.template(e, in)
	case *hclsyntax.ConditionalExpr:
		return r.expression(e.TrueResult, in)
	case choice:
		return r.choice(e, in)
	case *hclsyntax.FunctionCallExpr:
		return r.functionCall(e, in)
	}
	return r.known(in.evaluate(syntax), line, finding.NoParty)
}

func (r renderer) list(line int, in *evaluation, items ...hclsyntax.Expression) *tree.Node {
	node := &tree.Node{Kind: tree.List, Line: line}
	for _, item := range items {
		add(node, "", r.expression(item, in))
	}
	return node
}

func (r renderer) template(e *hclsyntax.TemplateExpr, in *evaluation) *tree.Node {
	node := tree.Leaf("", "", e.Range().Start.Line)
	if len(e.Parts) > 0 {
		node.Line = e.Parts[0].Range().Start.Line // a heredoc starts on the next line
	}
	var text strings.Builder
	for _, part := range e.Parts {
		if text.Len() > maxValue {
			text.WriteString(target.Unknown)
			break
		}
		if literal, ok := part.(*hclsyntax.LiteralValueExpr); ok {
			text.WriteString(scalarText(literal.Val))
			continue
		}
		value, marks := r.unmarked(in.evaluate(part))
		text.WriteString(scalarText(value))
		r.view.setParty(node, partyOf(marks))
	}
	node.Text = text.String()
	return node
}

// choice gives the branch that is taken. Where that differs from run to run, each is some run's value. Where it
// hangs on a function that is not understood, one may never be taken, so neither counts.
func (r renderer) choice(e choice, in *evaluation) *tree.Node {
	line := e.Range().Start.Line
	condition := in.evaluate(e.Condition)
	branch := e.taken(condition)
	if branch != nil {
		return r.expression(branch, in)
	}
	if condition.HasMark(notUnderstood{}) {
		return tree.Leaf("", target.Unknown, line)
	}
	return r.list(line, in, e.TrueResult, e.FalseResult)
}

func (r renderer) functionCall(e *hclsyntax.FunctionCallExpr, in *evaluation) *tree.Node {
	line := e.Range().Start.Line
	if table.MatchAny("jsonencode yamlencode", e.Name) && len(e.Args) == 1 {
		return r.expression(e.Args[0], in)
	}
	value := in.evaluate(e)
	switch {
	case value.IsKnown():
	case e.Name == "merge":
		return merged(r.list(line, in, e.Args...))
	case table.MatchAny("concat compact flatten distinct sort toset tolist tomap", e.Name): // they keep every item
		return r.list(line, in, e.Args...)
	}
	return r.known(value, line, finding.NoParty)
}

// merged returns the entries of a list's maps, of which the last with each key wins.
func merged(list *tree.Node) *tree.Node {
	node, isSet := &tree.Node{Kind: tree.Map, Line: list.Line}, map[string]bool{}
	for _, entry := range slices.Backward(slices.Collect(list.All(""))) {
		for _, child := range entry.Children {
			if !isSet[child.Key] {
				node.Children = append(node.Children, child)
			}
			isSet[child.Key] = true
		}
	}
	return node
}
