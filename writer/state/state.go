// Package state keeps what the settings cannot say: what the user decided, where each target came from, and the way
// back from the last edits. What is trusted is never read from here, and the rest of the settings is never held.
package state

import (
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"strings"
	"time"

	"trustmap/propose"
	"trustmap/scanners/finding"
)

// Version is the format that this trustmap writes, and the newest that it reads.
const Version = 2

// State is the content of a state file. The values in its maps and slices are replaced, and never changed.
type State struct {
	Version      int                   `json:"version"`
	Settings     string                `json:"settings"`
	Repositories map[string]Repository `json:"repositories"` // by path
	Folders      map[string]Folder     `json:"folders"`      // by path
	Orgs         map[string]Org        `json:"orgs"`         // by name, as github.com/acme
	Targets      map[string]Decision   `json:"targets"`      // by name
	Facts        map[string]Decision   `json:"facts"`        // by entry.Claim.Key
	Protections  map[string]Decision   `json:"protections"`  // by entry.Claim.ProtectionKey
	// Scoped holds, by org, the entries that stay out of the settings and that trustmap run hands to Claude Code.
	Scoped map[string][]string `json:"scoped"`
	// Sentences holds the fingerprints of the user's sentences that trustmap wrote for them.
	Sentences []string `json:"sentences,omitempty"`
	// Warned holds the fingerprints of the warnings that the user has had.
	Warned []string `json:"warned,omitempty"`
	Edits  []Edit   `json:"edits,omitempty"` // the newest last
}

// Repository is a repository that was applied.
type Repository struct {
	Remote  string    `json:"remote,omitempty"`
	Org     string    `json:"org,omitempty"`
	Branch  string    `json:"branch,omitempty"`
	Commit  string    `json:"commit,omitempty"` // of a detached HEAD
	Applied time.Time `json:"applied"`
	// Orgs are those that the user said were theirs, besides its own.
	Orgs []string `json:"orgs,omitempty"`
	// Domains are the answers for a project that has no org to keep them.
	Domains []string `json:"domains,omitempty"`

	Names      map[string][]string `json:"names"`            // its targets, each with its files
	Unsure     []string            `json:"unsure,omitempty"` // those of them that it does not show to be the team's
	Spaces     map[string][]string `json:"spaces,omitempty"` // by entry.Claim.Key, each with its files
	Facts      []Fact              `json:"facts,omitempty"`
	Proves     []Proof             `json:"proves,omitempty"`
	Inputs     []string            `json:"inputs,omitempty"`     // files that give values to other files
	Unreadable []string            `json:"unreadable,omitempty"` // files that were skipped when it was applied
}

// Fact is a tool or service that a repository uses.
type Fact struct {
	Topic finding.Topic `json:"topic"`
	Name  string        `json:"name"`
	Owner string        `json:"org,omitempty"`
}

// Proof is a holding that a repository helps to prove, with the repository's targets inside it.
type Proof struct {
	propose.Holding
	Targets []string `json:"targets,omitempty"`
}

// Folder is a folder of repositories that was applied.
type Folder struct {
	Except []string `json:"except,omitempty"` // the repositories in it that the user has forgotten
}

// Org is what the user has said of an org.
type Org struct {
	Domains  []string `json:"domains,omitempty"`
	IsScoped bool     `json:"scoped,omitempty"`
}

// Status is what the user decided.
type Status string

// The statuses.
const (
	Accepted Status = "accepted"
	Declined Status = "declined" // unticked, skipped or forgotten
	Seen     Status = "seen"     // unsure, and passed over without a review
	LeftOut  Status = "left out" // the list was full
)

// Source is where something accepted came from.
type Source string

// The sources.
const (
	FromRepository Source = "repository"
	FromReview     Source = "review" // a repository names it, and the user knew better than the verdict
	FromUser       Source = "user"
	FromTranscript Source = "transcript"
	Adopted        Source = "adopted" // it was found in the settings
)

// FollowsRepositories reports whether what has this source goes once no repository names it.
func (s Source) FollowsRepositories() bool { return s == FromRepository || s == FromReview }

// Decision is the user's word on a target, a fact or a protection.
type Decision struct {
	Status Status    `json:"status"`
	Source Source    `json:"source,omitempty"`
	Since  time.Time `json:"since,omitzero"`
}

// IsUnanswered reports whether a target is declined only in that a review left it unticked, as it came.
func (d Decision) IsUnanswered() bool { return d.Status == Declined && d.Source == FromReview }

// New returns the state of a settings file that trustmap has not touched.
func New() *State {
	return &State{
		Version: Version, Repositories: map[string]Repository{}, Folders: map[string]Folder{}, Orgs: map[string]Org{},
		Targets: map[string]Decision{}, Facts: map[string]Decision{}, Protections: map[string]Decision{},
		Scoped: map[string][]string{},
	}
}

// Clone returns a copy whose maps can be changed.
func (s *State) Clone() *State {
	clone := *s
	clone.Repositories = maps.Clone(s.Repositories)
	clone.Folders = maps.Clone(s.Folders)
	clone.Orgs = maps.Clone(s.Orgs)
	clone.Targets = maps.Clone(s.Targets)
	clone.Facts = maps.Clone(s.Facts)
	clone.Protections = maps.Clone(s.Protections)
	clone.Scoped = maps.Clone(s.Scoped)
	return &clone
}

// Fingerprint identifies texts that the state must recognise and may not hold.
func Fingerprint(texts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(texts, "\x00")))
	return hex.EncodeToString(sum[:12])
}
