package formats

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/reader"
	"trustmap/scanners/target"
	"trustmap/scanners/tree"
	"trustmap/scanners/vars"
)

// The first two are GitLab's own limits. The third bounds what references and templates can multiply to.
const (
	maxGitLabIncludes = 150
	maxGitLabNesting  = 11
	maxGitLabSize     = 1_000_000
)

var errLargePipeline = errors.New("its jobs grow too large when they are put together; the rest were not read")

// gitLabPipeline is a file with the local files that it includes.
type gitLabPipeline struct {
	repo           *reader.Repo
	root           *tree.Node
	byName         map[string]*tree.Node
	files          []string
	text           string // of all the files
	remoteIncludes []*tree.Node
	includes, size int
	err            error

	// What the jobs that were read so far have used.
	used          map[string]bool // hidden jobs
	scripts       map[int]bool    // by line
	inheritedAsIs map[string]bool // variables of the pipeline
}

// linesPerFile numbers the lines of all the files in one run, so that a value keeps its file through every merge.
const linesPerFile = 1 << 23

// at returns the reader for the file that a value comes from, and the value with its lines in that file.
func (p *gitLabPipeline) at(r reader.Reader, value *tree.Node) (reader.Reader, *tree.Node) {
	local := rewritten(value, func(node *tree.Node) { node.Line %= linesPerFile })
	return inFile(r, p.files[min(value.Line/linesPerFile, len(p.files)-1)]), local
}

func loadGitLabPipeline(repo *reader.Repo, file string) *gitLabPipeline {
	p := &gitLabPipeline{
		repo: repo, byName: map[string]*tree.Node{},
		used: map[string]bool{}, scripts: map[int]bool{}, inheritedAsIs: map[string]bool{},
	}
	p.include(file, nil)
	for _, entry := range p.root.Items() {
		p.byName[entry.Key] = entry
	}
	return p
}

// spend reports whether the pipeline may take in one more value.
func (p *gitLabPipeline) spend(value *tree.Node) bool {
	p.size += 1 + len(value.Text)/20
	if p.size > maxGitLabSize {
		p.err = errLargePipeline
	}
	return p.err == nil
}

// include lays a file over those that it includes, and over those before it.
func (p *gitLabPipeline) include(file string, inputs *tree.Node) {
	isNew := !slices.Contains(p.files, file)
	p.includes++
	if p.includes > maxGitLabIncludes || p.err != nil || !isNew && inputs == nil {
		return
	}
	if isNew {
		text, _ := p.repo.Read(file) // a fault is reported where the file is read for itself
		p.files, p.text = append(p.files, file), p.text+text
		p.spend(tree.Leaf("", text, 0))
	}
	documents := sharedYAML(p.repo, file)
	if len(documents) == 0 {
		return
	}
	declared := documents[0].Get("spec", "inputs")
	firstLine := slices.Index(p.files, file) * linesPerFile
	body := rewritten(documents[len(documents)-1], func(node *tree.Node) {
		p.spend(node)
		node.Line += firstLine
		node.Key, node.Text = withInputs(node.Key, declared, inputs), withInputs(node.Text, declared, inputs)
	})
	for entry := range body.All("include") {
		local := cmp.Or(entry.String("local"), entry.Text)
		if local == "" || strings.Contains(local, "://") {
			p.remoteIncludes = append(p.remoteIncludes, entry)
			continue
		}
		for _, included := range p.filesMatching(strings.TrimPrefix(local, "/")) {
			p.include(included, entry.Get("inputs"))
		}
	}
	p.root = overlaid(p.root, body)
}

func (p *gitLabPipeline) filesMatching(pattern string) []string {
	if !strings.Contains(pattern, "*") && p.repo.Has(pattern) {
		return []string{pattern}
	}
	var files []string
	for _, file := range p.repo.Below(".") {
		if table.Match(pattern, file) && table.Match("*.y*ml", file) {
			files = append(files, file)
		}
	}
	return files
}

// withInputs fills in $[[ inputs.NAME ]].
func withInputs(text string, declared, given *tree.Node) string {
	if !strings.Contains(text, "$[[") {
		return text
	}
	return vars.Replace(text, func(ref vars.Reference) string {
		if ref.Opening != "$[[" {
			return text[ref.Start:ref.End]
		}
		name := strings.TrimPrefix(ref.Inner, "inputs.")
		value := cmp.Or(given.Get(name), declared.Get(name, "default")).String()
		if value == "" || len(value) > 256 {
			return target.Unknown
		}
		return value
	})
}

// job returns a job with what it extends, refers to and has by default.
func (p *gitLabPipeline) job(entry *tree.Node) *tree.Node {
	own := p.extended(entry, 0)
	global := mapNode("", p.byName["image"], p.byName["services"], p.byName["before_script"], p.byName["after_script"])
	job := mapNode(entry.Key, own.Children...)
	for _, field := range inherited(overlaid(global, p.byName["default"]), own.Get("inherit", "default")).Items() {
		if own.Get(field.Key) == nil {
			job.Children = append(job.Children, field)
		}
	}
	for shared := range mapNode("", p.byName["variables"], p.byName["workflow"]).Scalars() {
		p.spend(shared)
	}
	return p.resolved(job, 0)
}

func (p *gitLabPipeline) extended(job *tree.Node, depth int) *tree.Node {
	var base *tree.Node
	for name := range job.All("extends") {
		template := p.byName[name.Text]
		if template != nil && depth < maxGitLabNesting && p.spend(name) {
			p.used[name.Text] = true
			p.size += len(template.Children) + len(template.Get("variables").Items())
			base = overlaid(base, p.extended(template, depth+1))
		}
	}
	return overlaid(base, job)
}

// resolved replaces each !reference with what it leads to.
func (p *gitLabPipeline) resolved(node *tree.Node, depth int) *tree.Node {
	if !p.spend(node) || depth > maxGitLabNesting {
		return &tree.Node{Key: node.Key}
	}
	keys := node.Get("!reference").Items()
	if len(keys) > 0 {
		return p.resolved(p.referredTo(keys), depth+1).Under(node.Key)
	}
	if node.Kind == tree.Scalar {
		return node
	}
	result := &tree.Node{Key: node.Key, Kind: node.Kind, Line: node.Line}
	for _, child := range node.Children {
		result.Children = append(result.Children, p.resolved(child, depth))
	}
	return result
}

func (p *gitLabPipeline) referredTo(keys []*tree.Node) *tree.Node {
	p.used[keys[0].Text] = true
	node := p.extended(p.byName[keys[0].Text], 0)
	for _, key := range keys[1:] {
		node = node.Get(key.Text)
	}
	return cmp.Or(node, &tree.Node{})
}

// inherited returns the entries that inherit:variables or inherit:default leaves to a job.
func inherited(all, inherit *tree.Node) *tree.Node {
	if all == nil || inherit == nil || inherit.Text == "true" {
		return all
	}
	kept := mapNode(all.Key)
	for _, name := range upTo(maxVariables, inherit.Items()) {
		entry := all.Get(name.Text)
		if entry != nil {
			kept.Children = append(kept.Children, entry)
		}
	}
	return kept
}
