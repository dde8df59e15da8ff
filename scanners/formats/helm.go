package formats

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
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
	end := strings.LastIndex(r.Path, "/templates/")
	switch {
	case end >= 0:
		return r.Path[:end]
	case strings.HasPrefix(r.Path, "templates/"):
		return "."
	}
	return ""
}

func isHelmTemplate(r reader.Reader) bool {
	chart := chartOf(r)
	return chart != "" && (r.Repo.Has(path.Join(chart, "Chart.yaml")) || strings.Contains(r.Text, ".Values."))
}

// valuesFilesIn returns the values files in a chart's folder, but for those that are only there to be copied.
func valuesFilesIn(repo *reader.Repo, dir string) []string {
	var files []string
	for _, file := range slices.Concat(repo.In(dir), repo.In(path.Join(dir, "values"))) {
		isValues := table.Match("*values*.y*ml", strings.ToLower(strings.TrimPrefix(file, dir+"/")))
		if isValues && repo.Purpose(file) != finding.Template && len(files) < maxAlternatives {
			files = append(files, file)
		}
	}
	return files
}

// releasesOf returns the values that a chart is installed with: each environment's file, under its name, on top of the
// defaults. The defaults also stand alone where no such file can be production's.
func releasesOf(repo *reader.Repo, dir string) []*tree.Node {
	return reader.Once(repo, "releases "+dir, func() []*tree.Node {
		defaults, common := mapNode(""), mapNode("")
		var overrides []*tree.Node
		for _, file := range valuesFilesIn(repo, dir) {
			values := firstOf(sharedYAML(repo, file))
			name := reader.Base(file)
			switch {
			case values == nil:
			case table.Match("values.y*ml", name):
				defaults = values
			case table.MatchAny("*common* *base* *global* *shared*", name):
				common = overlaid(common, values)
			default:
				overrides = append(overrides, values.Under(name))
			}
		}
		defaults = overlaid(defaults, common)
		var releases []*tree.Node
		for _, override := range overrides {
			releases = append(releases, overlaid(defaults, override))
		}
		if !slices.ContainsFunc(overrides, mayBeProduction) {
			releases = append(releases, defaults)
		}
		return releases
	})
}

func mayBeProduction(values *tree.Node) bool {
	env := finding.EnvironmentIn(values.Key)
	return env == "" || env == finding.Production
}

// chartValues resolves .Values in a chart's templates. The values files are parsed when a template first needs one.
func chartValues(r reader.Reader) vars.Lookup {
	chart := chartOf(r)
	r.Out.Inputs = append(r.Out.Inputs, valuesFilesIn(r.Repo, chart)...)
	given := sync.OnceValue(func() []*tree.Node { return givenReleases(r, chart) })
	return func(name string) []vars.Value {
		name, ok := strings.CutPrefix(name, "Values.")
		if !ok {
			return nil
		}
		releases := releasesOf(r.Repo, chart)
		if !slices.ContainsFunc(releases, func(release *tree.Node) bool { return hasValue(release, name) }) {
			releases = given()
		}
		var values []vars.Value
		for _, release := range releases {
			value, isOn := valueNamed(release, name)
			if isOn && value.String() != "" {
				values = append(values, vars.Value{Text: value.Text, When: []vars.Choice{{Group: "values", Arm: release.Key}}})
			}
		}
		return values
	}
}

func hasValue(values *tree.Node, name string) bool {
	value, _ := valueNamed(values, name)
	return value.String() != ""
}

// givenReleases returns the values that a chart gets from outside, each under its file's name.
func givenReleases(r reader.Reader, chart string) (releases []*tree.Node) {
	for _, file := range valuesGivenTo(r.Repo, chart) {
		if values := firstOf(sharedYAML(r.Repo, file)); values != nil {
			releases = append(releases, values.Under(file))
			r.Out.Inputs = append(r.Out.Inputs, file)
		}
	}
	return releases
}

// valueNamed follows a name such as ingress.host, and tells whether no block on the way is switched off.
func valueNamed(values *tree.Node, name string) (value *tree.Node, isOn bool) {
	isOn = true
	for key := range strings.SplitSeq(name, ".") {
		if len(values.Items()) > maxKeys {
			return nil, false
		}
		isOn = isOn && !isSwitchedOff(values)
		values = values.Get(key)
	}
	return values, isOn
}

func isSwitchedOff(block *tree.Node) bool {
	return saysFalse(block.String("enabled")) || saysFalse(block.String("enable"))
}

// readIfHelmTemplate reads YAML in a folder of templates. That of a chart is read without its untaken branches.
func readIfHelmTemplate(r reader.Reader) error {
	if isHelmTemplate(r) {
		r.Text = withoutUntakenBranches(r)
	}
	return readYAML(r)
}

var blockAction = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^-?\s*(if|range|with|define|block|else|end)\b\s*(?:\$?\.Values\.([\w.]+)\s*-?$)?`)
})

// withoutUntakenBranches blanks what follows {{ if .Values.name }} where that is false in every release.
func withoutUntakenBranches(r reader.Reader) string {
	var kept strings.Builder
	written, depth := 0, 0 // the depth is of blocks within an untaken branch
	for at := 0; ; {
		before, rest, found := strings.Cut(r.Text[at:], "{{")
		action, _, closed := strings.Cut(rest, "}}")
		if !found || !closed {
			return kept.String() + r.Text[written:]
		}
		start := at + len(before)
		at = start + len("{{") + len(action) + len("}}")
		if depth == 0 && (!strings.Contains(action, "if ") || !strings.Contains(action, ".Values.")) {
			continue
		}
		match := blockAction().FindStringSubmatch(action)
		switch {
		case match == nil:
		case depth == 0 && match[1] == "if" && isFalseInEveryRelease(r, match[2]):
			kept.WriteString(r.Text[written:at])
			written, depth = at, 1
		case depth == 0:
		case depth == 1 && (match[1] == "else" || match[1] == "end"):
			kept.WriteString(strings.Repeat("\n", strings.Count(r.Text[written:start], "\n")))
			written, depth = start, 0
		case match[1] == "end":
			depth--
		case match[1] != "else":
			depth++
		}
	}
}

func isFalseInEveryRelease(r reader.Reader, name string) bool {
	mayBeTrue := func(release *tree.Node) bool {
		value, _ := valueNamed(release, name)
		return value.String() != "false"
	}
	return name != "" && !slices.ContainsFunc(releasesOf(r.Repo, chartOf(r)), mayBeTrue)
}
