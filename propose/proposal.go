// Package propose decides whose each target is, and why. It is pure: findings go in and a proposal comes out.
//
// People own holdings: domains, orgs, accounts and stems. The signs that prove one are the table in signs.go, and
// ruling.go lets the targets follow.
package propose

import (
	"cmp"
	"path/filepath"
	"slices"

	"trustmap/scanners/finding"
	"trustmap/scanners/target"
)

// Verdict says whose a target is.
type Verdict uint8

// The verdicts, from the least trusted.
const (
	Theirs Verdict = iota
	Unsure
	Ours
)

func (v Verdict) String() string { return [...]string{"theirs", "unsure", "ours"}[v] }

// MarshalText gives the verdict's name.
func (v Verdict) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// Evidence is a place that names a target.
type Evidence struct {
	Repository string       `json:"repository,omitempty"` // where several were scanned
	File       string       `json:"file"`
	Line       int          `json:"line"`
	Role       finding.Role `json:"role"`

	InTranscript bool `json:"-"`
}

// Target is a target with its verdict.
type Target struct {
	target.Target
	Verdict   Verdict  `json:"verdict"`
	Reason    string   `json:"reason"`
	Rule      string   `json:"rule"`
	Owner     string   `json:"org,omitempty"`
	Product   string   `json:"product,omitempty"`
	Endpoint  string   `json:"endpoint,omitempty"`
	DefaultOf []string `json:"default_registry_of,omitempty"`
	// Production says that only production settings name it, whatever its own name says.
	Production bool `json:"production_only,omitempty"`
	// Public says that anyone can read it.
	Public bool `json:"public,omitempty"`
	// Confidential says that the repository tags it as holding personal or confidential data.
	Confidential bool       `json:"confidential,omitempty"`
	Replaces     []string   `json:"replaces,omitempty"`
	Evidence     []Evidence `json:"evidence"` // the strongest first

	Holding Holding         `json:"-"` // the holding that it lies in, whether or not that is the team's
	Chain   []string        `json:"-"` // the reasons that lead from what is proven to the verdict, one to a line
	State   bool            `json:"-"` // a bucket that holds the state of infrastructure as code
	Home    bool            `json:"-"` // the org of an origin, or one that the user named
	Images  bool            `json:"-"` // a registry of container images
	Purpose finding.Purpose `json:"-"` // Transcript or Blocked if only commands name it, or one was blocked on it
	Support int             `json:"-"` // greater for stronger evidence

	likelihood float64
}

// Space is a production namespace or cluster of an org.
type Space struct {
	Kind     finding.SpaceKind `json:"kind"`
	Name     string            `json:"name"`
	Owner    string            `json:"org,omitempty"`
	Evidence []Evidence        `json:"evidence"`
}

// Fact is a fact about an org.
type Fact struct {
	finding.Fact
	Owner string
}

// Judgement holds the verdicts on one repository.
type Judgement struct {
	Path    string
	Remote  target.Address
	Branch  string
	Targets []Target
	Spaces  []Space
	Facts   []Fact
	Also    []target.Target // the orgs that the user said were theirs, to be given as Clone.Also in later runs
	Proves  []Holding       // what this repository helps to prove, to be given as Team.Remembered in runs without it
	Skipped []finding.Skipped
	Inputs  []string
}

// Proposal is the judgement of several repositories together.
type Proposal struct {
	Repositories []Judgement
	Targets      []Target   // sorted by name
	Questions    []Question // the likeliest and largest first
	Spaces       []Space
	Facts        []Fact
}

// Find returns the target of a name, or nil.
func (p *Proposal) Find(name string) *Target {
	byName := func(t Target, name string) int { return cmp.Compare(t.Name, name) }
	if i, ok := slices.BinarySearchFunc(p.Targets, name, byName); ok {
		return &p.Targets[i]
	}
	return nil
}

// ByHand describes a target that the user trusts on their own word. It goes to the org of the repositories at hand,
// if they have just one.
func (p *Proposal) ByHand(t target.Target) *Target {
	described := Target{Target: t}
	found := p.Find(t.Name)
	if found != nil {
		described = *found
	}
	platform := t.Identity().Platform
	if platform != nil {
		described.Images, described.Product = platform.Images, cmp.Or(described.Product, platform.Product)
	}
	var owners []string
	for _, other := range p.Targets {
		if other.Home {
			owners = append(owners, other.Owner)
		}
	}
	owners = sortedSet(owners)
	if described.Kind == target.SourceControl {
		described.Owner = OwnerOf(t)
	} else if described.Owner == "" && len(owners) == 1 {
		described.Owner = owners[0]
	}
	return &described
}

// Place returns the evidence's file, behind its repository's name where several were scanned.
func (e Evidence) Place() string {
	if e.Repository == "" {
		return e.File
	}
	return filepath.Base(e.Repository) + "/" + e.File
}
