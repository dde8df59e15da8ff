package formats

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/target"
	"trustmap/scanners/tree"
)

// guardPattern finds github.repository or github.repository_owner compared with a literal, on either side, or tested
// for an owner at its start.
var guardPattern = sync.OnceValue(func() *regexp.Regexp {
	const context, literal = `github\.repository(?:_owner)?\b`, `'([\w./-]+)'`
	const prefixTest = `(?:^|[\s{&])startsWith\(\s*github\.repository\s*,\s*'([\w.-]+)/'`
	return regexp.MustCompile(context + `\s*==\s*` + literal + `|` + literal + `\s*==\s*` + context + `|` + prefixTest)
})

// guardedHomes returns the repositories in which a job or a step is meant to run.
func guardedHomes(r reader.Reader, node *tree.Node) []target.Address {
	condition := node.String("if")
	if !strings.Contains(condition, "github.repository") || forgeOfWorkflow(r.Path) != gitHubForge {
		return nil
	}
	host := "github.com"
	if forgeOf(r.Repo) == gitHubForge {
		host = r.Repo.Remote.Org.Host()
	}
	return homesIn(r, host, guardPattern(), condition)
}

// homesIn returns the repositories that a condition names, as an owner or as owner/name.
func homesIn(r reader.Reader, host string, guard *regexp.Regexp, condition string) []target.Address {
	var homes []target.Address
	for _, match := range guard.FindAllStringSubmatch(condition, maxAlternatives) {
		name := strings.Join(match[1:], "")
		if !strings.Contains(name, "/") {
			name = path.Join(name, r.Repo.Remote.Name())
		}
		home := target.FromGit(host + "/" + name)
		if home.Org.Valid() {
			homes = append(homes, home)
		}
	}
	return homes
}

func includesOrigin(r reader.Reader, homes []target.Address) bool {
	return slices.ContainsFunc(homes, func(home target.Address) bool { return home.Org == r.Repo.Remote.Org })
}

// noteGuardedHomes records where a workflow says that the code lives, unless it is written for the origin's owner too.
func noteGuardedHomes(r reader.Reader, workflow *tree.Node) {
	var homes []target.Address
	for node := range workflow.All("jobs/*", "jobs/*/steps") {
		homes = append(homes, guardedHomes(r, node)...)
	}
	if strings.HasPrefix(r.Path, ".github/workflows/") && !includesOrigin(r, homes) {
		r.Out.Manifests = append(r.Out.Manifests, slices.Compact(homes)...)
	}
}

func isForAnotherOwner(r reader.Reader, node *tree.Node) bool {
	condition, homes := node.String("if"), guardedHomes(r, node)
	isRequired := !strings.Contains(condition, "||") && !strings.Contains(condition, "!(")
	return isRequired && len(homes) > 0 && forgeOf(r.Repo) == gitHubForge && !includesOrigin(r, homes)
}

// underGuard returns the reader for a job or a step. One that never runs for this owner deploys nothing of theirs.
func underGuard(r reader.Reader, node *tree.Node) reader.Reader {
	if isForAnotherOwner(r, node) {
		return r.AtMost(finding.Uses)
	}
	return r
}
