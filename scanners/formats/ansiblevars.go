package formats

import (
	"path"
	"slices"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/target"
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

// ansibleLookup follows Ansible's precedence: a loop's variable, a role's variables, those of the plays that run it, and
// then what is set for hosts.
func ansibleLookup(r reader.Reader) vars.Lookup {
	here, _ := placeOf(r.Path)
	lists, file := vars.Loops(r.Text), path.Base(r.Path)
	isTemplate := strings.Contains("/"+r.Path, "/templates/") || strings.HasPrefix(path.Ext(file), ".j")
	return remembering(func(name string) []vars.Value {
		variable, below := cutVariable(name)
		settings := ansibleSettings(r.Repo)[variable]
		list, isInLoop := lists[variable]
		forHosts := func() []vars.Value { return armsOf(r, here.winners(r, variable), name) }
		switch {
		case isInLoop && (list == "" || settings != nil): // it means several things
			return []vars.Value{{Text: target.Unknown}}
		case isInLoop:
			return []vars.Value{{Text: "${" + list + below + "}"}}
		case variable == "item" && isTemplate && callsInRole(r.Repo, here.role)[file] != nil:
			return callsInRole(r.Repo, here.role).values(r, file, name, forHosts)
		case isTemplate && !strings.Contains(here.role, "roles/"):
			return callsInPlaybooks(r.Repo).values(r, file, name, forHosts)
		case here.role == "" || slices.ContainsFunc(settings, here.isSetByRole):
			return forHosts()
		}
		return callsInPlaybooks(r.Repo).values(r, path.Base(here.role), name, forHosts)
	})
}

func (p place) isSetByRole(s setting) bool { return s.role != "" && s.role == p.role && !s.isDefaults }

// winners returns the first that there are of a role's variables, a group's, those of all, those in inventories, and
// the role's defaults.
func (p place) winners(r reader.Reader, variable string) []setting {
	inFiles := ansibleSettings(r.Repo)[variable]
	for _, settings := range [][]setting{inFiles, inventorySettings(r.Repo)[variable]} {
		r.Vars.Spend(len(settings) / keysPerWork)
		for _, fits := range []func(setting) bool{
			p.isSetByRole,
			func(s setting) bool { return p.group != "" && s.group == p.group },
			func(s setting) bool { return p.group != "" && s.role == "" && s.group == "" },
			func(s setting) bool { return s.role == "" },
		} {
			found := p.among(settings, fits)
			if len(found) > 0 {
				return found
			}
		}
	}
	return p.among(inFiles, func(s setting) bool { return s.role == p.role })
}

// among leaves out the settings of other inventories.
func (p place) among(settings []setting, fits func(setting) bool) (found []setting) {
	for _, s := range settings {
		isElsewhere := p.inventory != "" && s.inventory != "" && s.inventory != p.inventory
		if fits(s) && !isElsewhere && len(found) < maxItems {
			found = append(found, s)
		}
	}
	return found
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
		for _, value := range valuesAt(r.Vars, s.value, variable, below) {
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
