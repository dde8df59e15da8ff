package formats

import (
	"cmp"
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
	"gateway":            {declares("spec/listeners/hostname", reader.Host)},
	"listenerset":        {declares("spec/listeners/hostname", reader.Host)},
	"httpproxy":          {declares("spec/virtualhost/fqdn", reader.Host)},
	"virtualserver":      {declares("spec/host", reader.Host)},
	"apisixroute":        {declares("spec/http/match/hosts", reader.Host)},
	"host":               {declares("spec/hostname", reader.Host)},
	"mapping":            {declares("spec/hostname spec/host", reader.Host)},
	"routegroup":         {declares("spec/hosts", reader.Host)},
	"ingressroute":       {declares("spec/tls/domains", reader.Host)},
	"certificate":        {declares("spec/dnsNames spec/commonName", reader.Host)},
	"managedcertificate": {declares("spec/domains", reader.Host)},
	"dnsendpoint":        {declares("spec/endpoints/dnsName", reader.Host), ignores("spec/endpoints/targets")},
	"domainmapping":      {declares("metadata/name", reader.Host)},
	"clusterdomainclaim": {declares("metadata/name", reader.Host)},
	"service":            {uses("spec/externalName", reader.Host)},
	"destinationrule":    {uses("spec", reader.Anything)},
	"gitrepository":      {uses("spec/url", reader.Git)},
	"helmrepository":     {fetches("spec/url", reader.Anything)},
	"ocirepository":      {fetches("spec/url", reader.Anything)},
	"imagerepository":    {fetches("spec/image", reader.Image)},
	"namespace":          {mentions("metadata")},
	"secret":             {ignores("data")},
	"prometheusrule":     {mentions("spec")},
}

// groupRules are for the kinds whose names several API groups use. Each is a pattern for apiVersion/kind.
var groupRules = []struct {
	kinds string
	rule  rule
}{
	{"nais.io/*/application", declares("spec/ingresses", reader.Host)},
	{"nais.io/*", declares("spec/gcp/buckets/name", reader.Bucket("gs"))},
	{"skiperator.*/application", declares("spec/ingresses", reader.Host)},
	{"s3.services.k8s.aws/*/bucket", declares("spec/name", reader.Bucket("s3"))},
	{"postgresql.cnpg.io/*/cluster", publishes("spec/backup/barmanObjectStore/destinationPath", reader.BucketURL)},
	{"serving.knative.dev/*/service", declares("spec/template/spec/serviceAccountName", reader.ServiceAccount)},
	{"deploy.cloud.google.com/*/target", declares("executionConfigs/serviceAccount", reader.ServiceAccount)},
}

// annotationRules are by an annotation's name, which has slashes of its own.
var annotationRules = map[string]rule{
	"external-dns.alpha.kubernetes.io/hostname":          declares("", reader.Host),
	"external-dns.alpha.kubernetes.io/internal-hostname": declares("", reader.Host),
	"external-dns.alpha.kubernetes.io/target":            uses("", reader.Host),
	"nginx.ingress.kubernetes.io/server-alias":           declares("", reader.Host),
	"eks.amazonaws.com/role-arn":                         declares("", reader.AWSAccount),
	"iam.gke.io/gcp-service-account":                     declares("", reader.ServiceAccount),
	"cnrm.cloud.google.com/project-id":                   declares("", reader.GCPProject),
}

// lettingInKinds only allow traffic to or from what they name.
const lettingInKinds = "serviceentry sidecar authorizationpolicy *networkpolicy *networkset egress* appproject"

// policyGroups are the API groups of admission policies, which list what a cluster may run.
const policyGroups = "*.gatekeeper.sh/* *kyverno.io/* policy.sigstore.dev/* policies.kubewarden.io/* portieris.* " +
	"policy.jspolicy.com/* admissionregistration.k8s.io/* config.ratify.*"

// readKubernetes reads a resource as the kustomizations that use its file leave it.
func readKubernetes(r reader.Reader, resource *tree.Node) {
	if r.Format != "Helm" {
		r.Format = "Kubernetes"
		r.Vars = r.Vars.Inner()
		r.Vars.Lookup = fluxSubstitutions(r)
	}
	readUnderOverlays(r, resource, r.Path)
}

func readResource(r reader.Reader, resource *tree.Node) {
	if silentKinds.Has(resource.String("kind")) || resource.String("$patch") == "delete" {
		return
	}
	kind := strings.ToLower(resource.String("kind"))
	r.Sign("kind:" + kind)
	r.ParenVars = true
	r.Mark(resource.Get("metadata", "name"), reader.Ignored, 0)
	deploysToNamespace(r, resource.Get("metadata", "namespace"))
	markAnnotations(r, resource.Get("metadata", "annotations"))
	isPolicy := table.MatchAny(policyGroups, resource.String("apiVersion"))
	if isPolicy || table.MatchAny(lettingInKinds, kind) || isForEgress(resource) {
		r = asLetIn(r)
	}
	r.Apply(resource, kindRules[kind]...)
	qualified := resource.String("apiVersion") + "/" + kind
	for _, row := range groupRules {
		if table.Match(row.kinds, qualified) {
			r.Apply(resource, row.rule)
		}
	}
	readKind(r, kind, resource)
	r.Walk(resource.Under(""))
}

