package formats

import (
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/code"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
)

var nix = &framework{
	option: nixOption,
	served: "**/virtualHosts/*/serverAliases **/virtualHosts/*/serverName **/virtualHosts/*/hostName **/networking/fqdn " +
		"**/acme/certs/*/domain **/acme/certs/*/extraDomainNames",
	rules: []rule{
		declares("**/deployment/targetHost **/deploy/nodes/*/hostname", reader.Host),
		uses("**/substituters **/extra-substituters **/trusted-substituters", reader.HostURL), //nolint:misspell // Nix's word
		fetches("**/fetchurl **/fetchzip **/fetchgit **/fetchpatch **/fetchTarball **/fetchFromGitLab", reader.Anything),
		mentions("**/meta **/programs/firefox **/programs/chromium"),
		ignores("**/publicKey **/trusted-public-keys **/extra-trusted-public-keys"),
		ignores("**/authorizedKeys **/environment/systemPackages"),
	},
	more: func(r reader.Reader, program *code.Program) {
		dropDisabled(program.Tree)
		takeVirtualHosts(r, program.Tree)
		takeMachine(r, program.Tree)
		for input := range program.Tree.All("exports/inputs/*/url") {
			takeNow(r, tree.Leaf("", flakeAddress(input.Text), input.Line), reader.Git, finding.Fetches)
			r.Mark(input, reader.Ignored, 0)
		}
		for host := range program.Tree.All("**/knownHosts/*/hostNames") {
			host.Text = strings.NewReplacer("[", "", "]", "").Replace(host.Text) // as in [host]:23
		}
	},
}

// readNix passes over the recipes of packages, which only say where sources come from and of which a tree has thousands.
func readNix(r reader.Reader) error {
	if strings.Contains(r.Text, "pname =") && !strings.Contains(r.Text, "services.") && reader.Base(r.Path) != "flake.nix" {
		return nil
	}
	return nix.read(r)
}

// dropDisabled empties the sets that say enable = false.
func dropDisabled(node *tree.Node) {
	if node.String("enable") == "false" {
		node.Children = nil
	}
	for _, child := range node.Children {
		dropDisabled(child)
	}
}

// takeVirtualHosts reads the sites and certificates that are named by their key, unless they give a name of their own.
func takeVirtualHosts(r reader.Reader, settings *tree.Node) {
	for sites := range settings.All("**/virtualHosts", "**/acme/certs") {
		for _, site := range sites.Children {
			if site.Get("serverName") == nil && site.Get("hostName") == nil && site.Get("domain") == nil {
				takeServed(r, site.Key, site.Line)
			}
		}
	}
}

func takeMachine(r reader.Reader, settings *tree.Node) {
	for networking := range settings.All("**/networking") {
		name, domain := networking.Get("hostName"), networking.String("domain")
		if name != nil && domain != "" {
			takeServed(r, name.Text+"."+domain, name.Line)
		}
	}
	// A machine's domain may stand in another module.
	for networking := range settings.All("exports/networking", "exports/config/networking") {
		name := networking.Get("hostName")
		if name == nil || name.Text == "" || networking.Get("domain") != nil || machineOf(r.Path) == "" {
			continue
		}
		domains := nixOption(r, "networking.domain")
		if len(domains) == 1 {
			takeServed(r, name.Text+"."+domains[0].Text, name.Line)
		}
	}
}

// flakeAddress spells out github:owner/name and its like.
func flakeAddress(reference string) string {
	forge, repository, _ := strings.Cut(reference, ":")
	if table.MatchAny("github gitlab", forge) && !strings.Contains(repository, "host=") {
		return "https://" + forge + ".com/" + repository
	}
	return strings.TrimPrefix(reference, "git+")
}
