package propose

// HoldingKind is the sort of thing that a team can own.
type HoldingKind string

// The kinds of holding.
const (
	DomainHolding  HoldingKind = "domain"  // a registrable domain or a zone, with every host under it
	OrgHolding     HoldingKind = "org"     // an org on a forge
	AccountHolding HoldingKind = "account" // a cloud account with its registries, or a tenant of a platform
	StemHolding    HoldingKind = "stem"    // the words that the names of buckets start with
	AddressHolding HoldingKind = "address" // an IP address, which vouches for nothing
)

// Holding is something that an org owns, and that vouches for the targets inside it. It is stored in the state.
type Holding struct {
	// Org is the org that holds it, as github.com/acme. An answer without one is for every org of the run.
	Org  string      `json:"org,omitempty"`
	Kind HoldingKind `json:"kind"`
	Name string      `json:"name"`
}
