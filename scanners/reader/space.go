package reader

import (
	"trustmap/scanners/finding"
	"trustmap/scanners/tree"
)

// DeploysTo records the namespace or cluster that a node names, where real configuration names it for production.
func (r Reader) DeploysTo(kind finding.SpaceKind, node *tree.Node) {
	if r.Purpose != finding.Configuration {
		return
	}
	for scalar := range node.Scalars() {
		for _, value := range r.Vars.Expand(scalar.Text) {
			if r.In(value.Arms()).Env == finding.Production && finding.IsSpaceName(value.Text) {
				r.Out.Spaces = append(r.Out.Spaces, finding.Space{Kind: kind, Name: value.Text, File: r.Path, Line: scalar.Line})
			}
		}
	}
}
