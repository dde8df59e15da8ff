package formats

import (
	"path"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/target"
	"trustmap/scanners/tree"
)

func readCompose(r reader.Reader) error {
	defineFrom(r, path.Join(path.Dir(r.Path), ".env"), tree.INI)
	return each(r, parseYAML, func(file *tree.Node) {
		for service := range file.All("services/*") {
			readComposeService(r, service)
		}
		r.Walk(file)
	})
}

// readComposeService reads with the variables of the .env file alone: a service's environment is its container's.
func readComposeService(r reader.Reader, service *tree.Node) {
	if service.Get("build") == nil {
		takeAll(r, service, fetches("image", reader.Image))
	} else { // the names that the team gives to its own build
		takeAll(r, service, uses("image build/tags build/x-bake/tags", reader.BuiltImage))
	}
	r.Apply(service, ignores("hostname extra_hosts networks volumes dns"))
	name := target.FromHost(service.Key, "")
	if r.Env == finding.Local && name.IsInternal() { // the other containers reach it by that name
		r.Found(name, finding.Declares, service.Line)
	}
	if r.Env == finding.Local && getsCertificate(service) {
		r.Env = ""
		walkApart(r, service.Get("labels"))
	}
	// These tell Caddy and nginx-proxy what to serve. The general rules know Traefik's.
	for _, settings := range []*tree.Node{service.Get("labels"), service.Get("deploy", "labels"), service.Get("environment")} {
		for _, setting := range reader.Entries(settings) {
			if table.MatchAny("caddy caddy_0 caddy_1 VIRTUAL_HOST LETSENCRYPT_HOST", setting.Name) {
				r.Take(setting.Node, reader.Host, finding.Declares)
			}
		}
	}
}

// getsCertificate reports whether a service has a public certificate issued, which no developer's machine can.
func getsCertificate(service *tree.Node) bool {
	for _, setting := range append(reader.Entries(service.Get("labels")), reader.Entries(service.Get("environment"))...) {
		if table.MatchAny("traefik.*.tls.certresolver traefik.*.tls.certResolver LETSENCRYPT_HOST", setting.Name) {
			return true
		}
	}
	return false
}
