package propose

import "slices"

// HoldingKind is the sort of thing that a team can own.
type HoldingKind string

// The kinds of holding.
const (
	DomainHolding  HoldingKind = "domain"  // a registrable domain or a zone, with every host under it
	OrgHolding     HoldingKind = "org"     // an org on a forge
	AccountHolding HoldingKind = "account" // a cloud account with its registries, or a tenant of a platform
	StemHolding    HoldingKind = "stem"    // the words that the names of buckets start with
	AddressHolding HoldingKind = "address" // IP addresses that lie together, and vouch for nothing
)

// Holding is something that an org owns, and that vouches for the targets inside it. It is stored in the state.
type Holding struct {
	// Org is the org that holds it, as github.com/acme. An answer without one is for every org of the run.
	Org  string      `json:"org,omitempty"`
	Kind HoldingKind `json:"kind"`
	Name string      `json:"name"`
}

// holding is a Holding on trial.
type holding struct {
	Holding
	estate    *estate
	label     string     // the part of its name that its owner chose
	own       name       // the label without environments
	spellings []string   // the ways to read its name, without separators
	isZone    bool       // it lies below a registrable domain, which may be someone else's
	subjects  []*subject // those of the repositories that teach
	isVendors bool

	shown        []*sign  // all the signs that it has
	source       *holding // the one that was proven before it, and lends it a name
	proof        []*sign  // those that make it the team's, if it is
	isProvenHere bool     // by the files alone, without an answer or a memory
}

func newHolding(key Holding, label string) *holding {
	h := &holding{Holding: key, label: label}
	h.own, h.spellings = namesOf(key, label)
	return h
}

// some reports whether one of the holding's targets passes a test.
func (h *holding) some(test func(*subject) bool) bool { return slices.ContainsFunc(h.subjects, test) }

func (h *holding) isOnForge() bool { return h.Kind != DomainHolding && h.some((*subject).isOnForge) }

// needsAnswer holds for a vendor's domain. An org may be that vendor, but its customers share the vendor's hosts.
func (h *holding) needsAnswer() bool { return h.isVendors && !isAnswered(h) }
