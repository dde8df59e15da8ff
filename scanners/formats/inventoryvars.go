package formats

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
)

// inventorySettings lists the values that the inventories themselves give to each variable.
func inventorySettings(repo *reader.Repo) map[string][]setting {
	return reader.Once(repo, "variables of inventories", func() map[string][]setting {
		settings, hosts := map[string][]setting{}, map[string]setting{}
		for _, file := range repo.Below(".") {
			for group := range inventoryIn(repo, file).All("**") {
				p := inventoryPlace(file, group.Key)
				noteHosts(hosts, group, file)
				for _, variable := range group.Get("vars").Items() {
					if !isMadeUp(file, group.Key) {
						settings[variable.Key] = append(settings[variable.Key], setting{&p, file, variable})
					}
				}
			}
		}
		settings["inventory_hostname"] = onlyHosts(hosts)
		return settings
	})
}

// inventoryPlace takes an inventory that is named after an environment for the group of that name.
func inventoryPlace(file, group string) place {
	p, stem := groupPlace(path.Dir(file), group), table.Before(path.Base(file), ".")
	p.inventory = cmp.Or(p.inventory, file)
	if p.group == "" && finding.EnvironmentNamed(stem) != "" {
		p.group = stem
	}
	return p
}

func inventoryIn(repo *reader.Repo, file string) *tree.Node {
	dir, name := path.Split(strings.TrimSuffix(strings.TrimSuffix(file, ".yml"), ".yaml"))
	if !mayBeInventory("/"+dir, name) || isVariablesFolder("/"+dir) || repo.Purpose(file) != finding.Configuration {
		return nil
	}
	if dir+name != file {
		return firstOf(sharedYAML(repo, file))
	}
	text, _ := repo.Read(file) // a fault is reported where the file is read for itself
	if len(text) > maxShort || callsShell(text) {
		return nil
	}
	groups, _ := parseInventory(text)
	return groups
}

// noteHosts keeps each host once, in the group that names its environment if it has one.
func noteHosts(hosts map[string]setting, group *tree.Node, file string) {
	p := inventoryPlace(file, group.Key)
	if finding.EnvironmentIn(group.Key) == "" {
		p = inventoryPlace(file, "all")
	}
	for _, host := range group.Get("hosts").Items() {
		_, isListed := hosts[host.Key]
		if !isListed || p.group != "" {
			hosts[host.Key] = setting{&p, file, tree.Leaf("", host.Key, 0)}
		}
	}
}

// onlyHosts returns the hosts if there is one machine, or one for each environment. With more, it is not known on which
// of them a role runs.
func onlyHosts(hosts map[string]setting) (deployed []setting) {
	taken := map[finding.Environment]bool{}
	for _, name := range slices.Sorted(maps.Keys(hosts)) {
		host := hosts[name]
		env := finding.EnvironmentIn(host.file).Then(finding.EnvironmentIn(host.group))
		switch {
		case isMadeUp(host.file, host.group):
		case taken[env] || env == "" && len(hosts) > 1:
			return nil
		default:
			taken[env], deployed = true, append(deployed, host)
		}
	}
	return deployed
}
