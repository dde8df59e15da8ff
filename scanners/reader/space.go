package reader

import (
	"strings"

	"trustmap/scanners/finding"
	"trustmap/scanners/reader/shell"
	"trustmap/scanners/tree"
)

// DeploysTo records the namespace or cluster that a node names, where real configuration names it for production.
func (r Reader) DeploysTo(kind finding.SpaceKind, node *tree.Node) {
	if r.Purpose != finding.Configuration || r.switchedOff {
		return
	}
	for scalar := range node.Scalars() {
		for _, value := range r.Vars.Expand(scalar.Text) {
			name := clusterIn(value.Text)
			if r.reading(value).Env == finding.Production && finding.IsSpaceName(name) {
				r.Out.Spaces = append(r.Out.Spaces, finding.Space{Kind: kind, Name: name, File: r.Path, Line: scalar.Line})
			}
		}
	}
}

// spaces records the namespace and the cluster that a command works in.
func (r Reader) spaces(c shell.Command) {
	var namespaces, clusters []*tree.Node
	switch c.Program {
	case "kubectl", "oc", "helm", "helmfile", "skaffold", "flux":
		namespaces = c.Values("-n --namespace")
		clusters = c.Values("--context --kube-context --cluster")
		if names, ok := c.After("config use-context"); ok {
			clusters = names
		}
	case "aws", "eksctl":
		clusters = c.Values("--cluster --cluster-name")
		if c.Does("eks update-kubeconfig") {
			clusters = c.Values("--name")
		}
	case "gcloud":
		clusters = c.Values("--cluster")
		if names, ok := c.After("container clusters get-credentials"); ok {
			clusters = names
		}
	case "az":
		if c.Does("aks get-credentials") {
			clusters = c.Values("--name -n")
		}
	}
	for _, cluster := range clusters {
		if name, ok := r.Vars.One(cluster.Text); ok {
			r = r.In(name)
		}
		r.DeploysTo(finding.Cluster, cluster)
	}
	for _, namespace := range namespaces {
		r.DeploysTo(finding.Namespace, namespace)
	}
}

// clusterIn returns the cluster in the name that EKS or GKE gives to a context, and any other name as it is.
func clusterIn(context string) string {
	if _, name, ok := strings.Cut(context, ":cluster/"); ok {
		return name
	}
	if strings.HasPrefix(context, "gke_") {
		return context[strings.LastIndexByte(context, '_')+1:]
	}
	return context
}
