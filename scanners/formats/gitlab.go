package formats

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
	"trustmap/scanners/vars"
)

// gitLabKeywords are the keys at the top of a pipeline that are not jobs.
var gitLabKeywords = table.Set("variables default include stages workflow spec image services cache before_script after_script")

// readGitLabCI reads each job as GitLab puts it together. A file that the root pipeline includes is read as a part of it.
func readGitLabCI(r reader.Reader) error {
	documents, err := parseYAML(r.Text)
	if err != nil || isInGitLabRoot(r) {
		return err
	}
	// The folder .gitlab holds other settings too.
	if !strings.Contains(r.Path, "gitlab-ci") && !slices.ContainsFunc(documents, hasGitLabJobs) {
		return readYAML(r)
	}
	if mayBeOn(r.Repo, gitLabForge) {
		r.Sign("ci:gitlab")
		defineGitLabRemote(r)
	}
	p := loadGitLabPipeline(r.Repo, r.Path)
	r.Out.Inputs = append(r.Out.Inputs, p.files[1:]...)
	r.Text = p.text
	p.walk(r.AtMost(finding.Fetches), "", p.remoteIncludes)
	p.readJobs(r)
	dropOwnerOnDockerHub(r)
	return p.err
}

func hasGitLabJobs(document *tree.Node) bool {
	return len(slices.Collect(document.All("include", "*/script", "*/extends", "*/trigger"))) > 0
}

// readIfInGitLabRoot reads YAML in a folder where the parts of a pipeline are often kept.
func readIfInGitLabRoot(r reader.Reader) error {
	if isInGitLabRoot(r) {
		return readGitLabCI(r)
	}
	return readYAML(r)
}

func isInGitLabRoot(r reader.Reader) bool {
	const root = ".gitlab-ci.yml"
	files := reader.Once(r.Repo, "GitLab includes", func() []string { return loadGitLabPipeline(r.Repo, root).files })
	return r.Path != root && slices.Contains(files, r.Path)
}

func defineGitLabRemote(r reader.Reader) {
	defineRemote(r, remoteNames{whole: "CI_PROJECT_PATH", owner: "CI_PROJECT_ROOT_NAMESPACE", name: "CI_PROJECT_NAME"})
	if !r.Vars.Has("CI_PROJECT_PATH") {
		return
	}
	project, _ := r.Vars.One("${CI_PROJECT_PATH}")
	host := r.Repo.Remote.Org.Host()
	r.Vars.SetText("CI_SERVER_HOST", host)
	r.Vars.SetText("CI_PROJECT_NAMESPACE", path.Dir(project))
	if host == "gitlab.com" { // a self-managed GitLab may have its registry anywhere
		r.Vars.SetText("CI_REGISTRY", "registry.gitlab.com")
		r.Vars.SetText("CI_REGISTRY_IMAGE", "registry.gitlab.com/"+project)
	}
}

func (p *gitLabPipeline) readJobs(r reader.Reader) {
	var hidden []*tree.Node
	for _, entry := range p.root.Items() {
		switch {
		case strings.HasPrefix(entry.Key, "."):
			hidden = append(hidden, entry)
		case entry.Kind == tree.Map && !gitLabKeywords.Has(entry.Key):
			p.readJob(r, entry)
		}
	}
	// No job here runs the others: they are switched off, or are for other projects to extend.
	hasJobs := len(p.scripts) > 0
	for _, entry := range hidden {
		if entry.Kind == tree.Map && !p.used[entry.Key] && !p.hasRun(entry) {
			p.readJob(r.AtMost(finding.Uses), entry)
		}
	}
	r.Vars = r.Vars.Inner()
	r.Define(p.byName["variables"], "")
	isAlwaysChanged := func(variable *tree.Node) bool { return hasJobs && !p.inheritedAsIs[variable.Key] }
	p.walk(r, "variables", slices.DeleteFunc(slices.Clone(p.byName["variables"].Items()), isAlwaysChanged))
}

// hasRun reports whether a hidden job's script was read as that of a job, which an anchor brings about.
func (p *gitLabPipeline) hasRun(hidden *tree.Node) bool {
	for command := range hidden.All("script", "before_script") {
		if p.scripts[command.Line] {
			return true
		}
	}
	return false
}

