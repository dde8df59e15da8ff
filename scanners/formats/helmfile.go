package formats

import (
	"path"
	"strings"

	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/target"
	"trustmap/scanners/tree"
	"trustmap/scanners/vars"
)

func readHelmfile(r reader.Reader) error {
	var environments []*tree.Node // they hold for the documents that follow
	var count rereading
	return each(r, parseYAML, func(file *tree.Node) {
		for environment := range file.All("environments/*") {
			readKubeContext(r.In(environment.Key), environment.Get("kubeContext"))
			if len(environments) < maxAlternatives {
				environments = append(environments, helmfileValues(r, environment).Under(environment.Key))
			}
		}
		readKubeContext(r, file.Get("helmDefaults", "kubeContext"))
		common := helmfileValues(r, file)
		if len(environments) == 0 {
			readReleases(r, file, common)
		}
		for _, environment := range environments {
			if count.allows(r, file) {
				readReleases(r.In(environment.Key), file, overlaid(common, environment))
			}
		}
		r.Walk(withoutKeys(file, "releases"), fetches("repositories helmfiles", reader.Anything))
	})
}

// helmfileValues merges a list of values, each a map or the name of a file.
func helmfileValues(r reader.Reader, owner *tree.Node) *tree.Node {
	values := mapNode("")
	for _, entry := range upTo(maxAlternatives, owner.Get("values").Items()) {
		file := path.Join(path.Dir(r.Path), entry.Text)
		if entry.Kind == tree.Scalar {
			r.Out.Inputs = append(r.Out.Inputs, file)
			entry = firstOf(sharedYAML(r.Repo, file))
		}
		values = overlaid(values, entry)
	}
	return values
}

// readReleases reads the releases that are installed in one environment.
func readReleases(r reader.Reader, file, environment *tree.Node) {
	r.Vars = r.Vars.Inner()
	r.Vars.SetText("Environment.Name", environment.Key)
	r.Vars.Lookup = func(name string) []vars.Value {
		return keysOf(environment, "Values.")(strings.TrimPrefix(strings.TrimPrefix(name, "Environment."), "State"))
	}
	for release := range file.All("releases") {
		condition := environment.String(strings.Split(release.String("condition"), ".")...)
		if isAlwaysFalse(r, release.String("installed")) || saysFalse(condition) {
			continue
		}
		var values *tree.Node
		for _, entry := range upTo(maxAlternatives, release.Get("values").Items()) {
			if entry.Kind == tree.Map {
				values = overlaid(values, entry)
			}
		}
		readValues(r, overlaid(values, valuesSetBy(release.Get("set"))))
		deploysToNamespace(r, release.Get("namespace"))
		readKubeContext(r, release.Get("kubeContext"))
		r.AtMost(finding.Fetches).Walk(release.Get("chart"))
	}
}

// readKubeContext reads the cluster that a tool deploys to. The names that GKE and EKS give a context hold its account.
func readKubeContext(r reader.Reader, context *tree.Node) {
	name, isOne := r.Vars.One(context.String())
	if !isOne || name == "" {
		return
	}
	r.Mark(context, reader.Ignored, 0)
	parts := strings.Split(name, "_")
	if len(parts) == 4 && parts[0] == "gke" {
		r.Found(target.GCPProject(parts[1]), finding.Declares, context.Line)
		name = parts[3]
	} else if strings.HasPrefix(name, "arn:") {
		r.Take(context, reader.AWSAccount, finding.Declares)
		name = path.Base(name)
	}
	r.DeploysTo(finding.Cluster, tree.Leaf("", name, context.Line))
}
