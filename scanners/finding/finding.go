// Package finding holds what a scan reports: what a repository says, and where. It decides nothing.
package finding

import (
	"hash/crc32"

	"trustmap/scanners/target"
)

// Role is what a file does with a target. A greater role is stronger evidence of ownership.
type Role uint8

// The roles. Reports give both Fetches and Uses as "uses".
const (
	Mentions  Role = iota // metadata and documentation links
	Fetches               // downloads from it: done with strangers all the time
	Uses                  // is configured with it, or calls it
	Publishes             // pushes or uploads to it
	Declares              // creates it, serves it, keeps its state in it, or deploys to or with it
)

func (r Role) String() string {
	return [...]string{"mentions", "uses", "uses", "publishes", "declares"}[r]
}

// MarshalText gives the role's name.
func (r Role) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// Basis is how a finding's role is known. A greater basis is firmer.
type Basis uint8

// The bases.
const (
	ByShape   Basis = iota // a guess: the value looks like a target
	ByKey                  // a guess: the key's name says what the value is
	ByCommand              // a known command takes it as an argument
	BySchema               // the format's own schema
)

// IsGuess reports whether the basis is a key's name or a value's shape.
func (b Basis) IsGuess() bool { return b < ByCommand }

// Party says whether the place speaks of someone other than the repository's team.
type Party uint8

// The parties.
const (
	NoParty Party = iota
	// OtherParty is set where a key or a variable on the value's way says partner, customer, client, supplier or vendor.
	OtherParty
	// LetIn is set where the place only lets the target in: a policy, a private zone, an egress rule, an allow-list.
	LetIn
)

// Purpose is what the file of a finding is there for.
type Purpose uint8

// The purposes, from the most telling.
const (
	Configuration Purpose = iota
	Template              // a file to copy and fill in, such as .env.example
	Sample                // examples and tests
	Copied                // another's project that was copied in, or one that was put away
	Transcript            // a command that Claude Code ran
	Blocked               // a command that auto mode blocked
)

// Finding is one place that names a target. It holds none of the file's text.
type Finding struct {
	target.Target
	File    string
	Line    int
	Role    Role
	Purpose Purpose
	Format  string      // the format's name, from the table of formats
	Env     Environment // the environment that the place configures, if it says
	Detail
}

// Detail is what only some findings know.
type Detail struct {
	Basis Basis
	Party Party

	Zone         bool // the host is a public DNS zone, so the names below it are declared too
	State        bool // the bucket holds the state of infrastructure as code
	Public       bool // anyone can read it: a public or website bucket, a public registry
	Confidential bool // the store is tagged as holding personal or confidential data
	Named        bool // the key says that its value is a bucket
	Guessed      bool // the file does not say which cloud the bucket or project is on, or that the word is a host
	Images       bool // the registry holds container images

	ImagePath uint32 // the Digest of the part of an image's name that follows the host; 0 where there is none
	Setting   uint32 // a hash of the key, equal across environments; 0 where there is no key
	Product   string // the product that the key names, from a fixed vocabulary
	Endpoint  string // the host of the S3 service that holds the bucket, unless that is AWS
	DefaultOf string // the ecosystem whose default registry this one replaces
}

// Digest lets a rule compare a file's text with a name that it knows, though no finding holds the text.
func Digest(text string) uint32 { return crc32.ChecksumIEEE([]byte(text)) }
