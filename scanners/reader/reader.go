// Package reader turns values into findings. It holds the one walk over structured values and the one reader of shell
// commands, so that a format only has to say what is particular to it.
package reader

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"trustmap/scanners/finding"
	"trustmap/scanners/reader/keys"
	"trustmap/scanners/reader/shell"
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

	seen  map[finding.Finding]bool
	found int // counts repeated findings too
	marks map[*tree.Node]Rule
	shell shell.Parser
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

	ceiling     finding.Role
	endpoint    string // of the S3 service in use: a host, target.Unknown, or "" for AWS
	detail      finding.Detail
	foreign     string // the parts of the value being read that came through another party's variables
	switchedOff bool   // in a block that says enabled: false
	inScript    bool
	depth       int // of texts within texts
}

// File is the file that a Reader is in.
type File struct {
	Repo *Repo
	Out  *Output
	Path string
	Text string
	// Foreign is vars.Value's, for the values that a format has expanded by itself.
	Foreign string

	overspent            bool        // its variables took too much work, and it is listed as skipped
	cloudsSought, clouds keys.Topics // the questions to speaksOf, and its answers
}

// New returns a reader for a file, without reading it.
func New(repo *Repo, out *Output, format, path string) Reader {
	return Reader{
		File:    &File{Repo: repo, Out: out, Path: path},
		Format:  format,
		Purpose: repo.Purpose(path),
		Env:     repo.environment(path),
		Vars:    vars.NewScope(),
		ceiling: finding.Declares,
		detail:  finding.Detail{Basis: finding.BySchema},
	}
}

// Load reads the file's text. If it cannot, it lists the file as skipped and returns false.
func (r Reader) Load() bool {
	var err error
	r.Text, err = r.Repo.Read(r.Path)
	if err != nil {
		r.Skip(err)
	}
	return err == nil
}

// nothing is the output of most jobs. They share it, since all outputs are kept until the last job is done.
var nothing Output

// Closed returns the output without what only the reading needed. It must not be changed.
func (out *Output) Closed() *Output {
	if len(out.Findings)+len(out.Spaces)+len(out.Facts)+len(out.Skipped)+len(out.Manifests)+len(out.Inputs)+len(out.Called) == 0 {
		return &nothing
	}
	out.Findings = slices.Clone(out.Findings) // without the room for more
	out.seen, out.marks, out.shell = nil, nil, shell.Parser{}
	return out
}

// Skip lists the file as one that could not be read.
func (r Reader) Skip(reason error) {
	r.Out.Skipped = append(r.Out.Skipped, finding.Skipped{File: r.Path, Reason: reason.Error()})
}

// Input notes that the file gives values to the variables of other files.
func (r Reader) Input() {
	last := len(r.Out.Inputs) - 1
	if last < 0 || r.Out.Inputs[last] != r.Path {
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

// atBest returns a reader whose findings have no firmer basis than the given one.
func (r Reader) atBest(basis finding.Basis) Reader {
	r.detail.Basis = min(r.detail.Basis, basis)
	return r
}

// withParty returns a reader whose findings have a party, unless they have one already.
func (r Reader) withParty(party finding.Party) Reader {
	r.detail.Party = cmp.Or(r.detail.Party, party)
	return r
}

// reading returns the reader for an expanded value, which may come from an environment's arm or another party's variable.
func (r Reader) reading(value vars.Value) Reader {
	if r.Vars.IsSpent() && !r.overspent {
		r.overspent = true
		r.Skip(vars.ErrSpent)
	}
	r.foreign = value.Foreign
	if len(value.When) == 0 {
		return r
	}
	return r.In(value.Arms())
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
const maxFindings = 30_000

var errTooManyFindings = errors.New("names targets in 30,000 places; the rest were not read")

// Found records a finding, if the target is valid.
func (r Reader) Found(t target.Target, role finding.Role, line int) {
	f := finding.Finding{
		Target: t, File: r.Path, Line: max(line, 1), Role: min(role, r.ceiling),
		Purpose: r.Purpose, Format: r.Format, Env: r.Env, Detail: r.detail,
	}
	r.moveToEndpoint(&f)
	if !f.Valid() || f.IsWildcard() && f.Party == finding.LetIn {
		return
	}
	if r.switchedOff && f.Role >= finding.Publishes {
		f.Role = finding.Mentions
	}
	if isMadeOf(f.Target, r.foreign) || isMadeOf(f.Target, r.Foreign) {
		f.Party = finding.OtherParty
	}
	r.Out.found++
	if r.Out.seen[f] || len(r.Out.Findings) == maxFindings {
		return
	}
	if r.Out.seen == nil {
		r.Out.seen = map[finding.Finding]bool{}
	}
	f.Name = strings.Clone(f.Name) // so that the file's text is not kept with it
	r.Out.seen[f] = true
	r.Out.Findings = append(r.Out.Findings, f)
	if len(r.Out.Findings) == maxFindings {
		r.Skip(errTooManyFindings)
	}
}

// isMadeOf reports whether one of the words of a text gave a target its name, and not only a path below it.
func isMadeOf(t target.Target, parts string) bool {
	for part := range strings.FieldsSeq(strings.ToLower(parts)) {
		if strings.Contains(t.ID(), part) || strings.Contains(part, t.Identity().Label) {
			return true
		}
	}
	return false
}
