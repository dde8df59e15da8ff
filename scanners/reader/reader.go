// Package reader turns values into findings. It holds the one walk over structured values and the one reader of shell
// commands, so that a format only has to say what is particular to it.
package reader

import (
	"errors"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"trustmap/scanners/finding"
	"trustmap/scanners/target"
	"trustmap/scanners/tree"
	"trustmap/scanners/vars"
)

// Output is what one job of a scan found.
type Output struct {
	Findings  []finding.Finding
	Spaces    []finding.Space
	Facts     []finding.Fact
	Skipped   []finding.Skipped
	Manifests []target.Address
	Inputs    []string
	// Called lists the folders that the job read as modules, with their caller's arguments.
	Called []string

	seen    map[finding.Finding]bool
	found   int // counts repeated findings too
	aliases int // made by asShell
	sourced int // files read by Source
	marks   map[*tree.Node]Rule
	shell   *syntax.Parser // kept for the job's next script, since making one costs more than parsing a line
}

// Reader reads one file. It knows its own location, so that no finding can lack its evidence. It is passed by value:
// a change to it holds for the part of the file that is read with the copy.
type Reader struct {
	*File
	Format  string
	Purpose finding.Purpose
	Env     finding.Environment
	Vars    *vars.Scope
	// Exports takes what a script writes to $GITHUB_ENV.
	Exports *vars.Scope
	// ParenVars says that $(NAME) in a script is a variable, as in Make and Azure Pipelines, and not a command.
	ParenVars bool

	ceiling  finding.Role
	endpoint string // of the S3 service in use: a host, target.Unknown, or "" for AWS
	detail   finding.Detail
	inScript bool
	depth    int // of texts within texts
}

// File is the file that a Reader is in.
type File struct {
	Repo *Repo
	Out  *Output
	Path string
	Text string

	marks map[string]bool // the answers of textHas
}

// New returns a reader for a file, without reading it.
func New(repo *Repo, out *Output, format, path string) Reader {
	return Reader{
		File:   &File{Repo: repo, Out: out, Path: path},
		Format: format, Purpose: repo.Purpose(path), Env: repo.environment(path), Vars: new(vars.Scope), ceiling: finding.Declares,
	}
}

var errEncrypted = errors.New("encrypted with git-crypt")

// Load reads the file's text. If it cannot, it lists the file as skipped and returns false.
func (r Reader) Load() bool {
	var err error
	if r.Text, err = r.Repo.Read(r.Path); err == nil && strings.HasPrefix(r.Text, "\x00GITCRYPT") {
		err = errEncrypted
	}
	if err != nil {
		r.Skip(err)
	}
	return err == nil
}

// Close lets go of what only the reading needed.
func (out *Output) Close() { out.seen, out.marks, out.shell = nil, nil, nil }

// Skip lists the file as one that could not be read.
func (r Reader) Skip(reason error) {
	r.Out.Skipped = append(r.Out.Skipped, finding.Skipped{File: r.Path, Reason: reason.Error()})
}

// Input notes that the file gives values to the variables of other files.
func (r Reader) Input() {
	if last := len(r.Out.Inputs) - 1; last < 0 || r.Out.Inputs[last] != r.Path {
		r.Out.Inputs = append(r.Out.Inputs, r.Path)
	}
}

// AtMost returns a reader whose findings have no stronger role than the given one.
func (r Reader) AtMost(role finding.Role) Reader {
	r.ceiling = min(r.ceiling, role)
	return r
}

// With returns a reader whose findings have the details that a function sets, such as a party or a public bucket.
func (r Reader) With(set func(*finding.Detail)) Reader {
	set(&r.detail)
	return r
}

// In returns a reader for the environment that a name mentions, if it mentions one.
func (r Reader) In(name string) Reader {
	r.Env = r.Env.Then(finding.EnvironmentIn(name))
	return r
}

// Sign notes the facts that a sign shows; see facts.txt.
func (r Reader) Sign(sign string) {
	if r.Purpose == finding.Configuration {
		r.Out.Facts = append(r.Out.Facts, finding.FactsOf(sign)...)
	}
}

// maxFindings bounds the memory that one job can cause: a target costs some kilobytes by the time it is judged.
const maxFindings = 100_000

var errTooManyFindings = errors.New("names targets in 100,000 places; the rest were not read")

// Found records a finding, if the target is valid.
func (r Reader) Found(t target.Target, role finding.Role, line int) {
	if scheme := t.Scheme(); r.endpoint != "" && (scheme == "s3" || scheme == target.AnyScheme) {
		switch scheme = "s3"; r.endpoint {
		case r2Host:
			scheme = "r2"
		case "storage.googleapis.com":
			scheme = "gs"
		case target.Unknown:
			role = finding.Mentions
		default:
			r.detail.Endpoint = r.endpoint
		}
		t = target.NewBucket(scheme, t.ID())
	}
	if !t.Valid() {
		return
	}
	f := finding.Finding{
		Target: t, File: r.Path, Line: max(line, 1), Role: min(role, r.ceiling), Purpose: r.Purpose, Format: r.Format, Env: r.Env, Detail: r.detail,
	}
	if r.Out.found++; r.Out.seen == nil {
		r.Out.seen = map[finding.Finding]bool{}
	}
	if r.Out.seen[f] || len(r.Out.Findings) == maxFindings {
		return
	}
	r.Out.seen[f] = true
	if r.Out.Findings = append(r.Out.Findings, f); len(r.Out.Findings) == maxFindings {
		r.Skip(errTooManyFindings)
	}
}

// Take reads every scalar at or below a node as one shape of target.
func (r Reader) Take(node *tree.Node, as Shape, role finding.Role) {
	for scalar := range node.Scalars() {
		for _, value := range r.Vars.Expand(scalar.Text) {
			r.In(value.Arms()).take(value.Text, scalar.Line, as, role)
		}
	}
}

// take reads a text, already expanded, that is one target or a list of them.
func (r Reader) take(text string, line int, as Shape, role finding.Role) {
	if as.hosts && isProse(text) {
		return
	}
	r.detail.Zone, r.detail.Images, r.detail.DefaultOf = as.zone, as.images, as.defaultOf
	separators := ", \t\n"
	if as.single {
		separators = "\n"
	}
	for start := 0; start < len(text); {
		end := start + strings.IndexAny(text[start:], separators)
		if strings.Contains(text[start:min(start+40, len(text))], "://") {
			end = start + urlLength(text[start:])
		}
		if end < start {
			end = len(text)
		}
		if item := strings.Trim(text[start:end], ` "'[]`); item != "" && item[0] != '#' {
			if _, below, _ := strings.Cut(strings.TrimPrefix(item, "oci://"), "/"); as.images {
				r.detail.ImagePath = finding.Digest(below[:strings.IndexAny(below+"/", "/:@")])
			}
			if t := as.parse(item); as.built && t.Host() == "docker.io" {
				r.Found(t, finding.Mentions, line)
			} else {
				r.Found(t, role, line)
			}
		}
		if start = end + 1; end < len(text) && text[end] == '\n' {
			line++
		}
	}
}
