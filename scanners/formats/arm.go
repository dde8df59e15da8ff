package formats

import (
	"strings"

	"trustmap/scanners/reader"
	"trustmap/scanners/stack/azure"
	"trustmap/scanners/tree"
)

func readARM(r reader.Reader, document *tree.Node) {
	if document.String("metadata", "_generator", "name") == "bicep" && r.Repo.Has(strings.TrimSuffix(r.Path, ".json")+".bicep") {
		return // its source is read, with the files of parameters that name it
	}
	r.Format = "ARM"
	if err := deployAzure(r, azure.FromARM(document), nil); err != nil {
		r.Skip(err)
	}
}
