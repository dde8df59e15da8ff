package formats

import (
	"trustmap/internal/table"
	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
)

func isAnsible(r reader.Reader) bool {
	return table.MatchAny("*/group_vars/* */host_vars/* */roles/* */ansible/* */playbooks/* */inventory* */inventories/*", "/"+r.Path)
}

func readAnsible(r reader.Reader, document *tree.Node) {
	r.Vars = r.Vars.Inner()
	if document.Kind == tree.Map {
		r.Define(document, "")
	}
	if inventory := document.Get("all"); inventory != nil {
		for host := range inventory.All("**/hosts/*") {
			host.Children = append(host.Children, tree.Leaf("server_name", host.Key, host.Line))
		}
	}
	// Tasks install software from wherever it comes.
	r.Walk(document, fetches("**/get_url **/apt_key **/apt_repository **/yum_repository **/unarchive **/rpm_key **/git", reader.Anything),
		fetches("**/ansible.builtin.get_url **/ansible.builtin.apt_key **/ansible.builtin.apt_repository", reader.Anything), mentions("galaxy_info"))
}
