package scanners

import (
	"slices"
	"strings"
	"testing"

	"trustmap/internal/scratch"
	"trustmap/scanners/finding"
	"trustmap/scanners/git"
)

func scanOneFile(t *testing.T, origin, name, text string) *finding.Scan {
	t.Helper()
	scratch.Home(t)
	files := scratch.Git(origin)
	files[name] = text
	return Scan(git.CurrentUser().Open(scratch.Repository(t, files)))
}

func TestPipelinesNameTheirCISystem(t *testing.T) {
	for file, want := range map[string]string{
		".github/workflows/ci.yml":         "GitHub Actions",
		".circleci/config.yml":             "CircleCI",
		".buildkite/pipeline.yml":          "Buildkite",
		"azure-pipelines.yml":              "Azure Pipelines",
		"cloudbuild.yaml":                  "Cloud Build",
		".drone.yml":                       "Drone",
		".woodpecker/test.yml":             "Woodpecker",
		".travis.yml":                      "Travis CI",
		"Jenkinsfile":                      "Jenkins",
		"action.yml":                       "",
		"lib/zlib/.github/workflows/a.yml": "",
		"examples/.circleci/config.yml":    "",
		".gitlab-ci.yml":                   "", // the origin is on GitHub
		"bitbucket-pipelines.yml":          "",
	} {
		t.Run(file, func(t *testing.T) {
			got := ""
			for _, fact := range scanOneFile(t, scratch.Origin, file, "steps: []\n").Facts {
				got += fact.Name
			}
			if got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}

func TestAForgesOwnCISystemIsNamedOnThatForge(t *testing.T) {
	for _, c := range []struct{ host, file, want string }{
		{"gitlab.com", ".gitlab-ci.yml", "GitLab CI"},
		{"git.tillworks.io", ".gitlab-ci.yml", "GitLab CI"},
		{"bitbucket.org", "bitbucket-pipelines.yml", "Bitbucket Pipelines"},
		{"codeberg.org", ".forgejo/workflows/ci.yml", "Forgejo Actions"},
	} {
		facts := scanOneFile(t, "git@"+c.host+":acme/shop.git", c.file, "stages: []\n").Facts
		if len(facts) != 1 || facts[0].Name != c.want {
			t.Errorf("%s on %s: got %v, want %s", c.file, c.host, facts, c.want)
		}
	}
}

func TestFilesSayWhereTheCodeLives(t *testing.T) {
	const workflow, upstream = ".github/workflows/ci.yml", "github.com/globex/shop"
	for _, c := range []struct{ file, text, want string }{
		{workflow, "jobs: {a: {if: github.repository_owner == 'globex'}}", upstream},
		{workflow, `jobs: {a: {steps: [{if: "${{ 'globex/shop' == github.repository }}"}]}}`, upstream},
		{workflow, "jobs: {a: {if: github.repository != 'globex/shop'}}", ""},
		{workflow, "jobs: {a: {if: github.repository_owner == 'globex' || github.repository_owner == 'acme'}}", ""},
		{"lib/" + workflow, "jobs: {a: {if: github.repository_owner == 'globex'}}", ""},
		{"pyproject.toml", `project.urls."Source Code" = "https://github.com/globex/shop/tree/main"`, upstream},
		{"pyproject.toml", `tool.poetry.repository = "https://github.com/globex/shop"`, upstream},
		{"pyproject.toml", `project.urls.Homepage = "https://docs.tillworks.io/tools/shop"`, ""},
		{"Cargo.toml", `package.repository = "https://gitlab.com/globex/tools/shop/-/tree/main"`, "gitlab.com/globex/tools/shop"},
		{"lib/Cargo.toml", `package.repository = "https://github.com/globex/shop"`, ""},
		{"pom.xml", "<project><scm><connection>scm:git:git@github.com:globex/shop.git</connection></scm></project>", upstream},
		{"composer.json", `{"support": {"source": "https://github.com/globex/shop"}}`, upstream},
		{"package.json", `{"repository": "globex/shop"}`, upstream},
		{"go.mod", "module gitlab.com/globex/tools/vault/v2", "gitlab.com/globex/tools/vault"},
	} {
		t.Run(c.text, func(t *testing.T) {
			var homes []string
			for _, home := range scanOneFile(t, scratch.Origin, c.file, c.text).Manifests {
				homes = append(homes, home.String())
			}
			if homes = slices.Compact(homes); strings.Join(homes, " ") != c.want {
				t.Errorf("%s: got %q, want %q", c.file, homes, c.want)
			}
		})
	}
}
