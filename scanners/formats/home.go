package formats

import (
	"strings"

	"trustmap/scanners/reader"
	"trustmap/scanners/target"
	"trustmap/scanners/tree"
)

// noteHomes records where a manifest at the root says that the code lives. A link counts if it leads to a known forge,
// or to the origin's host: on any other, a last part that is the repository's name may be a page about it.
func noteHomes(r reader.Reader, manifest *tree.Node, at ...string) {
	if strings.Contains(r.Path, "/") {
		return
	}
	for link := range manifest.All(at...) {
		text, _ := r.Vars.One(link.Text)
		noteHome(r, strings.TrimPrefix(text, "scm:git:"))
	}
}

func noteHome(r reader.Reader, link string) {
	home := target.FromGit(link)
	host := home.Org.Host()
	isForge := home.Org.Identity().Platform != nil || host == r.Repo.Remote.Org.Host() || strings.HasSuffix(link, ".git")
	if !home.Org.Valid() || !isForge {
		return
	}
	// What follows the repository is a page, a folder or a major version.
	home.Path, _, _ = strings.Cut(home.Path, "/-/")
	if host == "github.com" || host == "bitbucket.org" || host == "codeberg.org" {
		home.Path, _, _ = strings.Cut(home.Path, "/")
	}
	r.Out.Manifests = append(r.Out.Manifests, home)
}
