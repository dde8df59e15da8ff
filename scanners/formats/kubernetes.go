package formats

import (
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
)

// kindRules are by a resource's kind, in lower case.
var kindRules = map[string][]rule{
	"ingress":            {declares("spec/rules/host spec/tls/hosts", reader.Host)},
	"route":              {declares("spec/host", reader.Host)},
	"httproute":          {declares("spec/hostnames", reader.Host)},
	"grpcroute":          {declares("spec/hostnames", reader.Host)},
	"tlsroute":           {declares("spec/hostnames", reader.Host)},
	"gateway":            {declares("spec/listeners/hostname spec/servers/hosts", reader.Host)},
	"httpproxy":          {declares("spec/virtualhost/fqdn", reader.Host)},
	"certificate":        {declares("spec/dnsNames spec/commonName", reader.Host)},
	"managedcertificate": {declares("spec/domains", reader.Host)},
	"dnsendpoint":        {declares("spec/endpoints/dnsName", reader.Host), ignores("spec/endpoints/targets")},
	"domainmapping":      {declares("metadata/name", reader.Host)},
	"application":        {fetches("spec/source/repoURL spec/sources/repoURL", reader.Anything)},
	"gitrepository":      {uses("spec/url", reader.Git)},
	"helmrepository":     {fetches("spec/url", reader.Anything)},
	"ocirepository":      {fetches("spec/url", reader.Anything)},
	"namespace":          {mentions("metadata")},
	"secret":             {ignores("data")},
	"prometheusrule":     {mentions("spec")},
}

// silentKinds name no destination, only API groups and documentation. They are often most of a repository's YAML.
var silentKinds = table.Set(`CustomResourceDefinition Role ClusterRole RoleBinding ClusterRoleBinding NetworkPolicy LimitRange
	ResourceQuota SealedSecret ValidatingWebhookConfiguration MutatingWebhookConfiguration PodDisruptionBudget`)

// withoutSilentKinds blanks their documents, so that they need not be parsed.
func withoutSilentKinds(text string) string {
	if !strings.Contains(text, "apiVersion:") {
		return text
	}
	documents := strings.Split(text, "\n---")
	for i, document := range documents {
		_, kind, _ := strings.Cut("\n"+document, "\nkind:")
		if kind, _, _ = strings.Cut(kind, "\n"); silentKinds.Has(strings.Trim(kind, ` "'`)) {
			documents[i] = strings.Repeat("\n", strings.Count(document, "\n"))
		}
	}
	return strings.Join(documents, "\n---")
}

func readKubernetes(r reader.Reader, resource *tree.Node) {
	kind := strings.ToLower(resource.String("kind"))
	if r.Format != "Helm" {
		r.Format = "Kubernetes"
	}
	if silentKinds.Has(resource.String("kind")) { // in a list, or in JSON
		return
	}
	r.Sign("kind:" + kind)
	r.ParenVars = true
	switch kind {
	case "list", "template": // OpenShift's templates have parameters
		r.Vars = r.Vars.Inner()
		r.Define(resource.Get("parameters"), "")
		for item := range resource.All("items", "objects") {
			readKubernetes(r, item)
		}
		resource.Remove("items", "objects")
	case "virtualservice": // without a gateway, its hosts may be other parties'
		if resource.Get("spec", "gateways") != nil {
			r.Apply(resource, declares("spec/hosts", reader.Host))
		}
	}
	r.Mark(resource.Get("metadata", "name"), reader.Ignored, 0)
	for _, annotation := range resource.Get("metadata", "annotations").Items() {
		switch annotation.Key {
		case "external-dns.alpha.kubernetes.io/hostname":
			r.Mark(annotation, reader.Host, finding.Declares)
		case "eks.amazonaws.com/role-arn":
			r.Mark(annotation, reader.AWSAccount, finding.Declares)
		}
	}
	r.Walk(resource.Under(""), kindRules[kind]...)
}

var kustomize = []rule{
	fetches("images/newName", reader.Image),
	ignores("images/name"), // what is to be replaced
	fetches("resources bases components helmCharts/repo", reader.Anything),
}

var skaffold = []rule{
	publishes("**/artifacts/image", reader.QualifiedImage),
	uses("**/googleCloudBuild/projectId", reader.GCPProject),
}
