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
	"trustmap/scanners/vars"
)

// readGitHubActions reads workflows and composite actions, also those of Gitea and Forgejo.
func readGitHubActions(r reader.Reader) error {
	folder, _, _ := strings.Cut(r.Path, "/workflows/")
	if mayBeOn(r.Repo, forgeOfWorkflow(r.Path)) {
		r.Sign("ci:" + strings.TrimPrefix(folder, "."))
	}
	defineGitHubRemote(r)
	return each(r, parseYAML, func(workflow *tree.Node) {
		noteGuardedHomes(r, workflow)
		walkDefaults(r, workflow, defineInputs(r, r.Path, workflow, 0))
		r.Define(workflow.Get("env"), "")
		ignoreImagePaths(r, workflow.Get("env"))
		r.Walk(workflow.Get("env"))
		for job := range workflow.All("jobs/*", "runs") {
			readGitHubJob(r, job)
		}
	})
}

func forgeOfWorkflow(file string) forge {
	if strings.HasPrefix(file, ".gitea/") || strings.HasPrefix(file, ".forgejo/") {
		return giteaForge
	}
	return gitHubForge
}

// defineGitHubRemote asks for more of a workflow under .github, which mirrors on any forge carry along.
func defineGitHubRemote(r reader.Reader) {
	own := forgeOfWorkflow(r.Path)
	if forgeOf(r.Repo) != own && (own == gitHubForge || !mayBeOn(r.Repo, own)) {
		return
	}
	defineRemote(r, remoteNames{
		whole: "github.repository GITHUB_REPOSITORY github.event.repository.full_name gitea.repository forgejo.repository",
		owner: "github.repository_owner GITHUB_REPOSITORY_OWNER github.event.repository.owner.login gitea.repository_owner",
		name:  "github.event.repository.name",
	})
}

func readGitHubJob(workflow reader.Reader, job *tree.Node) {
	if isAlwaysFalse(workflow, job.String("if")) {
		return
	}
	r := underGuard(workflow, job).In(job.Key)
	r.Vars = r.Vars.Inner()
	r.Exports = r.Vars
	defineMatrix(r, job.Get("strategy", "matrix"))
	defineStepOutputs(r, job)

	inJob := r.Beside(job)
	readUses(inJob, job, job)
	for step := range job.All("steps") {
		readGitHubStep(inJob, job, step)
	}
	ignoreImagePaths(inJob, job.Get("env"))
	if container := job.Get("container"); container.String() != "" {
		r.Mark(container, reader.Image, finding.Fetches)
	}
	r.Walk(job.Under(""), ignores("name steps/name strategy/matrix/exclude outputs concurrency environment/url"))

	// These are evaluated last, with what the steps have exported.
	if job.String("environment", "name") == "github-pages" {
		inJob = asPublic(inJob)
	}
	readEnvironmentURL(inJob, job.Get("environment", "url"))
	for _, output := range job.Get("outputs").Items() {
		workflow.Vars.Set("needs."+job.Key+".outputs."+output.Key, inJob.Vars.Expand(output.Text)...)
	}
}

func readGitHubStep(r reader.Reader, job, step *tree.Node) {
	if isAlwaysFalse(r, step.String("if")) {
		r.Mark(step, reader.Ignored, 0)
		return
	}
	if isForAnotherOwner(r, step) {
		r.Mark(step, reader.Anything, finding.Uses)
	}
	r = underGuard(r, step).Beside(step)
	ignoreImagePaths(r, step.Get("env"))
	readUses(r, job, step)
}

func defineMatrix(r reader.Reader, matrix *tree.Node) {
	for _, axis := range withoutKeys(matrix, "include", "exclude").Items() {
		defineChoices(r, "matrix."+axis.Key, axis.Key, axis.Children)
		defineRows(r, "matrix."+axis.Key+".", axis.Key, axis.Children)
	}
	defineIncludedRows(r, matrix)
}

// defineIncludedRows ties a row to the value of the axis that it extends, so that its cells go with no other value.
func defineIncludedRows(r reader.Reader, matrix *tree.Node) {
	var apart []*tree.Node
	rows := matrix.Get("include").Items()
	for _, row := range rows[:min(len(rows), maxAlternatives)] {
		extended := slices.IndexFunc(row.Children, func(cell *tree.Node) bool { return matrix.Get(cell.Key) != nil })
		if extended < 0 {
			apart = append(apart, row)
			continue
		}
		arm := vars.Choice{Group: row.Children[extended].Key, Arm: row.Children[extended].Text}
		for _, cell := range row.Children {
			r.Vars.Add("matrix."+cell.Key, arm, vars.Value{Text: cell.Text})
		}
	}
	defineRows(r, "matrix.", "include", apart)
}

var writtenOutput = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([\w-]+)=.*>>.*GITHUB_OUTPUT`) })

// defineStepOutputs lets steps.ID.outputs.NAME stand for the variable that the step's script exports. A name that two
// steps write stays unknown, since the job's exports keep only the last.
func defineStepOutputs(r reader.Reader, job *tree.Node) {
	writers := map[string][]string{}
	for step := range job.All("steps") {
		id, script := step.String("id"), step.String("run")
		if id == "" || !strings.Contains(script, "GITHUB_OUTPUT") {
			continue
		}
		for _, match := range writtenOutput().FindAllStringSubmatch(script, maxVariables) {
			writers[match[1]] = slices.Compact(append(writers[match[1]], id))
		}
	}
	for name, ids := range writers {
		if len(ids) == 1 {
			r.Vars.SetText("steps."+ids[0]+".outputs."+name, "${{ "+name+" }}")
		}
	}
}

// guardPattern finds github.repository or github.repository_owner compared with a literal, on either side.
var guardPattern = sync.OnceValue(func() *regexp.Regexp {
	const context, literal = `github\.repository(?:_owner)?\b`, `'([\w./-]+)'`
	return regexp.MustCompile(context + `\s*==\s*` + literal + `|` + literal + `\s*==\s*` + context)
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
	var homes []target.Address
	for _, match := range guardPattern().FindAllStringSubmatch(condition, maxAlternatives) {
		name := match[1] + match[2]
		if !strings.Contains(name, "/") {
			name = path.Join(name, r.Repo.Remote.Name())
		}
		if home := target.FromGit(host + "/" + name); home.Org.Valid() {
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
