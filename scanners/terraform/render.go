package terraform

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/target"
	"trustmap/scanners/tree"
)

// renderer turns blocks and expressions into the trees that the general walk reads. What is null gives no node.
type renderer struct {
	*scope
	view   view
	needed table.Words
}

// render returns a block as a tree of those attributes that are needed or could name a target.
func (s *scope) render(b *block, each instance, needed table.Words) view {
	r := renderer{scope: s, view: newView(), needed: needed}
	r.view.Node = r.block(b, each, false)
	return r.view
}

func (s *scope) renderAttribute(a *attribute, each instance) view {
	r := renderer{scope: s, view: newView()}
	r.view.Node = r.attribute(a, each)
	return r.view
}

func (r renderer) block(b *block, each instance, inGrant bool) *tree.Node {
	node := &tree.Node{Kind: tree.Map, Line: b.line}
	r.budget -= stepWeight + elementWeight*len(b.attributes)
	for _, a := range b.attributes {
		if b.kind == "module" && (a.name == "source" || a.name == "version") {
			continue
		}
		if r.needed.Has(a.name) || couldName(a.name, a) || inGrant && refersToDefinition(a) {
			add(node, a.name, r.attribute(a, each))
		}
	}
	for _, inner := range b.blocks {
		switch {
		case r.budget <= 0:
		case inner.kind == "lifecycle" || inner.kind == "validation":
		case inner.kind == "dynamic":
			r.addDynamic(node, inner, each, inGrant)
		default:
			r.addBlock(node, inner.kind, inner, each, inGrant)
		}
	}
	return node
}

func (r renderer) addBlock(to *tree.Node, kind string, b *block, each instance, inGrant bool) {
	node := r.block(b, each, inGrant || isGrant(kind))
	if len(node.Children) == 0 && !r.needed.Has(kind) {
		return
	}
	for i := len(b.labels) - 1; i >= 0; i-- {
		outer := &tree.Node{Kind: tree.Map, Line: b.line}
		add(outer, b.labels[i], node)
		node = outer
	}
	add(to, kind, node)
}

func (r renderer) addDynamic(to *tree.Node, b *block, each instance, inGrant bool) {
	content, kind := b.block("content"), b.label(0)
	if content == nil || !r.needed.Has(kind) && !r.isWorthRendering(content) {
		return
	}
	iterator := kind
	if named := b.attribute("iterator"); named != nil {
		iterator = named.source
	}
	for _, inner := range iterated(r.value(b.attribute("for_each"), each), iterator, each) {
		r.budget -= stepWeight * len(inner)
		r.addBlock(to, kind, content, inner, inGrant)
	}
}

func (r renderer) isWorthRendering(b *block) bool {
	for _, a := range b.attributes {
		if r.needed.Has(a.name) || couldName(a.name, a) {
			return true
		}
	}
	return len(b.blocks) > 0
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
	e := a.expression(r.job)
	return r.expression(e.syntax, r.context(e, each))
}

// expression keeps each part of a value on its own line, and keeps what is known of a value that is not wholly so:
// the other items of a list, the host of a URL whose path is unknown.
func (r renderer) expression(syntax hclsyntax.Expression, context *hcl.EvalContext) *tree.Node {
	line := syntax.Range().Start.Line
	switch e := bare(syntax).(type) {
	case *hclsyntax.TupleConsExpr:
		return r.list(line, context, e.Exprs...)
	case *hclsyntax.ObjectConsExpr:
		node := &tree.Node{Kind: tree.Map, Line: line}
		for _, item := range e.Items {
			add(node, textOf(r.evaluate(item.KeyExpr, context)), r.expression(item.ValueExpr, context))
		}
		return node
	case *hclsyntax.TemplateExpr:
		return r.template(e, context)
	case *hclsyntax.ConditionalExpr:
		return r.expression(e.TrueResult, context)
	case choice:
		return r.choice(e, context)
	case *hclsyntax.FunctionCallExpr:
		return r.functionCall(e, context)
	}
	return r.known(r.evaluate(syntax, context), line, finding.NoParty)
}

func (r renderer) list(line int, context *hcl.EvalContext, items ...hclsyntax.Expression) *tree.Node {
	node := &tree.Node{Kind: tree.List, Line: line}
	for _, item := range items {
		add(node, "", r.expression(item, context))
	}
	return node
}

func (r renderer) template(e *hclsyntax.TemplateExpr, context *hcl.EvalContext) *tree.Node {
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
		value, marks := r.unmarked(r.evaluate(part, context))
		text.WriteString(scalarText(value))
		r.view.setParty(node, partyOf(marks))
	}
	node.Text = text.String()
	return node
}

// choice gives the branch that is taken. Where that differs from run to run, each is some run's value. Where it
// hangs on a function that is not understood, one may never be taken, so neither counts.
func (r renderer) choice(e choice, context *hcl.EvalContext) *tree.Node {
	line := e.Range().Start.Line
	condition := r.evaluate(e.Condition, context)
	if branch := e.taken(condition); branch != nil {
		return r.expression(branch, context)
	}
	if condition.HasMark(notUnderstood{}) {
		return tree.Leaf("", target.Unknown, line)
	}
	return r.list(line, context, e.TrueResult, e.FalseResult)
}

func (r renderer) functionCall(e *hclsyntax.FunctionCallExpr, context *hcl.EvalContext) *tree.Node {
	line := e.Range().Start.Line
	if table.MatchAny("jsonencode yamlencode", e.Name) && len(e.Args) == 1 {
		return r.expression(e.Args[0], context)
	}
	value := r.evaluate(e, context)
	switch {
	case value.IsKnown():
	case e.Name == "merge":
		return merged(r.list(line, context, e.Args...))
	case table.MatchAny("concat compact flatten distinct sort toset tolist tomap", e.Name): // they keep every item
		return r.list(line, context, e.Args...)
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
