package formats

import (
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
)

func isAnsible(r reader.Reader) bool {
	const folders = "*/group_vars/* */host_vars/* */roles/* */ansible/* */playbooks/* */inventory* */inventories/*"
	if table.MatchAny(folders, "/"+r.Path) {
		return true
	}
	if strings.Contains(r.Text, "apiVersion:") {
		return false
	}
	mayBeAnsible := strings.Contains(r.Text, "hosts:") || table.MatchAny("*/tasks/* */vars/* */defaults/*", "/"+r.Path)
	return mayBeAnsible && usesAnsible(r.Repo)
}

// usesAnsible reports whether the repository has a file that only Ansible reads.
func usesAnsible(repo *reader.Repo) bool {
	const signs = "*ansible* *_vars/* *roles/*/tasks/* *playbook* site.yml tasks/main.yml *inventories/*/hosts*"
	return reader.Once(repo, "uses Ansible", func() bool {
		for _, file := range repo.Below(".") {
			if table.MatchAny(signs, file) {
				return true
			}
		}
		return false
	})
}

// readAnsibleVariables reads the variables of a group or a host, which are YAML whatever the file is called.
func readAnsibleVariables(r reader.Reader) error {
	return each(r, ansibleParser(r), func(document *tree.Node) { readAnsible(r, document) })
}

func ansibleParser(r reader.Reader) parser {
	if holdsVariables(r.Repo, r.Path) || mayBePlaybook(r.Repo, r.Path) && strings.Contains(r.Text, "hosts:") {
		return sharedParser(r)
	}
	return parseYAML
}

// readAnsible reads a playbook, a list of tasks, an inventory or variables.
func readAnsible(r reader.Reader, document *tree.Node) {
	r = withLookup(r, ansibleLookup(r))
	r.Vars = r.Vars.Inner()
	switch {
	case document.Kind == tree.List:
		readTasks(r, document)
	case isYAMLInventory(r, document):
		for _, group := range document.Children {
			readGroup(r, group)
		}
	case table.Match("*/defaults/*", "/"+r.Path):
		r.Walk(withoutOverridden(r, document))
	default:
		markServed(r, document, servedByRoles)
		withVariables(r, document).Walk(document, mentions("galaxy_info"))
	}
}

// servedByRoles are the variables in which the common roles of Ansible Galaxy and of Trellis take a site's names.
const servedByRoles = "nginx_vhosts/server_name apache_vhosts/servername apache_vhosts/serveralias certbot_certs/domains " +
	"certbot_domains letsencrypt_domains wordpress_sites/*/site_hosts/*"

// ansibleModules says what the arguments of a module are, by its name without the collection's.
var ansibleModules = map[string]rule{
	"s3_bucket":                  declares("name", s3),
	"s3_sync":                    publishes("bucket", s3),
	"aws_s3":                     publishes("bucket", s3),
	"s3_object":                  publishes("bucket", s3),
	"route53":                    declares("record", reader.Host),
	"route53_zone":               declares("zone", reader.Zone),
	"gcp_storage_bucket":         declares("name", reader.Bucket("gs")),
	"gcp_dns_managed_zone":       declares("dns_name", reader.Zone),
	"azure_rm_storageaccount":    declares("name", reader.Bucket("az")),
	"azure_rm_containerregistry": declares("name", reader.NameOn("azurecr.io")),
	"azure_rm_keyvault":          declares("vault_name", reader.NameOn("vault.azure.net")),
	"azure_rm_dnszone":           declares("name", reader.Zone),
	"digital_ocean_domain":       declares("name", reader.Zone),
	"docker_image":               publishes("name repository", reader.Image),
	"docker_login":               uses("registry_url registry", reader.ImageRegistry),
}

// Tasks install software from wherever it comes, and some only print.
const (
	downloadModules = "get_url apt apt_key apt_repository deb822_repository yum dnf yum_repository unarchive rpm_key git pip"
	silentModules   = "name debug fail assert pause tags notify register"
)

const taskLists = "tasks pre_tasks post_tasks handlers block rescue always"

// moduleOf returns a task's key without the name of a collection.
func moduleOf(part *tree.Node) string { return part.Key[strings.LastIndexByte(part.Key, '.')+1:] }

// readTasks reads plays, blocks and tasks, which nest in the same way.
func readTasks(r reader.Reader, tasks *tree.Node) {
	facts := mapNode("")
	r = withVariables(r, facts)
	for _, task := range tasks.Items() {
		if saysFalse(task.String("when")) {
			continue
		}
		inTask := withLookup(withVariables(r, task.Get("vars")), loopOf(r.Vars, task)).Beside(task)
		for _, part := range task.Items() {
			readTaskPart(inTask, part)
			if strings.HasSuffix(part.Key, "set_fact") && task.Get("when") == nil {
				facts.Children = append(facts.Children, part.Children...)
			}
		}
	}
}

func readTaskPart(r reader.Reader, part *tree.Node) {
	module := moduleOf(part)
	switch {
	case table.MatchAny(silentModules, module):
	case table.MatchAny(taskLists, module):
		readTasks(r, part)
	case table.MatchAny(downloadModules, module):
		r.AtMost(finding.Fetches).Walk(part.Under(module))
	case module == "command" && part.Kind == tree.Scalar: // one command, however many lines it takes
		r.Shell(tree.Leaf("", joinedLines(part.Text), part.Line))
	case module == "cloudflare_dns" && makesSomething(module, part):
		takeCloudflareRecord(r, part)
	case makesSomething(module, part):
		r.Walk(part.Under(module), ansibleModules[module])
	case part.String("state") != "absent":
		r.AtMost(finding.Uses).Walk(part.Under(module))
	}
}

// makesSomething leaves out the calls of a module that only read, that delete, or that make something private.
func makesSomething(module string, arguments *tree.Node) bool {
	if table.MatchAny("absent delete get", arguments.String("state")) {
		return false
	}
	switch module {
	case "aws_s3", "s3_object":
		return table.MatchAny("put create", arguments.String("mode"))
	case "docker_image":
		return table.MatchAny("true yes", strings.ToLower(arguments.String("push")))
	case "route53", "cloudflare_dns":
		isPrivate := arguments.Get("private_zone") != nil && !saysFalse(arguments.String("private_zone"))
		return !isPrivate && table.MatchAny("A AAAA CNAME", arguments.String("type"))
	case "route53_zone", "gcp_dns_managed_zone", "azure_rm_dnszone":
		visibility := arguments.String("visibility") + arguments.String("type")
		return arguments.Get("vpc_id") == nil && !strings.EqualFold(visibility, "private")
	}
	return true
}

func takeCloudflareRecord(r reader.Reader, arguments *tree.Node) {
	zone := arguments.String("zone") + arguments.String("domain")
	for _, name := range r.Vars.Expand(zone) {
		for label := range arguments.All("record", "name") {
			for _, value := range r.Vars.Expand(label.Text) {
				takeRecord(r, name.Text, tree.Leaf("", value.Text, label.Line))
			}
		}
	}
}

// joinedLines ends each line but the last with one backslash.
func joinedLines(command string) string {
	return strings.NewReplacer("\\\n", "\\\n", "\n", " \\\n").Replace(strings.TrimSpace(command))
}
