package formats

import (
	"slices"
	"strings"

	"trustmap/scanners/code"
	"trustmap/scanners/reader"
)

// These are the programs that build and deploy a project. They state its settings and run commands, as shell scripts do.

var shellCalls = runs("**/sh/0 **/system/0 **/exec/0 **/execSync/0 **/run/0 **/check_call/0 **/check_output/0")

var buildScript = &framework{rules: []rule{shellCalls}}

// tilt builds for a developer's cluster, so its images show no more than which registries are in use.
var tilt = &framework{language: code.Python, rules: []rule{
	uses("**/default_registry/0", reader.ImageRegistry),
	fetches("**/docker_build/0 **/docker_build/ref **/custom_build/0 **/custom_build/ref", reader.QualifiedImage),
}}

var rake = &framework{language: code.Ruby, rules: []rule{shellCalls}}

// readRake passes over the tasks that run no command. Most of them work on an application's data.
func readRake(r reader.Reader) error {
	if isSampleCode(r) || !containsAny(r.Text, " sh ", " sh(", "system ", "system(") {
		return nil
	}
	return rake.read(r)
}

var manifestProgram = &framework{
	more: func(r reader.Reader, program *code.Program) {
		for manifest := range program.Tree.All("*") {
			if manifest.Get("apiVersion") != nil && manifest.Get("kind") != nil {
				readKubernetes(r, manifest)
				r.Mark(manifest, reader.Ignored, 0)
			}
		}
	},
}

// readPythonManifests reads a program that makes Kubernetes objects, or gives values to Helm charts.
func readPythonManifests(r reader.Reader) error {
	if !containsAny(r.Text, `"apiVersion":`, `'apiVersion':`, "import helm") {
		return nil
	}
	return manifestProgram.read(r)
}

func containsAny(text string, marks ...string) bool {
	return slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(text, mark) })
}
