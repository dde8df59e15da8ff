package terraform

import "trustmap/scanners/tree"

// The clouds' own templates have the same tags and policies as their Terraform providers.

// TagsSayConfidential reports whether a map of tags says that a store holds personal or confidential data.
func TagsSayConfidential(tags []*tree.Node) bool {
	return isConfidential(&tree.Node{Kind: tree.Map, Children: []*tree.Node{{Key: "tags", Kind: tree.Map, Children: tags}}})
}

// LetsEveryoneIn reports whether a statement of an AWS policy holds for anyone.
func LetsEveryoneIn(statement *tree.Node) bool { return letsEveryoneIn(statement) }
