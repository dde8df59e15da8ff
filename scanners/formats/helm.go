package formats

import (
	"path"
	"slices"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
	"trustmap/scanners/vars"
)

var helmChart = []rule{
	fetches("dependencies repositories", reader.Anything),
	publishes("charts/imagePrefix", reader.Image),
	mentions("annotations keywords"),
}

func chartOf(r reader.Reader) string {
	if end := strings.LastIndex("/"+r.Path, "/templates/"); end >= 0 {
		return path.Clean("./" + r.Path[:end])
	}
	return ""
}

func isHelmTemplate(r reader.Reader) bool {
	chart := chartOf(r)
	return chart != "" && (r.Repo.Has(path.Join(chart, "Chart.yaml")) || strings.Contains(r.Text, ".Values."))
}

// chartValues resolves .Values in a chart's templates. The values files are parsed when a template first needs one.
func chartValues(r reader.Reader) vars.Lookup {
	files := slices.DeleteFunc(slices.Clone(r.Repo.In(chartOf(r))), func(file string) bool {
		return !table.MatchAny("*values*.yaml *values*.yml", reader.Base(file))
	})
	r.Out.Inputs = append(r.Out.Inputs, files...)
	return func(name string) []vars.Value {
		return r.Repo.Shared(chartOf(r), func() vars.Lookup { return valuesIn(r.Repo, files) })(name)
	}
}

// valuesIn gives a value for each environment's file, which lies on top of the chart's own values.yaml.
func valuesIn(repo *reader.Repo, files []string) vars.Lookup {
	var defaults *tree.Node
	var overrides []*tree.Node
	for _, file := range files {
		text, _ := repo.Read(file) // an error is reported where the file is read for itself
		if documents, _ := parseYAML(text); len(documents) > 0 && reader.Base(file) == "values.yaml" {
			defaults = documents[0]
		} else if len(documents) > 0 {
			overrides = append(overrides, documents[0].Under(path.Base(file)))
		}
	}
	return func(name string) (values []vars.Value) {
		base := keysOf(defaults, "Values.")(name)
		for _, override := range overrides {
			if found := append(keysOf(override, "Values.")(name), base...); len(found) > 0 {
				values = append(values, vars.Value{Text: found[0].Text, When: []vars.Choice{{Group: "values", Arm: override.Key}}})
			}
		}
		if len(values) == 0 {
			return base
		}
		return values
	}
}
