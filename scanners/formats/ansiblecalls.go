package formats

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
	"trustmap/scanners/vars"
)

// ansibleCall is a place that runs a role or fills in a template, inside the blocks and the play around it.
type ansibleCall struct {
	file       string
	task       *tree.Node
	parameters *tree.Node // of a role
	outer      *ansibleCall
}

// ansibleCalls lists them by the name of the role, or of the template's file.
type ansibleCalls map[string][]*ansibleCall

func callsInPlaybooks(repo *reader.Repo) ansibleCalls {
	isSource := func(file string) bool { return mayBePlaybook(repo, file) }
	return indexOf(repo, "Ansible's plays", isSource, func(files []string) ansibleCalls { return callsIn(repo, files) })
}

func mayBePlaybook(repo *reader.Repo, file string) bool {
	if !table.MatchAny("*.yml *.yaml", file) || strings.Contains(file, "roles/") || strings.Contains(file, "vars/") {
		return false
	}
	isPlaced := strings.Contains(file, "playbook") || len(repo.Below(path.Join(path.Dir(file), "roles"))) > 0
	return isPlaced && repo.Purpose(file) == finding.Configuration
}

func callsInRole(repo *reader.Repo, role string) ansibleCalls {
	return reader.Once(repo, "calls in "+role, func() ansibleCalls {
		return callsIn(repo, repo.Below(path.Join(".", role, "tasks")))
	})
}

func callsIn(repo *reader.Repo, files []string) ansibleCalls {
	all := ansibleCalls{}
	for _, file := range files {
		tasks := firstOf(sharedYAML(repo, file))
		if tasks != nil && tasks.Kind == tree.List {
			all.add(tasks, &ansibleCall{file: file})
		}
	}
	return all
}

// add goes through plays, blocks and tasks.
func (all ansibleCalls) add(tasks *tree.Node, outer *ansibleCall) {
	for _, task := range tasks.Items() {
		if saysFalse(task.String("when")) {
			continue
		}
		inner := &ansibleCall{file: outer.file, task: task, outer: outer}
		for _, part := range task.Items() {
			module := moduleOf(part)
			switch {
			case table.MatchAny(taskLists, module):
				all.add(part, inner)
			case module == "roles":
				all.addRoles(part, inner)
			case table.MatchAny("include_role import_role template", module):
				name := path.Base(part.String("name") + part.String("src"))
				all[name] = append(all[name], inner)
			}
		}
	}
}

func (all ansibleCalls) addRoles(roles *tree.Node, play *ansibleCall) {
	for _, role := range roles.Items() {
		name := path.Base(cmp.Or(role.Text, role.String("role"), role.String("name")))
		if !saysFalse(role.String("when")) {
			all[name] = append(all[name], &ansibleCall{file: play.file, task: role, parameters: role, outer: play})
		}
	}
}

// given returns a variable's nearest values around the call.
func (c *ansibleCall) given(work *vars.Scope, name string) []vars.Value {
	for ; c != nil && !work.IsSpent(); c = c.outer {
		work.Spend(1 + len(c.task.Items())/keysPerWork)
		lookups := []vars.Lookup{variablesIn(work, c.parameters), loopOf(work, c.task), variablesIn(work, c.task.Get("vars"))}
		for _, lookup := range lookups {
			values := lookup(name)
			if len(values) > 0 {
				return values
			}
		}
	}
	return nil
}

// values makes each call one arm. The calls that do not set the variable have the values that hold otherwise.
func (all ansibleCalls) values(r reader.Reader, callee, name string, otherwise func() []vars.Value) (values []vars.Value) {
	inArm := func(call int, given []vars.Value) {
		for _, value := range given[:min(len(given), maxItems-len(values))] {
			value.When = append(slices.Clip(value.When), vars.Choice{Group: "call of " + callee, Arm: strconv.Itoa(call)})
			values = append(values, value)
		}
	}
	var others []int
	for i, call := range all[callee] {
		given := call.given(r.Vars, name)
		if len(given) == 0 {
			others = append(others, i)
			continue
		}
		inFile(r, call.file).Input()
		inArm(i, given)
	}
	if len(values) == 0 {
		return otherwise()
	}
	usual := otherwise()
	for _, i := range others {
		inArm(i, usual)
	}
	return values
}
