package reader

import (
	"strings"

	"trustmap/scanners/target"
	"trustmap/scanners/tree"
)

// ServiceAccount is the address of a Google service account, which names its project.
var ServiceAccount = Shape{parse: func(text string) target.Target {
	_, domain, _ := strings.Cut(text, "@")
	project, isUserManaged := strings.CutSuffix(domain, ".iam.gserviceaccount.com")
	if !isUserManaged {
		return target.Target{}
	}
	return target.GCPProject(project)
}}

// Beside returns the reader that Walk has for the values of a map: it knows the variables, the environment and the
// endpoint of buckets that the map gives.
func (r Reader) Beside(node *tree.Node) Reader { return r.among(Entries(node)) }
