package formats

import (
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
)

// A route's zone is in the account, but the file does not create it.
var wranglerEnvironment = []rule{
	declares("route/pattern routes/pattern route/zone_name routes/zone_name", reader.Host),
	declares("r2_buckets/bucket_name r2_buckets/preview_bucket_name", reader.Bucket("r2")),
	ignores("site account_id"),
}

func readWrangler(r reader.Reader) error {
	return each(r, parserFor(r.Path), func(config *tree.Node) {
		for environment := range config.All("", "env/*") {
			for route := range environment.All("route", "routes") {
				if route.Kind == tree.Scalar {
					r.Mark(route, reader.Host, finding.Declares)
				}
			}
			r.Apply(environment, wranglerEnvironment...)
		}
		r.Walk(config)
	})
}
