package formats

import (
	"path"
	"strings"

	"trustmap/scanners/code"
	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
	"trustmap/scanners/vars"
)

// gradle is Gradle in Groovy and Kotlin, and sbt.
var gradle = &framework{
	rules: []rule{
		mentions("**/pom **/mavenPom **/scmInfo **/developers"),
		ignores("**/dependencies plugins libraryDependencies"),
		uses("**/repositories/maven **/repositories/ivy **/resolvers", reader.PackagesURL),
		publishes("**/publishing/repositories/maven **/publishTo", reader.PackagesURL),
		publishes("**/to/image **/to/image/set", reader.Image),
		uses("**/property/1", reader.HostURL), // of the Sonar plugin
	},
	more: func(r reader.Reader, build *code.Program) {
		for dependency := range build.Tree.All("**/dependencies/*/0", "plugins/id/0") {
			name, artifact, _ := strings.Cut(dependency.Text, ":")
			if artifact != "" {
				name, _, _ = strings.Cut(artifact, ":")
			}
			r.Sign("dependency:" + name)
		}
	},
}

func readGradle(r reader.Reader) error {
	properties := r
	properties.Vars = new(vars.Scope)
	defineFrom(properties, "gradle.properties", tree.Properties)
	defineFrom(properties, path.Join(path.Dir(r.Path), "gradle.properties"), tree.Properties)
	return gradle.readWith(r, func(name string) string {
		if !properties.Vars.Has(name) {
			return ""
		}
		text, _ := properties.Vars.One("${" + name + "}")
		return text
	})
}
