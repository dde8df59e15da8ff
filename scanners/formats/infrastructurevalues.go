package formats

import (
	"path"
	"strings"

	"trustmap/internal/table"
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
