package formats

import (
	"cmp"
	"path"
	"strconv"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/reader"
	"trustmap/scanners/target"
	"trustmap/scanners/tree"
	"trustmap/scanners/vars"
)

// maxItems is how many rounds of a loop are read.
const maxItems = 32

// withVariables returns a reader that also knows the variables in a map.
func withVariables(r reader.Reader, variables *tree.Node) reader.Reader {
	if variables == nil {
		return r
	}
	return withLookup(r, func(name string) []vars.Value { return valuesAt(variables, "", name) })
}

func withLookup(r reader.Reader, lookup vars.Lookup) reader.Reader {
	r.Vars = r.Vars.Inner()
	r.Vars.Lookup = lookup
	return r
}

// valuesAt follows the rest of a path from the node that its start has led to.
func valuesAt(node *tree.Node, start, rest string) []vars.Value {
	step, after, _ := strings.Cut(rest, ".")
	switch {
	case node == nil || len(node.Children) > maxKeys:
		return nil
	case node.Kind == tree.Scalar:
		return valuesInText(node.Text, rest)
	case step == "":
		return nil
	case step == vars.Each:
		return valuesOfItems(node, start+"."+step, after)
	}
	child := node.Get(step)
	if child == nil || child.Key != step {
		return nil
	}
	return valuesAt(child, start+"."+step, after)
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
func valuesOfItems(collection *tree.Node, start, rest string) (values []vars.Value) {
	if collection.Kind == tree.Map && rest == "" {
		rest = "key"
	}
	for i, item := range upTo(maxItems, collection.Children) {
		if isRemoved(item) || len(values) >= maxItems {
			continue
		}
		if collection.Kind == tree.Map {
			item = mapNode("", tree.Leaf("key", item.Key, 0), item.Under("value"))
		}
		for _, value := range valuesAt(item, start, rest) {
			value.When = append(value.When, vars.Choice{Group: start, Arm: strconv.Itoa(i)})
			values = append(values, value)
		}
	}
	return values
}

func isRemoved(item *tree.Node) bool {
	return item.String("state") == "absent" || saysFalse(item.String("enabled"))
}

// loopOf returns the look-up of a task's item, or nil if the task has no loop.
func loopOf(task *tree.Node) vars.Lookup {
	for _, keyword := range []string{"loop", "with_items", "with_list", "with_dict"} {
		items := task.Get(keyword)
		if items == nil {
			continue
		}
		return func(name string) []vars.Value {
			variable, below := cutVariable(name)
			if variable != cmp.Or(task.String("loop_control", "loop_var"), "item") {
				return nil
			}
			return valuesAt(items, variable, vars.Each+below)
		}
	}
	return nil
}

// cutVariable leaves the dot with the rest of the path.
func cutVariable(name string) (variable, below string) {
	variable = table.Before(name, ".")
	return variable, name[len(variable):]
}

// loopsInTemplate returns the look-up of the variables of Jinja's loops, and of the item of the task that fills it in.
func loopsInTemplate(r reader.Reader, role string) vars.Lookup {
	lists := vars.Loops(r.Text)
	return func(name string) []vars.Value {
		variable, below := cutVariable(name)
		list, isInLoop := lists[variable]
		switch {
		case isInLoop && (list == "" || ansibleSettings(r.Repo)[variable] != nil): // it means several things
			return []vars.Value{{Text: target.Unknown}}
		case isInLoop:
			return []vars.Value{{Text: "${" + list + below + "}"}}
		case variable != "item" || role == "":
			return nil
		}
		filling, ok := templateLoops(r.Repo, role)[strings.TrimPrefix(r.Path, path.Join(role, "templates")+"/")]
		if !ok {
			return nil
		}
		inFile(r, filling.file).Input()
		return filling.items(name)
	}
}

type templateLoop struct {
	file  string
	items vars.Lookup
}

// templateLoops finds the loops in which a role fills in its templates.
func templateLoops(repo *reader.Repo, role string) map[string]templateLoop {
	return reader.Once(repo, "loops over the templates of "+role, func() map[string]templateLoop {
		loops := map[string]templateLoop{}
		for _, file := range repo.Below(path.Join(role, "tasks")) {
			for _, document := range sharedYAML(repo, file) {
				for task := range document.All("**") {
					source := task.String("template", "src") + task.String("ansible.builtin.template", "src")
					if source != "" && loopOf(task) != nil && !saysFalse(task.String("when")) {
						loops[strings.TrimPrefix(source, "templates/")] = templateLoop{file, loopOf(task)}
					}
				}
			}
		}
		return loops
	})
}
