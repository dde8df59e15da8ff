package formats

import (
	"path"
	"slices"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/code"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/target"
	"trustmap/scanners/tree"
)

// projectOf returns the folder of the nearest CDK or Pulumi project above the reader's file, or else the root.
func projectOf(r reader.Reader) string {
	dir := path.Dir(r.Path)
	for dir != "." && !r.Repo.Has(dir+"/cdk.json") && !r.Repo.Has(dir+"/Pulumi.yaml") {
		dir = path.Dir(dir)
	}
	return dir
}

func projectSetting(r reader.Reader, name string) []*tree.Node {
	dir := projectOf(r)
	cdk := path.Join(dir, "cdk.json")
	switch {
	case r.Repo.Has(cdk):
		return contextSetting(r, cdk, name)
	case r.Repo.Has(path.Join(dir, "Pulumi.yaml")):
		return stackSettings(r, dir, name)
	}
	return nil
}

func contextSetting(r reader.Reader, file, name string) (values []*tree.Node) {
	context := reader.Once(r.Repo, "context in "+file, func() *tree.Node {
		text, _ := r.Repo.Read(file) // a fault is reported where the file is read for itself
		documents, _ := parseJSON(text)
		return firstOf(documents).Get("context")
	})
	switch {
	case name == code.EachStage:
		return stagesIn(context)
	case table.MatchAny("stage env environment", strings.TrimSuffix(strings.ToLower(name), "name")):
		for _, stage := range slices.Concat(stagesIn(context), stagesIn(context.Get(name+"s")), stagesBeside(r, file)) {
			values = append(values, tree.Leaf(stage.Key, stage.Key, 0))
		}
	}
	value := context.Get(name)
	if value != nil && (len(values) == 0 || value.Kind != tree.Scalar) { // and not only the stage that is the default
		return []*tree.Node{value.Under("")}
	}
	return values
}

// stagesIn returns the entries of a map that are the settings of a deployed stage.
func stagesIn(settings *tree.Node) (stages []*tree.Node) {
	for _, entry := range upTo(maxKeys, settings.Items()) {
		env := finding.EnvironmentNamed(strings.ToLower(table.Before(entry.Key, "-")))
		if entry.Kind == tree.Map && env != "" && env != finding.Local && len(stages) < maxAlternatives {
			stages = append(stages, entry)
		}
	}
	return stages
}

// stagesBeside returns the stages that have a file in a project's config folder.
func stagesBeside(r reader.Reader, project string) []*tree.Node {
	files := mapNode("")
	for _, file := range r.Repo.In(path.Join(path.Dir(project), "config")) {
		stem, ending, _ := strings.Cut(path.Base(file), ".")
		if table.MatchAny("json yaml yml", ending) {
			files.Children = append(files.Children, mapNode(stem))
		}
	}
	return stagesIn(files)
}

func stackSettings(r reader.Reader, dir, name string) (values []*tree.Node) {
	project := firstOf(sharedYAML(r.Repo, path.Join(dir, "Pulumi.yaml"))).String("name")
	if name == code.ProjectName {
		return []*tree.Node{tree.Leaf("", project, 0)}
	}
	key := name
	if !strings.Contains(key, ":") {
		key = project + ":" + name
	}
	for _, file := range r.Repo.In(dir) {
		if !table.Match("Pulumi.*.yaml", path.Base(file)) || len(values) == maxAlternatives {
			continue
		}
		stack := strings.TrimSuffix(strings.TrimPrefix(path.Base(file), "Pulumi."), ".yaml")
		value := firstOf(sharedYAML(r.Repo, file)).Get("config", key)
		switch {
		case name == code.StackName && !table.MatchAny(notStages, stack):
			values = append(values, tree.Leaf(stack, stack, 0))
		case value != nil && value.Get("secure") == nil:
			values = append(values, value.Under(stack))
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
