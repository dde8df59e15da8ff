package formats

import (
	"cmp"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
)

var pipDefault = reader.DefaultRegistry("Python")

var pipConfig = []rule{
	uses("*/index-url */index_url", pipDefault),
	uses("*/extra-index-url */extra_index_url", reader.Packages),
	publishes("*/repository", reader.Packages),
}

// nameInRequirement returns the package or the option that a requirement starts with.
func nameInRequirement(text string) string { return table.Before(text, " =<>~[") }

func readRequirements(r reader.Reader) error {
	for i, line := range strings.Split(r.Text, "\n") {
		line, _, _ = strings.Cut(" "+line, " #")
		line = strings.TrimSpace(line)
		name := nameInRequirement(line)
		value := tree.Leaf("", strings.TrimLeft(line[len(name):], " ="), i+1)
		switch {
		case name == "-i" || name == "--index-url":
			r.Take(value, pipDefault, finding.Uses)
		case name == "--extra-index-url":
			r.Take(value, reader.Packages, finding.Uses)
		case strings.Contains(line, "://"):
			r.AtMost(finding.Fetches).Walk(tree.Leaf("", line, i+1))
		default:
			r.Sign("dependency:" + strings.ToLower(name))
		}
	}
	return nil
}

var pyproject = []rule{
	ignores("build-system"),
	mentions("project tool/poetry/repository tool/poetry/urls"),
	uses("**/index-url", pipDefault),
	uses("**/extra-index-url", reader.Packages),
	publishes("**/publish-url", reader.Packages),
}

// readPyproject reads the indexes of uv, Poetry, PDM and Pipenv.
func readPyproject(r reader.Reader) error {
	return each(r, tree.TOML, func(project *tree.Node) {
		noteHomes(r, project, "project/urls/repository", "project/urls/source", "project/urls/source code", "project/urls/code",
			"project/urls/github", "project/urls/homepage", "tool/poetry/repository", "tool/poetry/homepage")
		for dependency := range project.All("project/dependencies", "tool/poetry/dependencies/*", "packages/*") {
			r.Sign("dependency:" + strings.ToLower(cmp.Or(dependency.Key, nameInRequirement(dependency.Text))))
		}
		r.Apply(project, pyproject...)
		for index := range project.All("tool/uv/index", "index", "tool/poetry/source", "tool/pdm/source", "source") {
			as := reader.Packages
			if replacesPyPI(index) {
				as = pipDefault
			}
			r.Mark(index.Get("url"), as, finding.Uses)
		}
		r.Walk(project)
	})
}

func replacesPyPI(index *tree.Node) bool {
	priority := index.String("priority")
	return index.String("default") == "true" || priority == "primary" || priority == "default"
}
