package formats

import (
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
)

var npmDefault = reader.DefaultRegistry("npm")

var packageJSON = []rule{
	mentions("*"),
	ignores("repository name"),
	{At: "scripts config proxy publishConfig", As: reader.Anything, Role: finding.Declares},
	runs("scripts/*"),
	publishes("publishConfig/registry", reader.Packages),
	fetches("dependencies devDependencies optionalDependencies", reader.Anything),
}

func readPackageJSON(r reader.Reader) error {
	return each(r, tree.JSON, func(manifest *tree.Node) {
		for home := range manifest.All("repository", "repository/url") {
			if !strings.ContainsAny(home.Text, ":.") && strings.Count(home.Text, "/") == 1 {
				home.Text = "github:" + home.Text
			}
			r.Take(tree.Leaf("", home.Text, home.Line), reader.Git, finding.Mentions)
		}
		noteHomes(r, manifest, "repository", "repository/url")
		for dependency := range manifest.All("dependencies/*", "devDependencies/*") {
			r.Sign("dependency:" + dependency.Key)
		}
		r.Define(manifest.Get("config"), "npm_package_config_")
		registry := manifest.Get("publishConfig", "registry")
		if registry != nil {
			registry.Text = withScope(registry.Text, manifest.String("name"))
			if manifest.String("publishConfig", "access") == "public" {
				asPublic(r).Take(registry, reader.Packages, finding.Publishes)
			}
		}
		r.Walk(manifest, packageJSON...)
	})
}

// withScope completes GitHub's registry, whose tenant is the scope of the packages that are kept there.
func withScope(registry, name string) string {
	scope, isScoped := strings.CutPrefix(name, "@")
	root := strings.TrimRight(registry, "/")
	if !isScoped || !strings.HasSuffix(root, "npm.pkg.github.com") {
		return registry
	}
	return root + "/" + table.Before(scope, "/:")
}

func readNpmSetting(r reader.Reader, name, value string, line int) {
	name = strings.ToLower(name)
	switch {
	case name == "registry":
		r.Take(tree.Leaf("", value, line), npmDefault, finding.Uses)
	case strings.HasSuffix(name, ":registry"):
		r.Take(tree.Leaf("", withScope(value, name), line), reader.Packages, finding.Uses)
	}
}

// readNpmrc reads registries only: the other settings are credentials.
func readNpmrc(r reader.Reader) error {
	return each(r, tree.INI, func(file *tree.Node) {
		for setting := range file.Scalars() {
			readNpmSetting(r, setting.Key, setting.Text, setting.Line)
		}
	})
}

func readYarnrc(r reader.Reader) error {
	for i, line := range strings.Split(r.Text, "\n") {
		words := strings.Fields(strings.ReplaceAll(line, `"`, ""))
		if len(words) >= 2 && !strings.HasPrefix(words[0], "#") {
			readNpmSetting(r, words[0], words[1], i+1)
		}
	}
	return nil
}

var yarn = []rule{
	uses("npmRegistryServer registry registries/default", npmDefault),
	uses("npmScopes/*/npmRegistryServer", reader.Packages),
	publishes("**/npmPublishRegistry", reader.Packages),
	ignores("plugins"),
}

func readYarn(r reader.Reader) error {
	return each(r, parseYAML, func(file *tree.Node) {
		for scope := range file.All("npmScopes/*") {
			for registry := range scope.All("npmRegistryServer", "npmPublishRegistry") {
				registry.Text = withScope(registry.Text, "@"+scope.Key)
			}
		}
		r.Walk(file, yarn...)
	})
}

var deno = []rule{mentions("*"), runs("tasks")}
