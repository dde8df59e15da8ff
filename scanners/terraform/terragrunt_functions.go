package terraform

import (
	"path"
	"path/filepath"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"trustmap/internal/table"
	"trustmap/scanners/reader"
)

// terragruntFunction returns one of the functions by which Terragrunt's files find each other.
func (s *scope) terragruntFunction(name string) body {
	if s.config == nil {
		return giveUp
	}
	switch name {
	case "find_in_parent_folders":
		return s.findInParentFolders
	case "read_terragrunt_config":
		return s.readOtherConfig
	case "get_env":
		return defaultOfEnvironment
	}
	return func([]cty.Value) (cty.Value, error) { return s.folderValue(name), nil }
}

func (s *scope) folderValue(function string) cty.Value {
	unit, parent := s.unitDir(), s.parentDir()
	switch {
	case function == "get_repo_root":
		return absolute(".")
	case function == "get_parent_terragrunt_dir" && parent != "":
		return absolute(parent)
	case unit == "":
	case function == "get_terragrunt_dir":
		return absolute(s.workDir)
	case function == "get_original_terragrunt_dir":
		return absolute(unit)
	case function == "get_path_to_repo_root":
		return relative(s.workDir, ".")
	case function == "get_path_from_repo_root":
		return relative(".", s.workDir)
	case function == "path_relative_to_include" && parent != "":
		return relative(parent, unit)
	case function == "path_relative_from_include" && parent != "":
		return relative(unit, parent)
	}
	return cty.DynamicVal.Mark(notUnderstood{})
}

func relative(from, to string) cty.Value {
	way, err := filepath.Rel(from, to)
	if err != nil {
		return cty.DynamicVal
	}
	return cty.StringVal(filepath.ToSlash(way))
}

// unitDir returns the folder that Terragrunt is run in, or "" where the job's file is only there to be included.
func (s *scope) unitDir() string {
	file, dir := s.file(s.Path), path.Dir(s.Path)
	if reader.Base(s.Path) != unitFile {
		return ""
	}
	if file.block("include") != nil || file.block("terraform").attribute("source") != nil {
		return dir
	}
	below := s.Repo.Below(dir)
	s.budget -= elementWeight * len(below)
	if slices.ContainsFunc(below, func(other string) bool { return other != s.Path && path.Base(other) == unitFile }) {
		return ""
	}
	return dir
}

// parentDir returns the folder of the included file, or "" if it is not known which that is.
func (s *scope) parentDir() string {
	if s.call != nil {
		return s.module.dir
	}
	var includes []*block
	for _, b := range s.config.blocks {
		if b.kind == "include" {
			includes = append(includes, b)
		}
	}
	if len(includes) != 1 || s.included(includes[0]) == nil {
		return ""
	}
	return s.included(includes[0]).module.dir
}

func (s *scope) findInParentFolders(args []cty.Value) (cty.Value, error) {
	wanted := unitFile
	if len(args) > 0 {
		wanted = args[0].AsString()
	}
	for dir := s.workDir; dir != path.Dir(dir); {
		dir = path.Dir(dir)
		found := path.Join(dir, wanted)
		if s.Repo.Has(found) || len(s.Repo.Below(found)) > 0 {
			return absolute(found), nil
		}
	}
	return giveUp(args)
}

func (s *scope) readOtherConfig(args []cty.Value) (cty.Value, error) {
	name := s.inRepo(args[0].AsString())
	if !s.Repo.Has(name) || s.chain > maxChain || s.budget <= 0 {
		return giveUp(args)
	}
	s.chain += maxChain / maxCalls
	defer func() { s.chain -= maxChain / maxCalls }()
	other := s.newConfig(name, s)
	other.workDir = path.Dir(name)
	return other.exposed(), nil
}

// defaultOfEnvironment gives what the file says for a variable that is not set. The environment is never looked at.
func defaultOfEnvironment(args []cty.Value) (cty.Value, error) {
	// A made-up account stands in for a real one on a developer's machine.
	if len(args) < 2 || table.MatchAny("000000000000 123456789012", textOf(args[1])) {
		return cty.DynamicVal, nil
	}
	return markBlank(args[1]), nil
}
