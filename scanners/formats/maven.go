package formats

import (
	"cmp"
	"path"
	"strings"

	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
	"trustmap/scanners/vars"
)

var maven = []rule{
	mentions("project/url project/scm project/organization project/developers"),
	mentions("project/issueManagement project/ciManagement project/mailingLists"),
	ignores("**/groupId **/dependencies **/parent **/mainClass **/servers"),
	uses("**/repositories/repository/url **/pluginRepository/url **/mirror/url", reader.Packages),
	publishes("**/distributionManagement/repository/url **/distributionManagement/snapshotRepository/url", reader.Packages),
	publishes("**/to/image", reader.Image),
}

func readMaven(r reader.Reader) error {
	return each(r, tree.XML, func(file *tree.Node) {
		project := file.Get("project")
		if strings.Contains(r.Text, "${") {
			defineMavenProperties(r, r.Path, project, 0)
		}
		noteHomes(r, project, "scm/url", "scm/connection", "url")
		for artifact := range file.All("**/artifactId") {
			r.Sign("dependency:" + artifact.Text)
		}
		r.Apply(file, maven...)
		for mirror := range file.All("**/mirror", "**/repositories/repository") {
			if replacesCentral(mirror) {
				r.Mark(mirror.Get("url"), reader.DefaultRegistry("Maven"), finding.Uses)
			}
		}
		for _, root := range file.Children {
			r.Walk(root.Under("")) // "project" and "settings" say nothing about what is below them
		}
	})
}

func replacesCentral(repository *tree.Node) bool {
	mirrored := repository.String("mirrorOf")
	isForAll := strings.Contains(mirrored, "*") && !strings.Contains(mirrored, "!central")
	return mirrored == "central" || isForAll || repository.String("id") == "central"
}

const maxMavenParents = 5

// defineMavenProperties lays a project's properties over those of its parents in the repository. A profile's are one arm.
func defineMavenProperties(r reader.Reader, file string, project *tree.Node, depth int) {
	parentFile, parent := mavenParent(r.Repo, file, project)
	if parent != nil && depth < maxMavenParents {
		r.Out.Inputs = append(r.Out.Inputs, parentFile)
		defineMavenProperties(r, parentFile, parent, depth+1)
	}
	r.Vars.SetText("project.artifactId", project.String("artifactId"))
	r.Define(project.Get("properties"), "")
	for profile := range project.All("profiles/profile") {
		arm := vars.Choice{Group: "profile", Arm: profile.String("id")}
		for _, property := range profile.Get("properties").Items() {
			r.Vars.Add(property.Key, arm, vars.Value{Text: property.Text})
		}
	}
}

// mavenParent looks where Maven does, and like it takes that project only if it is the one that was named.
func mavenParent(repo *reader.Repo, file string, project *tree.Node) (string, *tree.Node) {
	named := project.Get("parent")
	parentFile := path.Join(path.Dir(file), cmp.Or(named.String("relativePath"), ".."))
	if path.Ext(parentFile) != ".xml" {
		parentFile = path.Join(parentFile, "pom.xml")
	}
	if named == nil || !repo.Has(parentFile) {
		return "", nil
	}
	parent := reader.Once(repo, "POM "+parentFile, func() *tree.Node {
		text, _ := repo.Read(parentFile) // a fault is reported where the file is read for itself
		documents, _ := tree.XML(text)
		return firstOf(documents).Get("project")
	})
	if parent.String("artifactId") != named.String("artifactId") {
		return "", nil
	}
	return parentFile, parent
}
