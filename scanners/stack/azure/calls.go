package azure

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"trustmap/scanners/stack"
	"trustmap/scanners/tree"
)

// call applies a function. One that is not known here has an unknown result, and its arguments are no names.
func (r *run) call(e *expr, bound *binding) *tree.Node {
	name := strings.ToLower(e.text)
	if name == "if" && len(e.operands) == 3 {
		return r.branch(e.operands, bound)
	}
	args := make(arguments, len(e.operands))
	for i, operand := range e.operands {
		args[i] = r.eval(operand, bound)
		if !r.Spend(len(args[i].Items())) || !r.SpendOn(len(stack.TextOf(args[i]))) {
			return stack.Unknown()
		}
	}
	own := r.template.symbols[e.text]
	if own != nil && own.op == opLambda {
		return r.eval(own.operands[0], (*binding)(nil).with(own.names, args...))
	}
	if len(e.operands) == 2 && e.operands[1].op == opLambda {
		return r.overItems(name, args[0], e.operands[1], bound)
	}
	switch name {
	case "parameters", "variables":
		return r.symbol(name + ":" + strings.ToLower(args.text(0)))
	case "copyindex":
		return r.copyIndex(args, bound)
	case "loadjsoncontent", "loadyamlcontent":
		return r.load(args)
	}
	return r.builtIn(name, args)
}

func (r *run) branch(operands []*expr, bound *binding) *tree.Node {
	condition := r.eval(operands[0], bound)
	switch {
	case stack.IsTrue(condition):
		return r.eval(operands[1], bound)
	case stack.IsFalse(condition):
		return r.eval(operands[2], bound)
	}
	return stack.Unknown()
}

// overItems applies map or filter. An item that may or may not pass a filter is unknown.
func (r *run) overItems(function string, list *tree.Node, lambda *expr, bound *binding) *tree.Node {
	if function != "map" && function != "filter" {
		return stack.Unknown()
	}
	results := r.loop(list, lambda.names, lambda.operands[0], bound)
	if function == "map" {
		return results
	}
	kept := stack.List(nil)
	for i, passes := range results.Children {
		switch {
		case stack.IsTrue(passes) && passes.Key != stack.Several:
			kept.Children = append(kept.Children, list.Children[i])
		case !stack.IsFalse(passes):
			kept.Children = append(kept.Children, stack.Unknown().Under(stack.Several))
		}
	}
	return kept
}

// copyIndex takes a loop's name, an offset, both or neither.
func (r *run) copyIndex(args arguments, bound *binding) *tree.Node {
	loop := ""
	_, isOffset := stack.Int(args.at(0))
	if len(args) > 0 && !isOffset {
		loop, args = strings.ToLower(args.text(0)), args[1:]
	}
	offset := slices.Concat(args, arguments{stack.Number(0)})[0]
	return arithmetic("add", arguments{r.lookUp(indexPrefix+loop, bound), offset})
}

func (r *run) load(args arguments) *tree.Node {
	if len(args) != 1 {
		return stack.Unknown() // a second argument is a query
	}
	return cmp.Or(r.Import(r.Data(path.Join(path.Dir(r.file), args.text(0)))), stack.Unknown())
}

type arguments []*tree.Node

// at returns an argument. One that is missing is unknown.
func (args arguments) at(i int) *tree.Node {
	if i >= len(args) {
		return stack.Unknown()
	}
	return args[i]
}

func (args arguments) text(i int) string { return stack.TextOf(args.at(i)) }

func (args arguments) areExact() bool {
	return len(args) > 0 && !slices.ContainsFunc(args, func(arg *tree.Node) bool { return !stack.IsExact(arg) })
}
