package formats

import (
	"strings"

	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
)

var circleCIOrbs = []rule{
	publishes("**/to", reader.BucketURL),
	declares("**/role_arn **/role-arn **/account_id **/account-id", reader.AWSAccount),
}

func readCircleCI(r reader.Reader) error {
	r.Sign("ci:circleci")
	defineRemote(r, remoteNames{owner: "CIRCLE_PROJECT_USERNAME", name: "CIRCLE_PROJECT_REPONAME"})
	return each(r, parseYAML, func(config *tree.Node) {
		for parameter := range config.All("parameters/*") {
			r.Vars.SetText("pipeline.parameters."+parameter.Key, parameter.String("default"))
		}
		r.Apply(config, circleCIOrbs...)
		invocations := map[string][]invocation{}
		for _, workflow := range config.Get("workflows").Items() {
			noteInvocations(r, invocations, workflow.Get("jobs"))
		}
		// Jobs come first, since they invoke the commands.
		for job := range config.All("jobs/*") {
			if config.Get("workflows") != nil && invocations[job.Key] == nil { // no workflow runs it
				readCircleCIDefinition(r.AtMost(finding.Uses), job, invocations)
			} else {
				readCircleCIDefinition(r, job, invocations)
			}
		}
		for command := range config.All("commands/*") {
			readCircleCIDefinition(r, command, invocations)
		}
		r.Walk(mapNode("", config.Get("parameters"), config.Get("executors"), config.Get("workflows")))
	})
}

// noteInvocations takes a workflow's jobs or a job's steps, each a name alone or a name with arguments.
func noteInvocations(r reader.Reader, invocations map[string][]invocation, list *tree.Node) {
	for _, item := range list.Items() {
		name, arguments := item.Text, firstOf(item.Children)
		call := r
		if arguments != nil {
			name, call.Vars = arguments.Key, r.Vars.Inner()
			arguments = withMatrix(call, arguments)
			readOrbStep(call, arguments)
		}
		if len(invocations[name]) < maxAlternatives {
			invocations[name] = append(invocations[name], invocation{arguments.String("name"), arguments, call.Vars})
		}
	}
}

// withMatrix adds an argument for each axis of a job's matrix.
func withMatrix(r reader.Reader, arguments *tree.Node) *tree.Node {
	all := mapNode(arguments.Key, arguments.Children...)
	for _, axis := range arguments.Get("matrix", "parameters").Items() {
		defineChoices(r, "matrix."+axis.Key, axis.Key, axis.Children)
		all.Children = append(all.Children, tree.Leaf(axis.Key, "<< matrix."+axis.Key+" >>", axis.Line))
	}
	return all
}

func readCircleCIDefinition(r reader.Reader, definition *tree.Node, invocations map[string][]invocation) {
	calls := invocations[definition.Key]
	if len(calls) == 0 {
		calls = []invocation{{}}
	}
	r.Vars = r.Vars.Inner()
	r.Exports = r.Vars
	for _, parameter := range definition.Get("parameters").Items() {
		values := valuesOfParameter(parameter.Key, choicesOf(parameter.Key, parameter.Get("default")), calls)
		r.Vars.Set("parameters."+parameter.Key, values...)
		if keepsDefault(calls, parameter.Key) {
			r.Walk(mapNode(parameter.Key, parameter.Get("default")))
		}
	}
	inside := r.In(definition.Key).Beside(definition)
	ignoreImagePaths(inside, definition.Get("environment"))
	noteInvocations(inside, invocations, definition.Get("steps"))
	for condition := range definition.All("steps/when", "steps/unless") {
		noteInvocations(inside, invocations, condition.Get("steps"))
	}
	r.Walk(withoutKeys(definition, "parameters"))
}

func readOrbStep(r reader.Reader, step *tree.Node) {
	orb, command, _ := strings.Cut(step.Key, "/")
	switch {
	case orb == "docker" && (command == "publish" || command == "push") && !saysFalse(step.String("deploy")):
		takeNow(r, imageIn(r, step.Get("registry"), step.Get("image")), reader.Image, finding.Publishes)
	case orb == "docker":
		takeNow(r, imageIn(r, step.Get("registry"), step.Get("image")), reader.BuiltImage, finding.Uses)
	case orb == "heroku":
		takeNow(r, step.Get("app-name"), reader.NameOn("herokuapp.com"), finding.Publishes)
	}
}