// readKind reads what no rule can say of a kind.
func readKind(r reader.Reader, kind string, resource *tree.Node) {
	spec := resource.Get("spec")
	switch kind {
	case "list", "template":
		readItems(r, resource)
	case "namespace":
		deploysToNamespace(r, resource.Get("metadata", "name"))
	case "issuer", "clusterissuer": // the walk passes over selectors
		for names := range spec.All("acme/solvers/selector/dnsZones", "acme/solvers/selector/dnsNames") {
			r.Take(names, reader.Host, finding.Uses)
		}
	case "configmap":
		readServerFiles(r, resource.Get("data"))
	case "virtualservice":
		readVirtualService(r, spec)
	case "gateway":
		takeIstioHosts(r, spec, "servers/hosts", finding.Declares)
	case "ingressroutetcp":
		for match := range spec.All("routes/match") { // the general rules know the rules of HTTP routes
			r.Walk(tree.Leaf("", strings.ReplaceAll(match.Text, "HostSNI(", "Host("), match.Line))
		}
	case "bucket", "storagebucket":
		readManagedBucket(r, resource)
	case "buildconfig":
		to := spec.Get("output", "to")
		if to.String("kind") == "DockerImage" {
			r.Mark(to.Get("name"), reader.Image, finding.Publishes)
		}
	case "application", "naisjob":
		walkApart(asLetIn(r), spec.Get("accessPolicy"))
		readArgoApplication(r, resource)
	case "applicationset":
		readApplicationSet(r, spec)
	case "helmrelease", "helmchart", "helmchartconfig":
		readHelmRelease(r, spec)
	case "kustomization":
		readFluxKustomization(r, spec)
	}
}

func markAnnotations(r reader.Reader, annotations *tree.Node) {
	for _, annotation := range annotations.Items() {
		if rule, ok := annotationRules[annotation.Key]; ok {
			r.Mark(annotation, rule.As, rule.Role)
		}
	}
}

// readManagedBucket reads the buckets of Crossplane and Config Connector, which are named like their resource unless it
// gives another name.
func readManagedBucket(r reader.Reader, resource *tree.Node) {
	metadata := resource.Get("metadata")
	external := metadata.Get("annotations", "crossplane.io/external-name")
	name := cmp.Or(resource.Get("spec", "resourceID"), external, metadata.Get("name"))
	role := finding.Declares
	policies := resource.Get("spec", "managementPolicies").Items()
	if len(policies) == 1 && policies[0].Text == "Observe" {
		role = finding.Uses
	}
	group := resource.String("apiVersion")
	switch {
	case table.MatchAny("s3.aws.*upbound.io/* s3.aws.crossplane.io/*", group):
		r.Take(name, reader.Bucket("s3"), role)
	case table.MatchAny("storage.gcp.*upbound.io/* storage.cnrm.cloud.google.com/*", group):
		r.Take(name, reader.Bucket("gs"), role)
	}
}

// readItems reads a list, or an OpenShift template with its parameters.
func readItems(r reader.Reader, list *tree.Node) {
	r.Vars = r.Vars.Inner()
	for parameter := range list.All("parameters") {
		r.Vars.SetText(parameter.String("name"), parameter.String("value"))
	}
	for item := range list.All("items", "objects") {
		readResource(r, item)
		r.Mark(item, reader.Ignored, 0)
	}
}

// isForEgress recognises Istio's gateways and routes for traffic that leaves the mesh. Their hosts are other parties'.
func isForEgress(resource *tree.Node) bool {
	if !strings.Contains(resource.String("apiVersion"), "istio.io") {
		return false
	}
	for name := range resource.All("metadata/name", "spec/selector/*", "spec/gateways") {
		if strings.Contains(name.Text, "egress") {
			return true
		}
	}
	return false
}

// readVirtualService reads hosts that are only served where a gateway brings traffic in. In the mesh they can be anyone's.
func readVirtualService(r reader.Reader, spec *tree.Node) {
	role := finding.Uses
	for gateway := range spec.All("gateways") {
		if gateway.Text != "mesh" {
			role = finding.Declares
		}
	}
	takeIstioHosts(r, spec, "hosts", role)
}

// takeIstioHosts reads hosts that may have a namespace and a slash before them.
func takeIstioHosts(r reader.Reader, spec *tree.Node, at string, role finding.Role) {
	for host := range spec.All(at) {
		name := host.Text[strings.IndexByte(host.Text, '/')+1:]
		r.Take(tree.Leaf("", name, host.Line), reader.Host, role)
		r.Mark(host, reader.Ignored, 0)
	}
}
