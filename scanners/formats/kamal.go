package formats

import (
	"path"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
)

// readKamal reads config/deploy.yml, or a destination that is laid over it.
func readKamal(r reader.Reader) error {
	base := firstOf(sharedYAML(r.Repo, path.Join(path.Dir(r.Path), "deploy.yml")))
	if base.Get("service") == nil && base.Get("servers") == nil && !strings.Contains(r.Text, "servers:") {
		return readYAML(r)
	}
	return each(r, parseYAML, func(file *tree.Node) {
		for role := range file.All("servers", "servers/*") {
			takeKamalHosts(r, role)
		}
		for host := range file.All("accessories/*/host", "accessories/*/hosts") {
			takeServers(r, host)
		}
		markServed(r, file, "proxy/host proxy/hosts servers/*/proxy/host servers/*/proxy/hosts accessories/*/proxy/host")
		takeKamalImage(r, file, base)
		// These tags are not labels: each holds the variables of some hosts.
		r.Walk(mapNode("", file.Get("env", "tags").Items()...))
		r.Walk(file, ignores("image registry/password env/secret env/tags"), uses("registry/server", reader.ImageRegistry))
	})
}

// takeKamalHosts reads a host, a host with its tags, or a role that lists such hosts.
func takeKamalHosts(r reader.Reader, node *tree.Node) {
	hosts := []*tree.Node{node}
	for host := range node.All("hosts") {
		hosts = append(hosts, host)
	}
	for _, host := range hosts {
		if host.Kind == tree.Scalar {
			takeServers(r, host)
		} else if len(host.Children) == 1 {
			takeServers(r, tree.Leaf("", host.Children[0].Key, host.Children[0].Line))
		}
	}
}

// takeKamalImage reads where the image is pushed: to the registry's server, or else to Docker Hub.
func takeKamalImage(r reader.Reader, file, base *tree.Node) {
	settings := overlaid(base, file)
	server, stated := settings.String("registry", "server"), file.Get("registry", "server")
	if stated == nil {
		stated = file.Get("image")
	}
	if stated == nil || server == "" && hasDestinationRegistry(r) {
		return
	}
	image := strings.TrimPrefix(server+"/"+settings.String("image"), "/")
	if server != "" && !strings.ContainsAny(server, ".:") { // not known, and so not Docker Hub either
		return
	}
	r.Take(tree.Leaf("", image, stated.Line), reader.Image, finding.Publishes)
}

func hasDestinationRegistry(r reader.Reader) bool {
	for _, file := range r.Repo.In(path.Dir(r.Path)) {
		if table.Match("deploy.*.yml", path.Base(file)) && firstOf(sharedYAML(r.Repo, file)).Get("registry", "server") != nil {
			return true
		}
	}
	return false
}
