package formats

import (
	"cmp"
	"strconv"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
	"trustmap/scanners/vars"
)

// maxItems is how many rounds of a loop are read.
const maxItems = 32

// keysPerWork is how many keys can be searched for one unit of the work that a file's variables may take.
const keysPerWork = 32

// variablesIn returns the look-up of the variables in a map.
func variablesIn(work *vars.Scope, variables *tree.Node) vars.Lookup {
	return func(name string) []vars.Value { return valuesAt(work, variables, "", name) }
}

func withVariables(r reader.Reader, variables *tree.Node) reader.Reader {
	return withLookup(r, variablesIn(r.Vars, variables))
}

func withLookup(r reader.Reader, lookup vars.Lookup) reader.Reader {
	r.Vars = r.Vars.Inner()
	r.Vars.Lookup = lookup
	return r
}

// valuesAt follows the rest of a path from the node that its start has led to.
func valuesAt(work *vars.Scope, node *tree.Node, start, rest string) []vars.Value {
	if node == nil {
		return nil
	}
	work.Spend(1 + len(node.Children)/keysPerWork)
	step, after, _ := strings.Cut(rest, ".")
	switch {
	case work.IsSpent():
		return nil
	case node.Kind == tree.Scalar:
		return valuesInText(node.Text, rest)
	case step == "":
		return nil
	case step == vars.Each:
		return valuesOfItems(work, node, start+"."+step, after)
	}
	child := node.Get(step)
	if child == nil || child.Key != step {
		return nil
	}
	return valuesAt(work, child, start+"."+step, after)
}

// valuesInText goes on in the variable that a text stands for.
func valuesInText(text, rest string) []vars.Value {
	ref, ok := vars.Next(text, 0)
	isVariable := ok && ref.End-ref.Start == len(text) && table.IsName(ref.Inner)
	switch {
	case rest != "" && isVariable:
		return []vars.Value{{Text: "${" + ref.Inner + "." + rest + "}"}}
	case rest == "" || rest == vars.Each:
		return []vars.Value{{Text: text}}
	}
	return nil
}

// valuesOfItems makes each item one arm.
func valuesOfItems(work *vars.Scope, collection *tree.Node, start, rest string) (values []vars.Value) {
	if collection.Kind == tree.Map && rest == "" {
		rest = "key"
	}
	for i, item := range upTo(maxItems, collection.Children) {
		work.Spend(len(item.Children) / keysPerWork)
		if isRemoved(item) || len(values) >= maxItems {
			continue
		}
		if collection.Kind == tree.Map {
			item = mapNode("", tree.Leaf("key", item.Key, 0), item.Under("value"))
		}
		for _, value := range valuesAt(work, item, start, rest) {
			value.When = append(value.When, vars.Choice{Group: start, Arm: strconv.Itoa(i)})
			values = append(values, value)
		}
	}
	return values
}

func isRemoved(item *tree.Node) bool {
	return item.String("state") == "absent" || saysFalse(item.String("enabled"))
}

// loopOf returns the look-up of a task's item.
func loopOf(work *vars.Scope, task *tree.Node) vars.Lookup {
	for _, keyword := range []string{"loop", "with_items", "with_list", "with_dict"} {
		items := task.Get(keyword)
		if items == nil {
			continue
		}
		item := cmp.Or(task.String("loop_control", "loop_var"), "item")
		return func(name string) []vars.Value {
			variable, below := cutVariable(name)
			if variable != item {
				return nil
			}
			return valuesAt(work, items, variable, vars.Each+below)
		}
	}
	return variablesIn(work, nil)
}

// cutVariable leaves the dot with the rest of the path.
func cutVariable(name string) (variable, below string) {
	variable = table.Before(name, ".")
	return variable, name[len(variable):]
}
