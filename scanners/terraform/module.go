// Package terraform reads Terraform, OpenTofu and Terragrunt. It evaluates a module once for each of its tfvars files,
// follows local modules, and hands what the expressions come to to the shared walk.
package terraform

import (
	"path"
	"slices"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/reader"
)

// module is the blocks of one folder.
type module struct {
	dir       string
	blocks    []*block
	variables map[string]*block
	locals    map[string]*attribute
	resources map[string]*block // by type.name and data.type.name
}

// job is the reading of one root module and of all that it calls.
type job struct {
	reader.Reader
	files   map[string]*block
	modules map[string]*module
	budget  int // what evaluation may still spend; see charge
}

func newJob(r reader.Reader) *job {
	return &job{Reader: r, files: map[string]*block{}, modules: map[string]*module{}, budget: fullBudget}
}

func isModuleFile(file string) bool {
	return table.MatchAny("*.tf *.tofu *.tf.json *.tofu.json", reader.Base(file))
}

func isVariablesFile(file string) bool {
	return table.MatchAny("*.tfvars *.tfvars.json", reader.Base(file))
}

// file returns a file's outline. One that does not parse is listed as skipped, and is empty.
func (j *job) file(name string) *block {
	if root, done := j.files[name]; done {
		return root
	}
	opened := reader.New(j.Repo, j.Out, j.Format, name)
	ok := opened.Load()
	root, err := &block{file: &opened}, error(nil)
	if ok && strings.HasSuffix(reader.Base(name), ".json") {
		root, err = outlineJSON(&opened, isVariablesFile(name))
	} else if ok {
		root, err = outline(&opened)
	}
	if err != nil {
		opened.Skip(err)
		root = &block{file: &opened}
	}
	j.files[name] = root
	return root
}

func (j *job) module(dir string) *module {
	if j.modules[dir] == nil {
		j.modules[dir] = j.moduleOf(dir, slices.DeleteFunc(slices.Clone(j.Repo.In(dir)), func(file string) bool { return !isModuleFile(file) }))
	}
	return j.modules[dir]
}

func (j *job) moduleOf(dir string, files []string) *module {
	m := &module{dir: dir, variables: map[string]*block{}, locals: map[string]*attribute{}, resources: map[string]*block{}}
	for _, file := range files {
		m.blocks = append(m.blocks, j.file(file).blocks...)
	}
	for _, b := range m.blocks {
		switch b.kind {
		case "variable":
			m.variables[b.label(0)] = b
		case "locals":
			for _, local := range b.attributes {
				m.locals[local.name] = local
			}
		case "resource":
			m.resources[b.label(0)+"."+b.label(1)] = b
		case "data":
			m.resources["data."+b.label(0)+"."+b.label(1)] = b
		}
	}
	return m
}

// ReadFolder reads the module in the folder of the reader's file.
func ReadFolder(r reader.Reader) {
	j, dir := newJob(r), path.Dir(r.Path)
	m := j.module(dir)
	var always, each []string
	for _, file := range variablesFiles(r.Repo, dir) {
		if path.Dir(file) == dir && table.MatchAny("terraform.tfvars* *.auto.tfvars*", reader.Base(file)) {
			always = append(always, file)
		} else {
			each = append(each, file)
		}
	}
	if len(each) == 0 {
		each = []string{""}
	}
	for _, file := range each {
		root := j.newScope(m, nil)
		for _, source := range append(slices.Clip(always), file) {
			if source != "" {
				root.takeVariables(j.file(source))
			}
		}
		root.read()
	}
}

// variablesFiles returns the tfvars files in a module's folder, and in the folders below and beside it that have no
// module of their own, such as env/prod.tfvars.
func variablesFiles(repo *reader.Repo, dir string) []string {
	var files []string
	for _, file := range repo.Below(dir) {
		if isVariablesFile(file) && nearestModule(repo, path.Dir(file)) == dir {
			files = append(files, file)
		}
	}
	if len(files) > 0 || dir == "." {
		return files
	}
	for _, sibling := range []string{"env", "envs", "environments", "vars", "tfvars", "config", "variables"} {
		for _, file := range repo.Below(path.Join(path.Dir(dir), sibling)) {
			if isVariablesFile(file) && nearestModule(repo, path.Dir(file)) == "" {
				files = append(files, file)
			}
		}
	}
	return files
}

func nearestModule(repo *reader.Repo, dir string) string {
	for ; !slices.ContainsFunc(repo.In(dir), isModuleFile); dir = path.Dir(dir) {
		if dir == "." {
			return ""
		}
	}
	return dir
}
