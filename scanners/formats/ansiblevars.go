package formats

import (
	"path"
	"slices"
	"strings"
	"sync"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
	"trustmap/scanners/vars"
)

// place is for whom a file of Ansible's variables holds.
type place struct {
	role       string // the role's folder, for a file of a role
	isDefaults bool
	inventory  string // the folder of one of several inventories
	group      string // a group, a host, or a file that a play includes; "" for all
}

// placeOf returns a file's place, and whether it holds variables.
func placeOf(file string) (place, bool) {
	folders := strings.Split(path.Dir(file), "/")
	stem := strings.TrimSuffix(strings.TrimSuffix(path.Base(file), ".yml"), ".yaml")
	for i, folder := range slices.Backward(folders) {
		above, isInRole := path.Join(folders[:i]...), slices.Contains(folders[:i], "roles")
		switch {
		case folder == "group_vars" || folder == "host_vars":
			return groupPlace(above, append(folders[i+1:], stem)[0]), true
		case folder == "vars" && !isInRole:
			return place{group: stem}, stem != path.Base(file)
		case folder == "defaults" || folder == "vars":
			return place{role: above + "/", isDefaults: folder == "defaults"}, stem == "main"
		case table.MatchAny("tasks templates handlers", folder) && (isInRole || i == 0):
			return place{role: above + "/"}, false
		}
	}
	return place{}, false
}

func groupPlace(above, group string) place {
	var p place
	if group != "all" {
		p.group = group
	}
	if table.MatchAny("inventor* env*", path.Base(path.Dir(above))) {
		p.inventory = above
	}
	return p
}

// setting is one value of a variable.
type setting struct {
	*place
	file  string
	value *tree.Node
}

// ansibleSettings lists the values of each variable in the repository.
func ansibleSettings(repo *reader.Repo) map[string][]setting {
	isSource := func(file string) bool { return holdsVariables(repo, file) }
	return indexOf(repo, "Ansible variables", isSource, func(files []string) map[string][]setting {
		settings := map[string][]setting{}
		for _, file := range files {
			p, _ := placeOf(file)
			for _, variable := range firstOf(sharedYAML(repo, file)).Items() {
				settings[variable.Key] = append(settings[variable.Key], setting{&p, file, variable})
			}
		}
		return settings
	})
}

func holdsVariables(repo *reader.Repo, file string) bool {
	if !strings.Contains(file, "vars/") && !strings.Contains(file, "defaults/") {
		return false
	}
	_, ok := placeOf(file)
	return ok && repo.Purpose(file) == finding.Configuration
}

// ansibleLookup follows Ansible's precedence: a role's variables, a group's, those of all, and last the role's defaults.
func ansibleLookup(r reader.Reader) vars.Lookup {
	here, _ := placeOf(r.Path)
	ranks := []func(place) bool{
		func(p place) bool { return p.role != "" && p.role == here.role && !p.isDefaults },
		func(p place) bool { return here.group != "" && p.group == here.group },
		func(p place) bool { return here.group != "" && p.role == "" && p.group == "" },
		func(p place) bool { return p.role == "" },
		func(p place) bool { return p.role == here.role },
	}
	settings := sync.OnceValue(func() map[string][]setting { return ansibleSettings(r.Repo) })
	inLoops := loopsInTemplate(r, here.role)
	return remembering(func(name string) []vars.Value {
		values := inLoops(name)
		if len(values) > 0 {
			return values
		}
		variable, _ := cutVariable(name)
		named := settings()[variable]
		if name == "inventory_hostname" {
			named = onlyHosts(r.Repo)
		}
		for _, fits := range ranks {
			var found []setting
			for _, s := range named {
				isElsewhere := here.inventory != "" && s.inventory != "" && s.inventory != here.inventory
				if fits(*s.place) && !isElsewhere && len(found) < maxItems {
					found = append(found, s)
				}
			}
			if len(found) > 0 {
				return armsOf(r, found, name)
			}
		}
		return nil
	})
}

// remembering asks a look-up once for each name. It is for one job.
func remembering(lookup vars.Lookup) vars.Lookup {
	known := map[string][]vars.Value{}
	return func(name string) []vars.Value {
		values, ok := known[name]
		if !ok {
			values = lookup(name)
			known[name] = values
		}
		return values
	}
}

// armsOf keeps apart the values of different inventories and groups, which never meet on one host.
func armsOf(r reader.Reader, settings []setting, name string) []vars.Value {
	isByGroup := slices.ContainsFunc(settings, func(s setting) bool { return s.group != "" })
	variable, below, _ := strings.Cut(name, ".")
	var values []vars.Value
	for _, s := range settings {
		inFile(r, s.file).Input()
		for _, value := range valuesAt(s.value, variable, below) {
			if s.inventory != "" {
				value.When = append(value.When, vars.Choice{Group: "inventory", Arm: s.inventory})
			}
			if isByGroup {
				value.When = append(value.When, vars.Choice{Group: "group", Arm: s.group})
			}
			values = append(values, value)
		}
	}
	return values
}

// withoutOverridden returns a role's defaults less those that the repository sets for itself.
func withoutOverridden(r reader.Reader, defaults *tree.Node) *tree.Node {
	kept, settings := mapNode(""), ansibleSettings(r.Repo)
	for _, variable := range defaults.Items() {
		isOwn := func(s setting) bool { return s.role == "" && s.group == "" }
		if !slices.ContainsFunc(settings[variable.Key], isOwn) {
			kept.Children = append(kept.Children, variable)
		}
	}
	return kept
}
