package formats

import (
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
)

var cargo = []rule{
	mentions("package workspace/package"),
	fetches("**/git", reader.Git),
	uses("registries/*/index source/*/registry", reader.Packages),
}

func readCargo(r reader.Reader) error {
	return each(r, tree.TOML, func(file *tree.Node) {
		noteHomes(r, file, "package/repository", "workspace/package/repository")
		r.Apply(file, cargo...)
		mirror := file.String("source", "crates-io", "replace-with")
		if mirror != "" {
			r.Mark(file.Get("source", mirror, "registry"), reader.DefaultRegistry("Cargo"), finding.Uses)
			r.Mark(file.Get("registries", mirror, "index"), reader.DefaultRegistry("Cargo"), finding.Uses)
		}
		r.Walk(file)
	})
}
