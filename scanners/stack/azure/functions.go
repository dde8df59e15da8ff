package azure

import (
	"cmp"
	"slices"

	"trustmap/scanners/stack"
	"trustmap/scanners/tree"
)

// builtIn applies the functions that need nothing but their arguments.
func (r *run) builtIn(name string, args arguments) *tree.Node {
	switch name {
	case "null":
		return nil
	case "true", "false":
		return stack.Text(name)
	case "any", "bool", "int", "string":
		return args.at(0)
	case "not":
		return stack.Not(args.at(0))
	case "and":
		return stack.And(args)
	case "or":
		return stack.Or(args)
	case "equals":
		return stack.Equal(args.at(0), args.at(1))
	case "differs":
		return stack.Not(stack.Equal(args.at(0), args.at(1)))
	case "coalesce":
		return cmp.Or(args...)
	case "readenvironmentvariable":
		return args.at(1)
	case "add", "sub", "mul", "div", "mod", "less", "lessorequals", "greater", "greaterorequals":
		return arithmetic(name, args)
	case "environment", "resourcegroup", "subscription":
		return place(name, args)
	}
	result := r.ofCollections(name, args)
	if result != nil {
		return result
	}
	return r.ofTexts(name, args)
}

func arithmetic(name string, args arguments) *tree.Node {
	a, aIsNumber := stack.Int(args.at(0))
	b, bIsNumber := stack.Int(args.at(1))
	if !aIsNumber || !bIsNumber || b == 0 && (name == "div" || name == "mod") {
		return stack.Unknown()
	}
	switch name {
	case "add":
		return stack.Number(a + b)
	case "sub":
		return stack.Number(a - b)
	case "mul":
		return stack.Number(a * b)
	case "div":
		return stack.Number(a / b)
	case "mod":
		return stack.Number(a % b)
	case "less":
		return stack.Bool(a < b)
	case "lessorequals":
		return stack.Bool(a <= b)
	case "greater":
		return stack.Bool(a > b)
	}
	return stack.Bool(a >= b)
}

// place gives the suffixes of Azure's public cloud, and the id of a subscription that is named as a scope.
func place(name string, args arguments) *tree.Node {
	switch {
	case name == "environment":
		return stack.Map(stack.Map(
			tree.Leaf("storage", "core.windows.net", 0),
			tree.Leaf("keyvaultDns", ".vault.azure.net", 0),
			tree.Leaf("sqlServerHostname", ".database.windows.net", 0),
			tree.Leaf("acrLoginServer", ".azurecr.io", 0),
		).Under("suffixes"))
	case name == "subscription" && len(args) == 1, name == "resourcegroup" && len(args) == 2:
		return stack.Text("/subscriptions/" + args.text(0))
	}
	return stack.Unknown()
}

// ofCollections returns nil unless the function makes a list or an object, or is applied to one.
func (r *run) ofCollections(name string, args arguments) *tree.Node {
	switch {
	case name == "range":
		return r.numbers(args)
	case name == "createarray":
		return stack.List(mapped(args, asItem))
	case name == "createobject":
		return createObject(args)
	case name == "union" && slices.ContainsFunc(args, stack.IsMap):
		merged := stack.Map()
		for _, object := range args {
			merged = r.merge(merged, object, true)
		}
		return merged
	case (name == "concat" || name == "union") && slices.ContainsFunc(args, stack.IsList):
		return r.concatenated(args, name == "union")
	case name == "empty" && args.at(0) == nil:
		return stack.Bool(true)
	case stack.IsList(args.at(0)) || stack.IsMap(args.at(0)):
		return r.ofCollection(name, args[0], args.at(1))
	}
	return nil
}

func mapped(values []*tree.Node, change func(*tree.Node) *tree.Node) []*tree.Node {
	changed := make([]*tree.Node, len(values))
	for i, value := range values {
		changed[i] = change(value)
	}
	return changed
}

func (r *run) numbers(args arguments) *tree.Node {
	first, hasFirst := stack.Int(args.at(0))
	count, hasCount := stack.Int(args.at(1))
	if !hasFirst || !hasCount || count < 0 || !r.Spend(count) {
		return stack.Unknown()
	}
	list := stack.List(nil)
	for i := range count {
		list.Children = append(list.Children, stack.Number(first+i))
	}
	return list
}

func createObject(args arguments) *tree.Node {
	object := stack.Map()
	for pair := range slices.Chunk(args, 2) {
		value := pair.at(1)
		if value != nil {
			object.Children = append(object.Children, value.Under(pair.text(0)))
		}
	}
	return object
}

func (r *run) concatenated(lists arguments, isSet bool) *tree.Node {
	var items []*tree.Node
	for _, list := range lists {
		items = r.appendItems(items, list)
	}
	seen := map[string]bool{}
	return stack.List(slices.DeleteFunc(items, func(item *tree.Node) bool {
		isRepeat := isSet && stack.IsExact(item) && seen[item.Text]
		seen[item.Text] = true
		return isRepeat
	}))
}

func (r *run) ofCollection(name string, collection, second *tree.Node) *tree.Node {
	members := collection.Children
	switch {
	case name == "join":
		return r.Join(collection, stack.TextOf(second))
	case name == "first":
		return stack.Item(collection, 0)
	case stack.IsOpen(collection):
		return stack.Unknown()
	case name == "last":
		return stack.Item(collection, len(members)-1)
	case name == "length":
		return stack.Number(len(members))
	case name == "empty":
		return stack.Bool(len(members) == 0)
	case name == "contains" && stack.IsList(collection):
		return stack.Or(mapped(members, func(item *tree.Node) *tree.Node { return stack.Equal(item, second) }))
	case name == "contains" && stack.IsExact(second):
		return stack.Bool(collection.Get(second.Text) != nil)
	case name == "items":
		return stack.List(mapped(sortedByKey(members), func(m *tree.Node) *tree.Node {
			return stack.Map(tree.Leaf("key", m.Key, 0), m.Under("value"))
		}))
	}
	return stack.Unknown()
}

func sortedByKey(members []*tree.Node) []*tree.Node {
	return slices.SortedFunc(slices.Values(members), func(a, b *tree.Node) int { return cmp.Compare(a.Key, b.Key) })
}
