package terraform

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

const (
	workspaceName = "terraform.workspace"
	maxWorkspaces = 12
)

// workspaces returns those that a root module tells apart: the strings that it compares its workspace with, and the keys
// of the maps that it looks its workspace up in.
func (s *scope) workspaces() []string {
	spellings := s.workspaceSpellings()
	if len(spellings) == 0 {
		return nil
	}
	found := map[string]bool{}
	for a := range s.module.attributes() {
		if !slices.ContainsFunc(spellings, func(name string) bool { return strings.Contains(a.source, name) }) {
			continue
		}
		e := s.evaluation(a, nil)
		visit(e.syntax, func(node hclsyntax.Node) {
			other := pairedWith(node, spellings)
			if other != nil {
				addNames(found, e.evaluate(other))
			}
		})
	}
	// A module most often names the default workspace to refuse it.
	delete(found, "default")
	delete(found, "")
	names := slices.Sorted(maps.Keys(found))
	return names[:min(len(names), maxWorkspaces)]
}

// workspaceSpellings returns terraform.workspace and the locals that only repeat it, or nothing if no file has it.
func (s *scope) workspaceSpellings() []string {
	var spellings []string
	for _, file := range s.Repo.In(s.module.dir) {
		root := s.files[file]
		if root != nil && namesWorkspace(root.file.Text) {
			spellings = []string{workspaceName}
		}
	}
	for name, local := range s.module.locals {
		source := strings.TrimPrefix(strings.Trim(local.source, `"${})`), "lower(")
		if source == workspaceName && len(spellings) < maxWorkspaces {
			spellings = append(spellings, "local."+name)
		}
	}
	return spellings
}

// namesWorkspace looks for the rarest letters first, which is several times faster.
func namesWorkspace(text string) bool {
	return strings.Contains(text, "kspace") && strings.Contains(text, workspaceName)
}

// pairedWith returns what a node compares one of the references with, or looks it up in. Otherwise it returns nil.
func pairedWith(node hclsyntax.Node, references []string) hclsyntax.Expression {
	isOne := func(syntax hclsyntax.Expression) bool {
		reference, ok := bare(syntax).(*hclsyntax.ScopeTraversalExpr)
		return ok && slices.Contains(references, strings.Join(leadingNames(reference.Traversal), "."))
	}
	switch n := node.(type) {
	case *hclsyntax.BinaryOpExpr:
		if isOne(n.LHS) {
			return n.RHS
		}
		if isOne(n.RHS) {
			return n.LHS
		}
	case *hclsyntax.IndexExpr:
		if isOne(n.Key) {
			return n.Collection
		}
	case *hclsyntax.FunctionCallExpr:
		if (n.Name == "lookup" || n.Name == "contains") && len(n.Args) > 1 && isOne(n.Args[1]) {
			return n.Args[0]
		}
	}
	return nil
}

// addNames adds a string, the keys of a map, or the strings of a list.
func addNames(names map[string]bool, value cty.Value) {
	value, _ = value.Unmark()
	names[textOf(value)] = true
	if !isCollection(value) {
		return
	}
	for key, element := range value.Elements() {
		if hasKeys(value) {
			element = key
		}
		names[textOf(element)] = true
	}
}
