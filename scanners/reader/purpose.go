package reader

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
)

var (
	sampleFolders = table.Set(`example examples sample samples demos tutorial tutorials quickstart quickstarts cookbook docs doc
		documentation tests spec specs e2e cypress playwright mock mocks stubs molecule benchmarks skeleton boilerplate scaffold
		scaffolding starters integrationtest functionaltest smoketest androidtest testfixtures unittest unittests`)
	// These name a folder of tests or samples, or else a stage of deployment.
	eitherFolders     = table.Set("test testing demo")
	environmentParent = table.Set(`env envs environment environments overlays stages clusters deploy deployment deployments manifests
		config configs inventories inventory group_vars accounts live namespaces`)
	collectionWords = table.Set("example examples samples templates tutorials demos quickstarts")
	templateWords   = table.Set("example sample dist template tmpl tpl default defaults")
)

// folder is what a folder's path says of the files in it.
type folder struct {
	files    []string
	isSample bool
	env      finding.Environment
}

// describe returns the folder at a path, which it works out from the one above.
func (r *Repo) describe(dir string) *folder {
	if r.folders[dir] == nil {
		r.folders[dir] = &folder{}
		if parent := path.Dir(dir); dir != "." {
			above := r.describe(parent)
			r.folders[dir].isSample = above.isSample || r.isSampleFolder(parent, path.Base(dir))
			r.folders[dir].env = cmp.Or(finding.EnvironmentIn(path.Base(dir)), above.env)
		}
	}
	return r.folders[dir]
}

// Purpose tells examples and tests from the configuration that a team really runs.
func (r *Repo) Purpose(file string) finding.Purpose {
	dir, name := path.Split(file)
	if r.folderOf(file).isSample {
		return finding.Sample
	}
	words := table.Split(name)
	isDotEnv := slices.Contains(words, "env") && !strings.HasSuffix(name, "defaults")
	switch {
	case strings.HasPrefix(dir, ".github/workflows/"):
	case slices.Contains(words, "example") || slices.Contains(words, "sample") || isDotEnv && templateWords.Has(words[len(words)-1]):
		return finding.Template
	case Base(dir) == "events" && path.Ext(name) == ".json": // the sample inputs of serverless functions
		return finding.Sample
	case strings.Contains(name, "_test.") || strings.Contains(name, ".test.ts") || strings.Contains(name, ".spec.") || slices.Contains(words, "mock"):
		return finding.Sample
	}
	return finding.Configuration
}

func (r *Repo) folderOf(file string) *folder { return cmp.Or(r.folders[path.Dir(file)], &folder{}) }

func (r *Repo) isSampleFolder(parent, name string) bool {
	// In a repository of examples every folder is one, but for those of its own CI.
	if parent == "." && name[0] != '.' && collectionWords.Has(table.Split(r.Remote.Name())...) {
		return true
	}
	name = strings.Trim(strings.ToLower(name), "_.")
	if eitherFolders.Has(name) {
		return !environmentParent.Has(Base(parent)) && !r.hasEnvironmentFolder(parent)
	}
	return sampleFolders.Has(name) || table.MatchAny("*.tests *-tests *_tests *.test *-examples *_examples *-samples *_samples example-* sample-*", name)
}

func (r *Repo) hasEnvironmentFolder(parent string) bool {
	return slices.ContainsFunc([]string{"prod", "production", "staging", "Production", "Staging"}, func(name string) bool {
		return len(r.Below(path.Join(parent, name))) > 0
	})
}

// environment is the one that a file's path names. A compose file that names none is for a developer's machine.
func (r *Repo) environment(file string) finding.Environment {
	env := cmp.Or(finding.EnvironmentIn(path.Base(file)), r.folderOf(file).env)
	if name := Base(file); (env == "" || env == finding.Test || env == finding.Development) && strings.Contains(name, "compose") {
		return finding.Local
	}
	return env
}
