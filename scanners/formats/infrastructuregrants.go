package formats

import (
	"maps"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/code"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/target"
	"trustmap/scanners/tree"
)

// grantingCalls do nothing but let in what they are given.
const grantingCalls = "*principal *.grant* *permission *policystatement *iammember *iambinding *iam_member *iam_binding " +
	"*peeringconnection"

// takeGrantees reads the variables whose values the project lets in. Any other use of one is read where it stands.
func takeGrantees(r reader.Reader, program *code.Program) {
	granted := granteesOf(program)
	for _, variable := range variablesOf(program) {
		if granted.Has(variable.Text) || mayBeAccount(variable) && granteesInProject(r).Has(variable.Text) {
			walkApart(asLetIn(r), variable)
		}
	}
}

// variablesOf returns the known values that are no call's arguments.
func variablesOf(program *code.Program) (variables []*tree.Node) {
	isCall := make(map[*tree.Node]bool, len(program.Calls))
	for _, call := range program.Calls {
		isCall[call.Node] = true
	}
	var visit func(*tree.Node)
	visit = func(node *tree.Node) {
		switch {
		case node.Kind == tree.Scalar && node.Text != target.Unknown:
			variables = append(variables, node)
		case node.Kind != tree.Scalar && !isCall[node]:
			for _, child := range node.Children {
				visit(child)
			}
		}
	}
	visit(program.Tree)
	return variables
}

// mayBeAccount spares most files the search of their project.
func mayBeAccount(variable *tree.Node) bool {
	return target.AWSAccount(variable.Text).Valid() || table.MatchAny("arn:*:iam::* *.gserviceaccount.com", variable.Text) ||
		containsAny(variable.Key, "roject", "ROJECT")
}

// granteesInProject is for a constant that one file defines and another grants access to.
func granteesInProject(r reader.Reader) table.Words {
	dir := projectOf(r)
	return reader.Once(r.Repo, "grantees in "+dir, func() table.Words {
		granted, plain := table.Words{}, framework{setting: projectSetting, silent: graphs}
		for _, file := range r.Repo.Below(dir) {
			other := reader.New(r.Repo, new(reader.Output), r.Format, file)
			if !isSourceCode(file) || other.Purpose == finding.Sample || !other.Load() || !mayGrant(other.Text) {
				continue
			}
			if program, err := plain.evaluate(other, nil); err == nil {
				maps.Copy(granted, granteesOf(program))
			}
		}
		return granted
	})
}

func mayGrant(text string) bool {
	return usesInfrastructure(text) && containsAny(text, "AccountPrincipal", "ArnPrincipal", "principal", "Principal:",
		`Principal"`, "IAMMember", "IamMember", "IAMBinding", "IamBinding", "PeeringConnection")
}

func granteesOf(program *code.Program) table.Words {
	granted := table.Words{}
	for _, call := range program.Calls {
		if !table.MatchAny(grantingCalls, call.Name) {
			continue
		}
		for _, argument := range call.Node.Children {
			if !table.MatchAny("project bucket resources", strings.ToLower(argument.Key)) {
				noteWords(granted, argument)
			}
		}
	}
	for grantees := range program.Tree.All("**/principal", "**/principals") {
		noteWords(granted, grantees)
	}
	return granted
}

// noteWords adds a node's texts, and the accounts and projects that stand inside them.
func noteWords(words table.Words, node *tree.Node) {
	for scalar := range node.Scalars() {
		words[scalar.Text] = ""
		for word := range strings.FieldsFuncSeq(scalar.Text, func(c rune) bool { return strings.ContainsRune(`:/@."`, c) }) {
			words[word] = ""
		}
	}
}
