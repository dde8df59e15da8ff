package formats

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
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
		dropOwnerOnDockerHub(r)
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
	for row := range job.All("strategy/matrix", "strategy/matrix/include") {
		ignoreImagePaths(inJob, row)
	}
	for container := range job.All("container", "services/*") {
		r.Mark(cmp.Or(container.Get("image"), container), reader.Image, finding.Fetches)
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
