package formats

import (
	"path"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/target"
	"trustmap/scanners/tree"
	"trustmap/scanners/vars"
)

// azureNames says what the name of a resource is, by its type or the registry module that creates it.
var azureNames = map[string]reader.Shape{
	"microsoft.storage/storageaccounts":         reader.Bucket("az"),
	"microsoft.containerregistry/registries":    reader.NameOn("azurecr.io"),
	"microsoft.keyvault/vaults":                 reader.NameOn("vault.azure.net"),
	"microsoft.web/sites":                       reader.NameOn("azurewebsites.net"),
	"microsoft.sql/servers":                     reader.NameOn("database.windows.net"),
	"microsoft.dbforpostgresql/flexibleservers": reader.NameOn("postgres.database.azure.com"),
	"microsoft.network/dnszones":                reader.Zone,
	"br/public:avm/res/storage/storage-account": reader.Bucket("az"),
}

func readBicep(r reader.Reader) error {
	return each(r, slashCode.Parse, func(file *tree.Node) {
		for _, declaration := range file.Children {
			if declaration.Kind == tree.Scalar && declaration.Text != "" {
				r.Vars.SetText(declaration.Key, declaration.Text)
			} else if declaration.Kind != tree.Map {
				r.Vars.SetText(declaration.Key, target.Unknown)
			}
		}
		for _, sibling := range r.Repo.In(path.Dir(r.Path)) {
			takeParameters(r, sibling)
		}
		for _, declaration := range file.Children {
			kind, _, _ := strings.Cut(strings.ToLower(declaration.Key), "@")
			if strings.HasPrefix(kind, "br/") {
				kind = kind[:max(strings.LastIndexByte(kind, ':'), 0)]
			}
			if as, ok := azureNames[kind]; ok {
				r.Apply(declaration, declares("name params/name", as))
			}
			if r.Sign("resource:" + kind); strings.Contains(kind, "/") {
				declaration.Key = ""
			}
		}
		r.Walk(file.Under("azure"))
	})
}

// takeParameters makes the values of a parameter file for this template one arm of its parameters.
func takeParameters(r reader.Reader, file string) {
	name, stem := reader.Base(file), strings.TrimSuffix(reader.Base(r.Path), ".bicep")
	parse := slashCode.Parse
	if table.Match("*parameters*.json", name) && (strings.HasPrefix(name, stem+".") || stem == "main") {
		parse = tree.JSON
	} else if !strings.HasSuffix(name, ".bicepparam") {
		return
	}
	documents, _ := parse(r.Include(file))
	for _, document := range documents {
		if strings.HasSuffix(name, ".json") {
			document = document.Get("parameters")
		} else if path.Base(strings.ToLower(document.String("using"))) != reader.Base(r.Path) {
			continue
		}
		for _, parameter := range document.Items() {
			value := parameter.Text + parameter.String("value")
			r.Vars.Add(parameter.Key, vars.Choice{Group: "parameters", Arm: name}, vars.Value{Text: value})
			r.Vars.Drop(parameter.Key, vars.Choice{Group: "parameters"})
		}
	}
}

func readBicepParameters(r reader.Reader) error {
	if r.Env == finding.Production {
		r.Sign("production:Bicep")
	}
	return each(r, slashCode.Parse, func(file *tree.Node) { r.Walk(file.Under("azure")) })
}
