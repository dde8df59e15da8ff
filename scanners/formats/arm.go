package formats

import (
	"strings"

	"trustmap/scanners/reader"
	"trustmap/scanners/stack/azure"
	"trustmap/scanners/tree"
)

// armPaths are the names that ARM templates usually have. Other JSON has them too.
const armPaths = "*azuredeploy*.json template.json maintemplate.json main.json deploy.json arm*.json *.arm.json *-arm.json " +
	"arm/*.json arm-templates/*.json armtemplates/*.json nestedtemplates/*.json linkedtemplates/*.json"

func readIfARM(r reader.Reader) error {
	if !strings.Contains(r.Text, "eploymentTemplate.json") {
		return readJSON(r)
	}
	return each(r, parseJSON, func(document *tree.Node) {
		if azure.IsARM(document) {
			readARM(r, document)
		} else {
			readDocument(r, document)
		}
	})
}

func readARM(r reader.Reader, document *tree.Node) {
	if document.String("metadata", "_generator", "name") == "bicep" && r.Repo.Has(strings.TrimSuffix(r.Path, ".json")+".bicep") {
		return // its source is read, with the files of parameters that name it
	}
	r.Format = "ARM"
	if err := deployAzure(r, azure.FromARM(document), nil); err != nil {
		r.Skip(err)
	}
}
