package formats

import (
	"path"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/code"
	"trustmap/scanners/reader"
	"trustmap/scanners/target"
	"trustmap/scanners/tree"
)

// projectSetting looks a name up in the nearest CDK or Pulumi project above the reader's file.
func projectSetting(r reader.Reader, name string) []*tree.Node {
	for dir := path.Dir(r.Path); ; dir = path.Dir(dir) {
		cdk := path.Join(dir, "cdk.json")
		switch {
		case r.Repo.Has(cdk):
			return contextSetting(r, cdk, name)
		case r.Repo.Has(path.Join(dir, "Pulumi.yaml")):
			return stackSettings(r, dir, name)
		case dir == ".":
			return nil
		}
	}
}

func contextSetting(r reader.Reader, file, name string) []*tree.Node {
	context := reader.Once(r.Repo, "context in "+file, func() *tree.Node {
		text, _ := r.Repo.Read(file) // a fault is reported where the file is read for itself
		documents, _ := parseJSON(text)
		return firstOf(documents).Get("context")
	})
	value := context.Get(name)
	if value == nil {
		return nil
	}
	return []*tree.Node{value.Under("")}
}

func stackSettings(r reader.Reader, dir, name string) (values []*tree.Node) {
	project := firstOf(sharedYAML(r.Repo, path.Join(dir, "Pulumi.yaml"))).String("name")
	for _, file := range r.Repo.In(dir) {
		if !table.Match("Pulumi.*.yaml", path.Base(file)) || len(values) == maxAlternatives {
			continue
		}
		value := firstOf(sharedYAML(r.Repo, file)).Get("config", project+":"+name)
		if value != nil && value.Get("secure") == nil {
			values = append(values, value.Under(strings.Split(path.Base(file), ".")[1]))
		}
	}
	return values
}

// Of the files that a path with a stage in it fits, these are no stage's.
const notStages = "*example* *sample* *template* *schema* *default* *base* *common* *local* package* tsconfig* cdk.*"

// stageFiles returns the settings that a program loads from a path like config/${stage}.json.
func stageFiles(r reader.Reader, from, name string) (documents []*tree.Node) {
	if !table.MatchAny("*.json *.yaml *.yml", name) || !containsAny(name, "conf", "env", "stage", "setting", "param") {
		return nil
	}
	for _, file := range r.FilesLike(from, name) {
		stem := strings.TrimSuffix(reader.Base(file), path.Ext(file))
		isNoStage := strings.Contains(name, target.Unknown) && table.MatchAny(notStages, reader.Base(file))
		document := firstOf(sharedYAML(r.Repo, file))
		if document != nil && !isNoStage && len(documents) < maxAlternatives {
			r.Out.Inputs = append(r.Out.Inputs, file)
			documents = append(documents, document.Under(stem))
		}
	}
	return documents
}

// grantingCalls do nothing but let in what they are given.
const grantingCalls = "*principal *.grant* *permission *policystatement *iammember *iambinding *iam_member *iam_binding " +
	"*peeringconnection"

// takeGrantees reads the variables whose values a program lets in. Any other use of one is read where it stands.
func takeGrantees(r reader.Reader, program *code.Program) {
	granted, inCall := table.Words{}, map[*tree.Node]bool{}
	for _, call := range program.Calls {
		isGrant := table.MatchAny(grantingCalls, call.Name)
		for scalar := range call.Node.Scalars() {
			inCall[scalar] = true
		}
		for _, argument := range call.Node.Children {
			isAboutResource := table.MatchAny("project bucket resources", strings.ToLower(argument.Key))
			if isGrant && !isAboutResource {
				noteWords(granted, argument)
			}
		}
		for grantees := range call.Node.All("**/principal", "**/principals") {
			noteWords(granted, grantees)
		}
	}
	if len(granted) == 0 {
		return
	}
	for variable := range program.Tree.Scalars() {
		if !inCall[variable] && granted.Has(variable.Text) {
			walkApart(asLetIn(r), variable)
		}
	}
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
