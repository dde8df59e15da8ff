package writer

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"trustmap/internal/scratch"
	"trustmap/propose"
	"trustmap/scanners/finding"
	"trustmap/scanners/target"
)

const shop, api = "/src/acme/shop", "/src/acme/api"

// proposalOf makes a proposal without the judge. A repository's path ends in its org and name, and each of its items
// is a target of the team's with its traits, as in "api.acme.com production", or else "namespace NAME".
func proposalOf(repositories map[string][]string) *propose.Proposal {
	proposal, byName := &propose.Proposal{}, map[string]propose.Target{}
	for _, path := range slices.Sorted(maps.Keys(repositories)) {
		judged := judgementOf(path, repositories[path])
		proposal.Repositories = append(proposal.Repositories, judged)
		for _, t := range judged.Targets {
			if _, known := byName[t.Name]; !known {
				byName[t.Name] = t
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		proposal.Targets = append(proposal.Targets, byName[name])
	}
	return proposal
}

func judgementOf(path string, items []string) propose.Judgement {
	remote := target.FromGit("github.com" + strings.TrimPrefix(path, "/src"))
	owner, evidence := propose.OwnerOf(remote.Org), []propose.Evidence{{File: "main.tf", Line: 1}}
	judged := propose.Judgement{
		Path: path, Remote: remote, Branch: "main",
		Facts:   []propose.Fact{{Fact: finding.Fact{Topic: finding.CloudProvider, Name: "AWS"}, Owner: owner}},
		Targets: []propose.Target{{Target: remote.Org, Verdict: propose.Ours, Owner: owner, Home: true, Evidence: evidence}},
	}
	for i, item := range items {
		words := strings.Fields(item)
		if words[0] == "namespace" {
			space := propose.Space{Kind: finding.Namespace, Name: words[1], Owner: owner, Evidence: evidence}
			judged.Spaces = append(judged.Spaces, space)
			continue
		}
		has := func(trait string) bool { return slices.Contains(words, trait) }
		t := propose.Target{
			Target: targetNamed(words[0]), Verdict: propose.Ours, Owner: owner, Evidence: evidence, Support: len(items) - i,
			Production: has("production"), Public: has("public"), Confidential: has("confidential"), State: has("state"),
		}
		if has("unsure") {
			t.Verdict = propose.Unsure
		}
		judged.Targets = append(judged.Targets, t)
	}
	return judged
}

func inShop(items ...string) *propose.Proposal { return proposalOf(map[string][]string{shop: items}) }

func declaring(items ...string) Operation { return Apply(inShop(items...), Choice{}) }

func targetsOf(names ...string) []target.Target {
	var targets []target.Target
	for _, name := range names {
		targets = append(targets, targetNamed(name))
	}
	return targets
}

func namesOf(shifts []Shift, sort Sort) []string {
	var names []string
	for _, shift := range shifts {
		if shift.Sort == sort {
			names = append(names, shift.Name)
		}
	}
	return names
}

type fixture struct {
	*testing.T
	*Store
	home string
}

func newFixture(t *testing.T) fixture {
	home := scratch.Home(t)
	store, err := Open("")
	if err != nil {
		t.Fatal(err)
	}
	return fixture{t, store, home}
}

func (f fixture) must(operation Operation) *Change {
	f.Helper()
	change, err := f.Commit(Write{Command: "test", Operation: operation})
	if err != nil {
		f.Fatal(err)
	}
	return change
}

func (f fixture) draft() *Draft {
	f.Helper()
	d, err := f.Load()
	if err != nil {
		f.Fatal(err)
	}
	return d
}

func (f fixture) statePath() string {
	paths, _ := filepath.Glob(filepath.Join(f.home, ".local", "state", "trustmap", "*.json"))
	return paths[0]
}

func (f fixture) read(path string) string {
	f.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		f.Fatal(err)
	}
	return string(content)
}

func (f fixture) write(path, content string) {
	scratch.Write(f.T, "", map[string]string{path: content})
}

// swap is an edit by hand.
func (f fixture) swap(old, with string) {
	f.Helper()
	f.expect(old)
	f.write(f.Settings.Real, strings.Replace(f.read(f.Settings.Real), old, with, 1))
}

// expect checks that the settings hold each text, or lack it if it starts with "!".
func (f fixture) expect(texts ...string) {
	f.Helper()
	got := f.read(f.Settings.Real)
	for _, text := range texts {
		wanted, isUnwanted := strings.CutPrefix(text, "!")
		if strings.Contains(got, wanted) == isUnwanted {
			f.Errorf("want %q in %s", text, got)
		}
	}
}
