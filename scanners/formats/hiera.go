package formats

import (
	"path"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
	"trustmap/scanners/vars"
)

// readHiera reads Puppet's settings, which lie in a folder that would otherwise be taken for data.
func readHiera(r reader.Reader) error {
	if !isHiera(r) {
		r.Format = "YAML"
		return readYAML(r)
	}
	if table.MatchAny("node nodes fqdn certname", path.Base(path.Dir(r.Path))) { // named after a machine that Puppet manages
		name := strings.TrimSuffix(path.Base(r.Path), ".yaml")
		if strings.Count(name, ".") > 1 {
			r.Take(tree.Leaf("", name, 1), reader.Host, finding.Declares)
		}
	}
	return each(r, parseYAML, func(settings *tree.Node) {
		withLookup(r, func(call string) []vars.Value {
			if !table.MatchAny("lookup(*) alias(*) hiera(*)", call) {
				return nil
			}
			return valuesAt(r.Vars, settings, "", strings.Trim(call[strings.IndexByte(call, '('):], `()'"`))
		}).Walk(settings)
	})
}

func isHiera(r reader.Reader) bool {
	project, _, _ := strings.Cut("/"+r.Path, "/data/")
	return strings.Contains(r.Path, "hiera") || r.Repo.Has(path.Join(".", project, "hiera.yaml"))
}
