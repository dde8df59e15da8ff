package terraform

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
)

// ReadFolder reads the module in the folder of the reader's file.
func ReadFolder(r reader.Reader) {
	j, dir := newJob(r), path.Dir(r.Path)
	m := j.moduleIn(dir)
	always, choices := variablesFiles(r.Repo, dir)
	choices = slices.DeleteFunc(choices, func(name string) bool { return j.readIfBackend(m, j.file(name)) })
	root := j.rootScope(m, always)
	workspaces := root.workspaces()
	for _, file := range choices {
		chosen := j.rootScope(m, append(slices.Clip(always), file))
		name, _, _ := strings.Cut(path.Base(file), ".")
		if slices.Contains(workspaces, name) {
			chosen.workspace = cty.StringVal(name)
		}
		chosen.readRoot()
	}
	if len(choices) == 0 {
		root.readRoot()
		for _, name := range workspaces {
			j.rootScope(m, always).readWorkspace(name)
		}
	}
	j.finish()
}

func (s *scope) readWorkspace(name string) {
	s.workspace = cty.StringVal(name)
	s.env = cmp.Or(finding.EnvironmentIn(name), s.env)
	s.readRoot()
}

// readIfBackend reads a tfvars file that holds a backend's settings, and not values for the module.
func (j *job) readIfBackend(m *module, file *block) bool {
	if !isBackendFile(file) || m.variables["bucket"] != nil || m.variables["storage_account_name"] != nil {
		return false
	}
	j.readBackendFile(file)
	return true
}

// rootScope returns a module with the values of tfvars files, of which the later ones win.
func (j *job) rootScope(m *module, files []string) *scope {
	s := j.newScope(m, nil)
	winners := map[string]*attribute{}
	for _, name := range files {
		file := j.file(name)
		if file.file.Env != "" {
			s.env = file.file.Env
		}
		s.purpose = max(s.purpose, file.file.Purpose)
		for _, a := range file.attributes {
			winners[a.name] = a
			s.assignments = append(s.assignments, a)
			s.arguments[a.name] = func() cty.Value { return s.settled(a) }
		}
	}
	s.assignments = slices.DeleteFunc(s.assignments, func(a *attribute) bool { return winners[a.name] != a })
	return s
}

// readRoot reads a root module. One whose path names no environment is in production if its variables say so.
func (s *scope) readRoot() {
	for _, name := range []string{"environment", "env", "stage"} {
		if s.module.variables[name] == nil || s.in(&s.Reader).Env != "" {
			continue
		}
		if finding.EnvironmentIn(textOf(s.variable(name))) == finding.Production {
			s.env = finding.Production
		}
	}
	s.read()
}

func isVariablesFile(file string) bool {
	return hasEnding(file, ".tfvars", ".tfvars.json")
}

// moduleOf returns the module that a tfvars file is for, or "". It is the nearest above the file, unless one beside the
// file's folder is named at the end of the file's name, as database is in env/prod-database.tfvars.
func moduleOf(repo *reader.Repo, file string) string {
	dir, stem := path.Dir(file), table.Before(path.Base(file), ".")
	nearest := nearestModule(repo, dir)
	if _, last, ok := strings.Cut(stem, "-"); ok && nearest != dir && table.MatchAny(variablesFolders, path.Base(dir)) {
		if beside := path.Join(path.Dir(dir), last); nearestModule(repo, beside) == beside {
			return beside
		}
	}
	return nearest
}

const variablesFolders = "env envs environments vars tfvars config variables"

// variablesFiles returns the tfvars files that Terraform always loads, in its order, and those of which a run is given
// one. These lie in the module's folder, or in one below or beside it that has no module, as env/prod.tfvars does.
func variablesFiles(repo *reader.Repo, dir string) (always, choices []string) {
	var automatic, shared []string
	for _, file := range repo.Below(dir) {
		if !isVariablesFile(file) || moduleOf(repo, file) != dir {
			continue
		}
		name, isBeside := reader.Base(file), path.Dir(file) == dir
		switch {
		case isBeside && table.Match("terraform.tfvars*", name):
			always = append(always, file)
		case isBeside && table.Match("*.auto.tfvars*", name):
			automatic = append(automatic, file)
		case table.MatchAny("common.tfvars* global.tfvars* shared.tfvars* base.tfvars*", name):
			shared = append(shared, file)
		default:
			choices = append(choices, file)
		}
	}
	// Each environment may have such a file of its own.
	if len(shared) > 1 {
		choices, shared = append(choices, shared...), nil
	}
	always = slices.Concat(always, automatic, shared)
	if len(always)+len(choices) > 0 || dir == "." {
		return always, choices
	}
	for sibling := range strings.FieldsSeq(variablesFolders) {
		for _, file := range repo.Below(path.Join(path.Dir(dir), sibling)) {
			if isVariablesFile(file) && (moduleOf(repo, file) == "" || moduleOf(repo, file) == dir) {
				choices = append(choices, file)
			}
		}
	}
	return nil, choices
}
