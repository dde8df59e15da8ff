package stack

import (
	"maps"
	"slices"
	"strings"

	"trustmap/scanners/finding"
	"trustmap/scanners/tree"
)

// maxDeployments bounds the combinations of allowed values.
const maxDeployments = 12

// Deployment is one set of values for a template's parameters. Values of different deployments never meet.
type Deployment struct {
	Name   string                // may mention an environment
	Values map[string]*tree.Node // by the parameter's name in lower case
}

// Parameter is what a template says of the values that one of its parameters can have.
type Parameter struct {
	Name       string
	HasDefault bool
	Allowed    []*tree.Node
}

// Result is a template as one deployment makes it.
type Result struct {
	Parameters []*tree.Node // each under its name
	Resources  []Resource
}

// Resource is something that a deployment creates, or looks up.
type Resource struct {
	Type     string
	Body     *tree.Node
	Existing bool
}

// Deployments returns the given deployments. Without any, it makes one for each environment that the parameters allow,
// and for each allowed value of a parameter that has no default.
func Deployments(given []Deployment, parameters []Parameter) []Deployment {
	if len(given) > 0 {
		return given
	}
	all := []Deployment{{Values: map[string]*tree.Node{}}}
	for _, p := range parameters {
		if p.namesEnvironments() {
			all = p.vary(all)
		}
	}
	for _, p := range parameters {
		if !p.namesEnvironments() && !p.HasDefault {
			all = p.vary(all)
		}
	}
	return all
}

func (p Parameter) namesEnvironments() bool {
	return slices.ContainsFunc(p.Allowed, func(value *tree.Node) bool { return finding.EnvironmentNamed(value.Text) != "" })
}

// vary gives each deployment each of the parameter's values, unless that makes too many.
func (p Parameter) vary(all []Deployment) []Deployment {
	if len(p.Allowed) == 0 || len(all)*len(p.Allowed) > maxDeployments {
		return all
	}
	var varied []Deployment
	for _, one := range all {
		for _, value := range p.Allowed {
			values := one.Values
			if len(p.Allowed) > 1 {
				values = maps.Clone(values)
			}
			values[strings.ToLower(p.Name)] = value
			varied = append(varied, Deployment{p.nameWith(one.Name, value), values})
		}
	}
	return varied
}

func (p Parameter) nameWith(name string, value *tree.Node) string {
	if finding.EnvironmentNamed(value.Text) == "" {
		return name
	}
	return value.Text
}