func (p *gitLabPipeline) readJob(r reader.Reader, entry *tree.Node) {
	if p.err != nil {
		return
	}
	job := p.job(entry)
	if neverRuns(job) {
		return
	}
	if runsOnlyElsewhere(r, job) || runsOnlyElsewhere(r, p.byName["workflow"]) {
		r = r.AtMost(finding.Uses)
	}
	r, variables := p.defineVariables(r, job)
	environment := job.Get("environment")
	name, _ := r.Vars.One(environment.String() + environment.String("name"))
	r = r.In(job.Key).In(name).In(environment.String("deployment_tier")).Beside(mapNode("", variables...))

	p.walk(r, "variables", p.changedFor(job, variables))
	url := environment.Get("url")
	if url != nil {
		readEnvironmentURL(p.at(r, url))
	}
	namespace := environment.Get("kubernetes", "namespace")
	if namespace != nil {
		deploysToNamespace(p.at(r, namespace))
	}
	for image := range job.All("image", "services") {
		inItsFile, local := p.at(r, cmp.Or(image.Get("name"), image))
		inItsFile.Take(local, reader.Image, finding.Fetches)
	}
	p.walk(r, "", slices.Collect(job.All("secrets", "parallel", "hooks")))
	p.walk(r.AtMost(finding.Fetches), "", slices.Collect(job.All("trigger", "release")))
	p.runScript(r, job.Get("before_script"), job.Get("script"))
	p.runScript(r, job.Get("after_script"))
}

func neverRuns(job *tree.Node) bool {
	rules := job.Get("rules").Items()
	mayRun := func(rule *tree.Node) bool { return rule.String("when") != "never" }
	return len(rules) > 0 && !slices.ContainsFunc(rules, mayRun)
}

// defineVariables follows GitLab's precedence. It also returns the pipeline's and the job's own variables that hold.
func (p *gitLabPipeline) defineVariables(r reader.Reader, job *tree.Node) (reader.Reader, []*tree.Node) {
	global := inherited(p.byName["variables"], job.Get("inherit", "variables"))
	r.Vars = r.Vars.Inner()
	r.Vars.SetText("CI_JOB_NAME", job.Key)
	r.Vars.SetText("CI_ENVIRONMENT_NAME", job.String("environment")+job.String("environment", "name"))
	r.Define(global, "")
	defineRuleVariables(r, "workflow", p.byName["workflow"].Get("rules"))
	r.Define(job.Get("variables"), "")
	defineRuleVariables(r, "rules", job.Get("rules"))
	defineRows(r, "", "matrix", job.Get("parallel", "matrix").Items())
	return r, overlaid(global, job.Get("variables")).Items()
}

// defineRuleVariables makes each rule that lets the job run an arm. What held before remains only for those that
// leave it alone.
func defineRuleVariables(r reader.Reader, group string, rules *tree.Node) {
	var arms []*tree.Node
	for rule := range rules.All("") {
		if rule.String("when") != "never" && len(arms) < maxAlternatives {
			arms = append(arms, mapNode("", upTo(maxVariables, rule.Get("variables").Items())...))
		}
	}
	setBy := map[string]int{}
	for i, variables := range arms {
		for _, variable := range variables.Children {
			r.Vars.Add(variable.Key, vars.Choice{Group: group, Arm: strconv.Itoa(i)}, vars.Value{Text: variable.Text})
			setBy[variable.Key]++
			if setBy[variable.Key] == len(arms) {
				r.Vars.Drop(variable.Key, vars.Choice{Group: group})
			}
		}
	}
}

// changedFor returns the variables whose values are the job's own. The others are read once, for the whole pipeline.
func (p *gitLabPipeline) changedFor(job *tree.Node, variables []*tree.Node) []*tree.Node {
	own := map[string]bool{}
	for variable := range job.All("variables/*", "rules/variables/*") {
		own[variable.Key] = true
	}
	for _, row := range job.Get("parallel", "matrix").Items() {
		for _, cell := range row.Children {
			own[cell.Key] = true
		}
	}
	var changed []*tree.Node
	for _, variable := range variables {
		if own[variable.Key] || refersTo(variable.Text, own) {
			changed = append(changed, variable)
		} else {
			p.inheritedAsIs[variable.Key] = true
		}
	}
	return slices.AppendSeq(changed, job.All("rules/variables/*"))
}

func refersTo(text string, names map[string]bool) bool {
	for ref, ok := vars.Next(text, 0); ok; ref, ok = vars.Next(text, ref.End) {
		if names[ref.Inner] {
			return true
		}
	}
	return false
}

// walk reads the entries of a map, each in the file that it comes from.
func (p *gitLabPipeline) walk(r reader.Reader, key string, entries []*tree.Node) {
	byFile := make([][]*tree.Node, len(p.files))
	for _, entry := range entries {
		file := min(entry.Line/linesPerFile, len(p.files)-1)
		byFile[file] = append(byFile[file], entry)
	}
	for _, entries := range byFile {
		if len(entries) > 0 {
			inItsFile, part := p.at(r, &tree.Node{Key: key, Kind: tree.Map, Children: entries, Line: entries[0].Line})
			ignoreImagePaths(inItsFile, part)
			inItsFile.Walk(part)
		}
	}
}

// runScript reads commands that run in one shell.
func (p *gitLabPipeline) runScript(r reader.Reader, parts ...*tree.Node) {
	r.Vars = r.Vars.Inner()
	for _, part := range parts {
		for command := range part.Scalars() {
			p.scripts[command.Line] = true
			inItsFile, local := p.at(r, command)
			inItsFile.Lines(local.Text, local.Line)
		}
	}
}
