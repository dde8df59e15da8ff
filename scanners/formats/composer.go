package formats

import (
	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
)

var composer = []rule{
	mentions("*"),
	runs("scripts"),
	uses("repositories", reader.Anything),
	uses("repositories/url repositories/*/url", reader.PackagesURL),
	fetches("repositories/package repositories/*/package", reader.Anything),
}

func readComposer(r reader.Reader) error {
	return each(r, tree.JSON, func(manifest *tree.Node) {
		noteHomes(r, manifest, "support/source", "homepage")
		r.Walk(manifest, composer...)
	})
}
