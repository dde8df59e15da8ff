package cloudformation

import (
	"cmp"
	"slices"
	"strings"

	"trustmap/scanners/stack"
	"trustmap/scanners/target"
	"trustmap/scanners/tree"
)

// call applies a function. One that is not listed has an unknown result, and its arguments are no names.
func (e *evaluation) call(name string, argument *tree.Node) *tree.Node {
	arguments := argument.Items()
	at := func(i int) *tree.Node { return e.eval(stack.Item(argument, i)) }
	switch name {
	case "Ref":
		return e.ref(stack.TextOf(e.eval(argument)))
	case "GetAtt":
		return e.ref(cmp.Or(argument.Text, stack.TextOf(e.Join(e.eval(argument), "."))))
	case "Sub":
		if argument.Kind == tree.Scalar {
			return stack.Text(e.substitute(argument.Text, nil))
		}
		return stack.Text(e.substitute(stack.TextOf(at(0)), at(1)))
	case "Join":
		return e.Join(at(1), stack.TextOf(at(0)))
	case "Split":
		parts := stack.Split(at(1), at(0))
		e.Spend(len(parts.Children))
		return parts
	case "Select":
		return e.selected(at(0), stack.Item(argument, 1))
	case "FindInMap":
		return e.findInMap([]*tree.Node{at(0), at(1), at(2)}, stack.Item(argument, 3).Get("DefaultValue"))
	case "If":
		return e.branch(argument)
	case "Base64", "ToJsonString":
		return e.eval(argument)
	case "Condition":
		return e.condition(argument.Text)
	case "Equals":
		return stack.Equal(at(0), at(1))
	case "Not":
		return stack.Not(at(0))
	case "And":
		return stack.And(e.each(arguments))
	case "Or":
		return stack.Or(e.each(arguments))
	}
	return stack.Unknown()
}

func (e *evaluation) each(nodes []*tree.Node) []*tree.Node {
	values := make([]*tree.Node, len(nodes))
	for i, node := range nodes {
		values[i] = e.eval(node)
	}
	return values
}

// ref returns a parameter's value, or what a bucket's name gives.
func (e *evaluation) ref(name string) *tree.Node {
	switch name {
	case "AWS::NoValue":
		return nil
	case "AWS::Partition":
		return stack.Text("aws")
	case "AWS::URLSuffix":
		return stack.Text("amazonaws.com")
	}
	value := e.values[name]
	switch {
	case value == nil:
		return e.ofBucket(name)
	case stack.TextOf(value) == "" && !e.inCondition: // a blank that is filled in at deployment
		return stack.Unknown()
	}
	return value
}

// ofBucket reads Logs and Logs.Arn, by which a policy says which bucket it opens.
func (e *evaluation) ofBucket(reference string) *tree.Node {
	id, attribute, _ := strings.Cut(reference, ".")
	bucket := e.resources[id]
	if bucket.String("Type") != "AWS::S3::Bucket" || slices.Contains(e.naming, id) || e.isOff(bucket) {
		return stack.Unknown()
	}
	e.naming = append(e.naming, id)
	name := stack.TextOf(e.eval(bucket.Get("Properties", "BucketName")))
	e.naming = e.naming[:len(e.naming)-1]
	switch attribute {
	case "":
		return stack.Text(name)
	case "Arn":
		return stack.Text("arn:aws:s3:::" + name)
	}
	return stack.Unknown()
}

// substitute fills in each ${Name}, from the given variables or else as Ref does. ${!Name} stands for itself.
func (e *evaluation) substitute(text string, variables *tree.Node) string {
	if !strings.Contains(text, "${") {
		return text
	}
	var result strings.Builder
	for {
		literal, rest, _ := strings.Cut(text, "${")
		name, rest, isClosed := strings.Cut(rest, "}")
		if !isClosed {
			return result.String() + text
		}
		value := "${" + strings.TrimPrefix(name, "!") + "}"
		if !strings.HasPrefix(name, "!") {
			value = stack.TextOf(e.variable(strings.TrimSpace(name), variables))
		}
		if !e.Spend(1+len(variables.Items())) || !e.SpendOn(len(literal)+len(value)) {
			return target.Unknown
		}
		result.WriteString(literal + value)
		text = rest
	}
}

func (e *evaluation) variable(name string, variables *tree.Node) *tree.Node {
	value := exactly(variables, name)
	if value != nil {
		return value
	}
	return e.ref(name)
}

// selected works out only the item that is chosen, since one that gives no value would move the rest.
func (e *evaluation) selected(index, list *tree.Node) *tree.Node {
	i, ok := stack.Int(index)
	if !ok {
		return stack.Unknown()
	}
	if stack.IsList(list) {
		return e.eval(stack.Item(list, i))
	}
	return stack.Item(e.eval(list), i)
}

func (e *evaluation) findInMap(keys []*tree.Node, fallback *tree.Node) *tree.Node {
	if slices.ContainsFunc(keys, func(key *tree.Node) bool { return !stack.IsExact(key) }) {
		return stack.Unknown()
	}
	mapping := e.mappings[keys[0].Text]
	row := exactly(mapping, keys[1].Text)
	e.Spend(len(mapping.Items()) + len(row.Items()))
	return e.eval(cmp.Or(exactly(row, keys[2].Text), fallback, stack.Unknown()))
}

// exactly is Get for keys whose letter case counts.
func exactly(node *tree.Node, key string) *tree.Node {
	for _, member := range node.Items() {
		if member.Key == key {
			return member
		}
	}
	return nil
}

// branch takes a condition's name and two values. Where deployments can go either way, both are a property's values;
// inside a text, or as one of several items, the result is unknown.
func (e *evaluation) branch(arguments *tree.Node) *tree.Node {
	truth := e.condition(stack.TextOf(stack.Item(arguments, 0)))
	switch {
	case stack.IsTrue(truth):
		return e.eval(stack.Item(arguments, 1))
	case stack.IsFalse(truth):
		return e.eval(stack.Item(arguments, 2))
	}
	either := &tree.Node{Kind: tree.List, Children: []*tree.Node{stack.Unknown().Under(stack.Several)}}
	either.Children = e.appendMember(either.Children, stack.Item(arguments, 1))
	either.Children = e.appendMember(either.Children, stack.Item(arguments, 2))
	return either
}
