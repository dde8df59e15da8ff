package reader

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/tree"
)

var (
	sampleFolders = table.Set(`example examples sample samples demos tutorial tutorials quickstart quickstarts cookbook docs doc
		documentation tests spec specs e2e cypress playwright mock mocks stubs molecule benchmarks skeleton boilerplate scaffold
		scaffolding starters integrationtest functionaltest smoketest androidtest testfixtures unittest unittests`)
	// These name a folder of tests or samples, or else a stage of deployment.
	eitherFolders     = table.Set("test testing demo")
	environmentParent = table.Set(`env envs environment environments overlays stages clusters deploy deployment deployments manifests
		config configs inventories inventory group_vars accounts live namespaces`)
	// These hold other people's projects, or one's own that were put away.
	copiedFolders = table.Set(`themes deps external externals extern submodules subprojects ansible_collections galaxy_roles
		archive archives archived attic deprecated obsolete graveyard retired old`)
	collectionWords = table.Set("example examples samples templates tutorials demos quickstarts")
	templateWords   = table.Set("example sample dist template tmpl tpl default defaults")
)

const samplePatterns = "*.tests *-tests *_tests *.test *-examples *_examples *-samples *_samples example-* sample-* test_*"

// folder is what a folder's path says of the files in it.
type folder struct {
	files   []string
	purpose finding.Purpose
	env     finding.Environment
}

// describe returns the folder at a path, which it works out from the one above.
func (r *Repo) describe(dir string) *folder {
	if known := r.folders[dir]; known != nil {
		return known
	}
	described := &folder{}
	r.folders[dir] = described
	if dir == "." {
		return described
	}
	parent, name := path.Dir(dir), path.Base(dir)
	above := r.describe(parent)
	described.env = cmp.Or(finding.EnvironmentIn(name), above.env)
	switch {
	case above.purpose != finding.Configuration:
		described.purpose = above.purpose
	case r.isCopiedFolder(parent, name):
		described.purpose = finding.Copied
	case r.isSampleFolder(parent, name):
		described.purpose = finding.Sample
	}
	return described
}

// isCopiedFolder also knows a project by its workflows, which run only at a repository's root. A folder right below the
// root that has some is more often a part of the team's own project, which a generator gave them.
func (r *Repo) isCopiedFolder(parent, name string) bool {
	if parent != "." && (name == ".github" || len(r.Below(path.Join(parent, name, ".github/workflows"))) > 0) {
		return true
	}
	return copiedFolders.Has(strings.Trim(strings.ToLower(name), "_.")) || r.isInstalled(parent, name)
}

// isInstalled recognises the folders that a package manager fills.
func (r *Repo) isInstalled(parent, name string) bool {
	switch path.Base(parent) {
	case "wp-content":
		return name == "plugins"
	case "modules", "profiles", "recipes": // Drupal's
		return name == "contrib"
	case "roles": // Galaxy names a role after its author
		author, _, isQualified := strings.Cut(name, ".")
		return isQualified && !strings.Contains(r.Remote.Org.ID(), strings.ToLower(author))
	case "charts":
		return r.fetchedCharts(path.Dir(parent)).Has(name)
	}
	return false
}

// fetchedCharts returns the dependencies that the chart in a folder takes from a repository.
func (r *Repo) fetchedCharts(dir string) table.Words {
	return Once(r, "dependencies of "+dir, func() table.Words {
		names := table.Words{}
		for _, file := range []string{"Chart.yaml", "requirements.yaml"} {
			text, _ := r.Read(path.Join(dir, file)) // a fault is reported where the file is read for itself
			documents, _ := tree.YAML(text)
			for dependency := range (&tree.Node{Kind: tree.List, Children: documents}).All("dependencies") {
				if table.MatchAny("http* oci:* @* alias:*", dependency.String("repository")) {
					names[dependency.String("name")] = ""
				}
			}
		}
		return names
	})
}

// Purpose tells examples and tests from the configuration that a team really runs.
func (r *Repo) Purpose(file string) finding.Purpose {
	dir, name := path.Split(file)
	if purpose := r.folderOf(file).purpose; purpose != finding.Configuration {
		return purpose
	}
	words := table.Split(name)
	switch {
	case strings.HasPrefix(dir, ".github/workflows/"):
		return finding.Configuration
	case isTemplateName(name, words):
		return finding.Template
	case Base(dir) == "events" && path.Ext(name) == ".json": // the sample inputs of serverless functions
		return finding.Sample
	case table.MatchAny("*_test.* *.test.ts* *.test.js* *.spec.*", name) || slices.Contains(words, "mock"):
		return finding.Sample
	}
	return finding.Configuration
}

func isTemplateName(name string, words []string) bool {
	if slices.Contains(words, "example") || slices.Contains(words, "sample") {
		return true
	}
	isDotEnv := slices.Contains(words, "env") && !strings.HasSuffix(name, "defaults")
	return isDotEnv && templateWords.Has(words[len(words)-1])
}

func (r *Repo) folderOf(file string) *folder { return r.folder(Dir(file)) }

func (r *Repo) isSampleFolder(parent, name string) bool {
	// In a repository of examples every folder is one, but for those of its own CI.
	if parent == "." && name[0] != '.' && collectionWords.Has(table.Split(r.Remote.Name())...) {
		return true
	}
	name = strings.Trim(strings.ToLower(name), "_.")
	if eitherFolders.Has(name) {
		return !environmentParent.Has(Base(parent)) && !r.hasEnvironmentFolder(parent, "")
	}
	if rest, ok := strings.CutPrefix(name, "test_"); ok && r.hasEnvironmentFolder(parent, "_"+rest) {
		return false
	}
	return sampleFolders.Has(name) || table.MatchAny(samplePatterns, name)
}

func (r *Repo) hasEnvironmentFolder(parent, ending string) bool {
	return slices.ContainsFunc([]string{"prod", "production", "staging", "Production", "Staging"}, func(name string) bool {
		return len(r.Below(path.Join(parent, name+ending))) > 0
	})
}

// environment is the one that a file's path names. A compose file that names none is for a developer's machine.
func (r *Repo) environment(file string) finding.Environment {
	env := cmp.Or(finding.EnvironmentIn(path.Base(file)), r.folderOf(file).env)
	isDeployed := env != "" && env != finding.Test && env != finding.Development
	if !isDeployed && strings.Contains(Base(file), "compose") {
		return finding.Local
	}
	return env
}
