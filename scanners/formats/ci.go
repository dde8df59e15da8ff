package formats

import (
	"slices"
	"strconv"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/target"
	"trustmap/scanners/tree"
	"trustmap/scanners/vars"
)

// forge is a product that hosts repositories.
type forge uint8

const (
	unknownForge forge = iota // a host whose name does not say, or no origin at all
	gitHubForge
	gitLabForge
	bitbucketForge
	azureForge
	giteaForge
)

func forgeOf(repo *reader.Repo) forge {
	host := repo.Remote.Org.Host()
	switch {
	case table.MatchAny("github.* *.github.* ghe.* *.ghe.com", host):
		return gitHubForge
	case table.MatchAny("gitlab.* *.gitlab.*", host):
		return gitLabForge
	case host == "bitbucket.org":
		return bitbucketForge
	case host == "dev.azure.com":
		return azureForge
	case table.MatchAny("codeberg.org gitea.* forgejo.*", host):
		return giteaForge
	}
	return unknownForge
}

// mayBeOn reports whether the origin is on a forge, or could be.
func mayBeOn(repo *reader.Repo, wanted forge) bool {
	actual := forgeOf(repo)
	return actual == wanted || actual == unknownForge
}

// remoteNames are the variables, separated by spaces, by which a CI system gives the parts of owner/name.
type remoteNames struct{ whole, owner, name string }

// defineRemote fills them in from the repository's origin, if that has an owner.
func defineRemote(r reader.Reader, names remoteNames) {
	remote := r.Repo.Remote
	_, owner, _ := strings.Cut(remote.Org.Name, "/")
	if owner == "" || remote.Path == "" {
		return
	}
	define := func(variables, text string) {
		for name := range strings.FieldsSeq(variables) {
			r.Vars.SetText(name, text)
		}
	}
	define(names.whole, owner+"/"+remote.Path)
	define(names.owner, owner)
	define(names.name, remote.Name())
}

// choicesOf makes each scalar one arm of a group.
func choicesOf(group string, alternatives *tree.Node) []vars.Value {
	var values []vars.Value
	for node := range alternatives.All("") {
		if node.Text != "" && len(values) < maxAlternatives {
			values = append(values, vars.Value{Text: node.Text, When: []vars.Choice{{Group: group, Arm: node.Text}}})
		}
	}
	return values
}

// defineChoices gives a variable one value for each of some alternatives.
func defineChoices(r reader.Reader, name, group string, alternatives []*tree.Node) {
	r.Vars.Set(name, choicesOf(group, &tree.Node{Kind: tree.List, Children: alternatives})...)
}

// defineRows gives each cell of a table one value for each row, so that cells of different rows never combine.
func defineRows(r reader.Reader, prefix, group string, rows []*tree.Node) {
	for i, row := range upTo(maxAlternatives, rows) {
		arm := vars.Choice{Group: group, Arm: strconv.Itoa(i)}
		for _, cell := range upTo(maxVariables, row.Items()) {
			if cell.Kind == tree.List {
				r.Vars.Add(prefix+cell.Key, arm, choicesOf(cell.Key, cell)...)
			} else {
				r.Vars.Add(prefix+cell.Key, arm, vars.Value{Text: cell.Text})
			}
		}
	}
}

// invocation is one use of a job, a workflow or a command that takes parameters.
type invocation struct {
	name      string // often says which environment it is for
	arguments *tree.Node
	scope     *vars.Scope // in which the arguments are evaluated
}

// valuesOfParameter returns what each invocation passes, or else the default. A default that all replace is no value.
func valuesOfParameter(name string, byDefault []vars.Value, invocations []invocation) []vars.Value {
	var values []vars.Value
	for i, call := range invocations {
		given := byDefault
		argument := call.arguments.Get(name)
		if argument != nil {
			given = call.scope.Expand(argument.Text)
		}
		arm := vars.Choice{Group: "invocation", Arm: call.name + " " + strconv.Itoa(i)}
		for _, value := range given {
			value.When = append(callersChoices(value, i), arm)
			values = append(values, value)
		}
	}
	return values[:min(len(values), maxAlternatives)]
}

func keepsDefault(invocations []invocation, parameter string) bool {
	return slices.ContainsFunc(invocations, func(call invocation) bool { return call.arguments.Get(parameter) == nil })
}

// callersChoices renames the groups of a caller's value, which have nothing to do with the callee's of the same name.
func callersChoices(value vars.Value, caller int) []vars.Choice {
	choices := make([]vars.Choice, len(value.When))
	for i, choice := range value.When {
		choices[i] = vars.Choice{Group: strconv.Itoa(caller) + choice.Group, Arm: choice.Arm}
	}
	return choices
}

// readEnvironmentURL reads the address of a deployment. With a path it may be a page on a host that many share, such
// as a package's page, so it only shows that the team sends something there.
func readEnvironmentURL(r reader.Reader, url *tree.Node) {
	role := finding.Declares
	for _, value := range r.Vars.Expand(url.String()) {
		if strings.Trim(target.SplitURL(value.Text).Path, "/") != "" {
			role = finding.Publishes
		}
	}
	takeNow(r, url, reader.Host, role)
}

// readUpload reads the bucket that a step uploads to, which is public if the step's settings grant anyone access.
func readUpload(r reader.Reader, bucket, settings *tree.Node, scheme string) {
	for setting := range settings.Scalars() {
		if table.MatchAny("*public-read* public_read* publicRead", setting.Text) {
			r = asPublic(r)
		}
	}
	takeNow(r.Beside(settings), bucket, reader.Bucket(scheme), finding.Publishes)
}

// deploysToNamespace passes over the namespaces that every cluster has, which would make all clusters sensitive.
func deploysToNamespace(r reader.Reader, namespace *tree.Node) {
	if !table.MatchAny("default kube-* *-system argocd cert-manager ingress-nginx monitoring", namespace.String()) {
		r.DeploysTo(finding.Namespace, namespace)
	}
}
