package terraform

import (
	"path"

	"trustmap/scanners/reader"
)

// ReadFile reads an HCL file that is no part of a module: Terragrunt, a backend's settings, Packer or Nomad.
func ReadFile(r reader.Reader) {
	j := newJob(r)
	file := j.file(r.Path)
	if isBackendFile(file) {
		j.readBackendFile(file)
		return
	}
	j.readUnit(j.newConfig(r.Path, nil))
	j.finish()
}

// ReadVariables reads a tfvars file that belongs to no module in the repository, as Terragrunt's do not.
func ReadVariables(r reader.Reader) {
	if nearestModule(r.Repo, path.Dir(r.Path)) == "" {
		ReadFile(r)
	}
}

// Keep is the reading of a file that counts only where a module loads it.
func Keep(reader.Reader) {}
