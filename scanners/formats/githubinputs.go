package formats

import (
	"path"
	"slices"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
	"trustmap/scanners/vars"
)

// localUse is a job or a step that uses a workflow or an action of the same repository.
type localUse struct {
	file                string
	workflow, job, step *tree.Node
}

// localUses returns them by the workflow's file or the action's folder.
func localUses(repo *reader.Repo) map[string][]localUse {
	isCaller := func(file string) bool {
		if !table.MatchAny(".github/workflows/* .github/actions/*", file) {
			return false
		}
		text, _ := repo.Read(file)
		return mayUseLocally(text)
	}
	return indexOf(repo, "local uses", isCaller, func(files []string) map[string][]localUse {
		byCallee := map[string][]localUse{}
		firstWorkflow, _ := slices.BinarySearch(files, ".github/workflows/")
		for _, file := range slices.Concat(files[firstWorkflow:], files[:firstWorkflow]) { // in case there are too many
			workflow := firstOf(sharedYAML(repo, file))
			for job := range workflow.All("jobs/*", "runs") {
				for step := range job.All("", "steps") {
					callee := path.Clean(step.String("uses"))
					if strings.HasPrefix(step.String("uses"), "./") && len(byCallee[callee]) < maxAlternatives {
						byCallee[callee] = append(byCallee[callee], localUse{file, workflow, job, step})
					}
				}
			}
		}
		return byCallee
	})
}

func mayUseLocally(text string) bool {
	return strings.Contains(text, "./") && strings.Contains(text, "uses:")
}

// maxCallers is how far up the callers of callers are followed.
const maxCallers = 2

// defineInputs gives the inputs of a workflow or an action the values that its callers pass, and those that a person can
// choose. It returns the ways in which it is run.
func defineInputs(r reader.Reader, file string, workflow *tree.Node, depth int) []invocation {
	inputs := slices.Collect(workflow.All("inputs/*", "on/*/inputs/*"))
	if len(inputs) == 0 || depth > maxCallers {
		return nil
	}
	invocations := callersOf(r, file, depth)
	if len(invocations) == 0 || workflow.Get("on", "workflow_dispatch") != nil {
		invocations = append(invocations, invocation{})
	}
	for _, input := range upTo(maxVariables, inputs) {
		byDefault := slices.Concat(choicesOf(input.Key, input.Get("default")), choicesOf(input.Key, input.Get("options")))
		values := valuesOfParameter(input.Key, byDefault, invocations)
		if len(values) > 0 {
			r.Vars.Set("inputs."+input.Key, values...)
			r.Vars.Set("github.event.inputs."+input.Key, values...)
		}
	}
	return invocations
}

func callersOf(r reader.Reader, file string, depth int) []invocation {
	callee := file
	if strings.HasPrefix(reader.Base(file), "action.") {
		callee = path.Dir(file)
	}
	var invocations []invocation
	scopes := map[string]*vars.Scope{}
	for _, use := range localUses(r.Repo)[callee] {
		caller := r
		if scopes[use.file] == nil {
			caller.Vars = new(vars.Scope)
			defineGitHubRemote(caller)
			defineInputs(caller, use.file, use.workflow, depth+1)
			caller.Define(use.workflow.Get("env"), "")
			scopes[use.file] = caller.Vars
			r.Out.Inputs = append(r.Out.Inputs, use.file)
		}
		caller.Vars = scopes[use.file].Inner()
		defineMatrix(caller, use.job.Get("strategy", "matrix"))
		caller.Define(use.job.Get("env"), "")
		invocations = append(invocations, invocation{use.job.Key, use.step.Get("with"), caller.Vars})
	}
	return invocations
}

// walkDefaults reads the defaults that some invocation leaves in place, under the names of their inputs.
func walkDefaults(r reader.Reader, workflow *tree.Node, invocations []invocation) {
	for input := range workflow.All("inputs/*", "on/*/inputs/*") {
		value := input.Get("default")
		if value != nil && keepsDefault(invocations, input.Key) && !isImagePath(r, input.Key, value.Text) {
			r.Walk(value.Under(input.Key))
		}
	}
}
