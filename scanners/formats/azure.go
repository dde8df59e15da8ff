package formats

import (
	"cmp"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/stack"
	"trustmap/scanners/stack/azure"
	"trustmap/scanners/terraform"
	"trustmap/scanners/tree"
)

// azureNames says what the name of a resource is: by its type, and by the verified module that creates one.
var azureNames = []struct {
	kind, module string
	as           reader.Shape
}{
	{storageAccounts, "storage/storage-account", reader.Bucket("az")},
	{"microsoft.containerregistry/registries", "container-registry/registry", reader.NameOn("azurecr.io")},
	{"microsoft.keyvault/vaults", "key-vault/vault", reader.NameOn("vault.azure.net")},
	{"microsoft.web/sites", "web/site", reader.NameOn("azurewebsites.net")},
	{"microsoft.sql/servers", "sql/server", reader.NameOn("database.windows.net")},
	{
		"microsoft.dbforpostgresql/flexibleservers", "db-for-postgre-sql/flexible-server",
		reader.NameOn("postgres.database.azure.com"),
	},
	{"microsoft.dbformysql/flexibleservers", "db-for-my-sql/flexible-server", reader.NameOn("mysql.database.azure.com")},
	{"microsoft.documentdb/databaseaccounts", "document-db/database-account", reader.NameOn("documents.azure.com")},
	{"microsoft.cache/redis", "cache/redis", reader.NameOn("redis.cache.windows.net")},
	{"microsoft.servicebus/namespaces", "service-bus/namespace", reader.NameOn("servicebus.windows.net")},
	{"microsoft.eventhub/namespaces", "event-hub/namespace", reader.NameOn("servicebus.windows.net")},
	{"microsoft.search/searchservices", "search/search-service", reader.NameOn("search.windows.net")},
	{"microsoft.apimanagement/service", "api-management/service", reader.NameOn("azure-api.net")},
	{"microsoft.appconfiguration/configurationstores", "app-configuration/configuration-store", reader.NameOn("azconfig.io")},
	{"microsoft.network/dnszones", "network/dns-zone", reader.Zone},
	{privateDNSZones, "network/private-dns-zone", reader.Host},
}

const (
	storageAccounts = "microsoft.storage/storageaccounts"
	privateDNSZones = "microsoft.network/privatednszones"
)

// azureRules are by a resource's type.
var azureRules = map[string][]rule{
	"microsoft.app/containerapps":                    {declares("properties/*/ingress/customDomains/name", reader.Host)},
	"microsoft.cdn/profiles/customdomains":           {declares("properties/hostName", reader.Host)},
	"microsoft.cdn/profiles/endpoints/customdomains": {declares("properties/hostName", reader.Host)},
	"microsoft.apimanagement/service":                {declares("properties/hostnameConfigurations/hostName", reader.Host)},
	"microsoft.network/frontdoors":                   {declares("properties/frontendEndpoints/properties/hostName", reader.Host)},
	"microsoft.network/applicationgateways": {
		declares("properties/httpListeners/properties/hostName properties/httpListeners/properties/hostNames", reader.Host),
	},
}

// azureGrants are the types that only let others in, or let traffic out to them. Anyone can make a private zone for any domain.
const azureGrants = privateDNSZones + "* microsoft.network/firewallpolicies* microsoft.network/azurefirewalls " +
	"microsoft.network/dnsforwardingrulesets* */federatedidentitycredentials microsoft.managedservices/*"

// deployAzure reads what each deployment of a Bicep or an ARM template comes to.
func deployAzure(r reader.Reader, template *azure.Template, given []stack.Deployment) error {
	parameters := template.Parameters()
	given = append(given, parameterFiles(r, parameters)...)
	var files []string
	var results []stack.Result
	evaluator := newAzureEvaluator(r, func(file string, result stack.Result) {
		files, results = append(files, file), append(results, result)
	})
	for _, deployment := range stack.Deployments(given, parameters) {
		files, results = nil, nil
		evaluator.Deploy(r.Path, template, deployment.Values)
		var parties []*tree.Node
		for _, result := range results {
			parties = append(parties, result.Parameters...)
		}
		parties = partyParameters(parties) // a module is given such a value under a name of its own
		for i, result := range results {
			readAzureResult(inModule(r, files[i]).In(deployment.Name), result, parties)
		}
	}
	return evaluator.Err()
}

func newAzureEvaluator(r reader.Reader, found func(file string, result stack.Result)) *azure.Evaluator {
	return &azure.Evaluator{
		Found: found,
		Data:  func(file string) *tree.Node { return dataIn(r, file) },
		Module: func(file string) *azure.Template {
			document := dataIn(r, file)
			if azure.IsARM(document) {
				return reader.Once(r.Repo, "ARM "+file, func() *azure.Template { return azure.FromARM(document) })
			}
			return bicepIn(r.Repo, file).template
		},
	}
}

