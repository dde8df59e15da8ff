// Package terraform reads Terraform, OpenTofu and Terragrunt. It evaluates a module once for each of its tfvars files,
// follows local modules, and hands what the expressions come to to the shared walk.
package terraform

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
)

// job is the reading of one root module and of all that it calls.
type job struct {
	reader.Reader
	files   map[string]*block
	modules map[string]*module
	budget  int // what evaluation may still spend; see charge
	chain   int // how many values are being worked out, one inside the other

	constants map[*attribute]cty.Value // see settled
	scopeUses int                      // counts what evaluation takes from a scope

	loaded  map[string]bool // the texts that file() has returned, if they have several lines
	called  map[string]bool // the folders that were read with a caller's arguments
	defined map[int]bool    // the findings that come from a definition, by their index
	off     reader.Output   // what the blocks that are switched off would have found
}

func newJob(r reader.Reader) *job {
	return &job{
		Reader: r, budget: fullBudget,
		files: map[string]*block{}, modules: map[string]*module{},
		constants: map[*attribute]cty.Value{}, loaded: map[string]bool{}, called: map[string]bool{}, defined: map[int]bool{},
	}
}

func (j *job) finish() {
	j.settleDefinitions()
	slices.Sort(j.Out.Inputs)
	j.Out.Inputs = slices.Clone(slices.Compact(j.Out.Inputs))
	j.Out.Called = slices.Sorted(maps.Keys(j.called))
}

// file returns a file's outline. One that does not parse is listed as skipped, and is empty.
func (j *job) file(name string) *block {
	if root, done := j.files[name]; done {
		return root
	}
	opened := reader.New(j.Repo, j.Out, j.Format, name)
	if opened.Env == finding.Local && isModuleFile(name) { // local.tf holds locals, and is applied with the rest
		opened.Env = reader.New(j.Repo, j.Out, j.Format, path.Join(path.Dir(name), "main.tf")).Env
	}
	j.files[name] = &block{file: &opened}
	if !opened.Load() {
		return j.files[name]
	}
	parse := outline
	if strings.HasSuffix(reader.Base(name), ".json") {
		parse = outlineJSON
	}
	root, err := parse(&opened)
	if err == nil {
		err = checkParts(root)
	}
	if err != nil {
		opened.Skip(err)
		return j.files[name]
	}
	j.files[name] = root
	return root
}