// inModule returns the reader for a file that this one deploys.
func inModule(r reader.Reader, file string) reader.Reader {
	if file == r.Path {
		return r
	}
	r.Input()
	module := reader.New(r.Repo, r.Out, r.Format, file)
	module.Env = cmp.Or(r.Env, module.Env)
	module.Purpose = max(r.Purpose, module.Purpose)
	return module
}

func readAzureResult(r reader.Reader, result stack.Result, parties []*tree.Node) {
	start := len(r.Out.Findings)
	for _, resource := range result.Resources {
		one := withPartiesIn(r, resource.Body, parties)
		if resource.Existing {
			one = one.AtMost(finding.Uses)
		}
		readAzureResource(one, resource.Type, resource.Body)
	}
	parameters := stack.Map(result.Parameters...)
	walkParameters(withPartiesIn(r, parameters, parties), "azure", result.Parameters, r.Out.Findings[start:])
}

func readAzureResource(r reader.Reader, kind string, body *tree.Node) {
	for _, row := range azureNames {
		switch {
		case kind == row.kind:
			takeAzureName(r, kind, body, row.as)
		case isVerifiedModule(kind, row.module):
			kind = row.kind
			takeAzureName(r, kind, body.Get("params"), row.as)
		}
	}
	r.Sign("resource:" + kind)
	if table.MatchAny(azureGrants, kind) {
		r = asLetIn(r)
	}
	readAzureChild(r, kind, body)
	for grant := range body.All("**/cors", "**/corsPolicy") {
		walkApart(asLetIn(r), grant)
	}
	r.Apply(body, azureRules[kind]...)
	r.Apply(body, ignores("parent name scope"))
	scope := body.Get("scope")
	if stack.IsExact(scope) {
		r.Take(scope, reader.AzureSubscription, finding.Uses)
	}
	walkOn(r, "azure", body.Under(""))
}

func isVerifiedModule(address, module string) bool {
	address, isPublic := strings.CutPrefix(address, "br/public:avm/res/")
	if !isPublic {
		address, isPublic = strings.CutPrefix(address, "br:mcr.microsoft.com/bicep/avm/res/")
	}
	return isPublic && table.Before(address, ":") == module
}

func takeAzureName(r reader.Reader, kind string, settings *tree.Node, as reader.Shape) {
	switch kind {
	case privateDNSZones:
		r = asLetIn(r)
	case storageAccounts:
		isPublic := hasPublicContainer(settings, "blobServices/containers/publicAccess")
		r = asStore(r, isPublic, terraform.TagsSayConfidential(settings.Get("tags").Items()))
	}
	takeNow(r, settings.Get("name"), as, finding.Declares)
}

func hasPublicContainer(node *tree.Node, at string) bool {
	for access := range node.All(at) {
		if table.MatchAny("blob container", strings.ToLower(access.Text)) {
			return true
		}
	}
	return false
}

// readAzureChild reads the resources that say something of a host, or of their parent, by their name.
func readAzureChild(r reader.Reader, kind string, body *tree.Node) {
	name := body.Get("name")
	if name == nil || !strings.HasPrefix(kind, "microsoft.") {
		return
	}
	parts := strings.Split(fullAzureName(body), "/")
	top, own := parts[0], parts[len(parts)-1]
	switch {
	case len(parts) < 2:
	case kind == storageAccounts+"/blobservices/containers" && hasPublicContainer(body, "properties/publicAccess"):
		asPublic(r).Take(tree.Leaf("", top, name.Line), reader.Bucket("az"), finding.Publishes)
	case table.MatchAny("microsoft.web/sites/hostnamebindings microsoft.web/staticsites/customdomains", kind):
		r.Take(tree.Leaf("", own, name.Line), reader.Host, finding.Declares)
	case table.MatchAny("microsoft.network/*dnszones/a microsoft.network/*dnszones/aaaa microsoft.network/*dnszones/cname", kind):
		r.Take(tree.Leaf("", strings.TrimPrefix(own+"."+top, "@."), name.Line), reader.Host, finding.Declares)
		r.Mark(body.Get("properties"), reader.Ignored, 0) // a record points at anyone's host
	case strings.HasPrefix(kind, "microsoft.network/dnszones/"):
		r.Mark(body.Get("properties"), reader.Ignored, 0)
	}
}

// fullAzureName returns a resource's name after those of its parents, with slashes between them.
func fullAzureName(body *tree.Node) string {
	name := stack.TextOf(body.Get("name"))
	parent := body.Get("parent")
	if parent != nil {
		return fullAzureName(parent) + "/" + name
	}
	return name
}
