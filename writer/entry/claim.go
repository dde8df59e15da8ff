// Package entry words trustmap's entries, and reads them back. An entry is fixed wording around validated
// identifiers: the classifier takes entries as instructions, so no other text from a repository can reach one.
package entry

import (
	"slices"
	"strings"

	"trustmap/internal/table"
	"trustmap/propose"
	"trustmap/scanners/finding"
	"trustmap/scanners/target"
)

// Slot is the label of one of Claude Code's environment slots.
type Slot string

// The slots that trustmap fills. It never writes "Trusted repo": pinning that breaks every other project.
const (
	Organization    Slot = "Organization"
	SourceControl   Slot = "Source control"
	CloudProviders  Slot = "Cloud provider(s)"
	Domains         Slot = "Trusted internal domains"
	Buckets         Slot = "Trusted cloud buckets"
	Services        Slot = "Key internal services"
	PackageRegistry Slot = "Internal package registry"
	DeployTargets   Slot = "CI/CD deploy targets"
	Secrets         Slot = "Secrets management"
	Sensitive       Slot = "Sensitive remote targets"
)

// Claim is one thing that an entry says.
type Claim struct {
	Slot  Slot   `json:"slot"`
	Owner string `json:"org,omitempty"`
	// Subject is a target's name, or a fact's.
	Subject string `json:"subject"`
	// Detail is a service's product or contents, a bucket's endpoint, or a registry's ecosystem.
	Detail string `json:"detail,omitempty"`
	Fact   bool   `json:"fact,omitempty"`
}

// What a registry holds, as a Detail.
const (
	images   = "container images"
	packages = "packages"
)

// Key names what the claim is about: a target, or one org's fact.
func (c Claim) Key() string {
	if c.Fact {
		return c.Subject + " of " + who(c.Owner)
	}
	return c.Subject
}

// IsFactKey tells the key of a fact from that of a target, which has no space.
func IsFactKey(key string) bool { return strings.Contains(key, " ") }

// Trusts reports whether the claim is the one that puts its subject on the list, rather than a remark about it.
func (c Claim) Trusts() bool { return c.Slot != Organization && c.Slot != Sensitive }

// Implies reports whether an entry with this claim need not spell out the other.
func (c Claim) Implies(other Claim) bool {
	if c.Slot != other.Slot {
		return false
	}
	return c.Slot == Domains && target.Covers(c.Subject, other.Subject) ||
		c.Slot == CloudProviders && c.Owner == other.Owner && other.Fact && !c.Fact && providerOf(c).name == other.Subject
}

// Of returns what entries say of a target.
func Of(t *propose.Target) []Claim {
	var claims []Claim
	add := func(slot Slot, detail string) {
		claims = append(claims, Claim{Slot: slot, Owner: t.Owner, Subject: t.Name, Detail: detail})
	}
	switch {
	case t.Kind == target.SourceControl:
		if add(SourceControl, ""); t.Home {
			add(Organization, "")
		}
	case t.Kind == target.Cloud:
		add(CloudProviders, "")
	case t.Kind == target.Bucket:
		add(Buckets, t.Endpoint)
	case len(t.DefaultOf) > 0: // this slot makes Claude Code block the public registry, so no other registry goes there
		for _, ecosystem := range t.DefaultOf {
			add(PackageRegistry, ecosystem)
		}
	case t.Product != "":
		add(Services, t.Product)
	case t.Kind == target.Registry && t.Images:
		add(Services, images)
	case t.Kind == target.Registry:
		add(Services, packages)
	default:
		add(Domains, "")
	}
	if t.Production && !slices.Contains(table.Split(t.Name), "prod") && !slices.Contains(table.Split(t.Name), "production") {
		add(Sensitive, "")
	}
	return claims
}

var topicSlots = map[finding.Topic]Slot{finding.CloudProvider: CloudProviders, finding.DeployTarget: DeployTargets, finding.SecretStore: Secrets}

// OfFact returns what entries say of a fact, if they say anything.
func OfFact(fact propose.Fact) (Claim, bool) {
	slot, ok := topicSlots[fact.Topic]
	return Claim{Slot: slot, Owner: fact.Owner, Subject: fact.Name, Fact: true}, ok
}

type provider struct{ scheme, name, account string }

var providers = []provider{{"aws:", "AWS", "account"}, {"gcp:", "Google Cloud", "project"}, {"azure:", "Azure", "subscription"}}

func providerOf(c Claim) provider {
	for _, p := range providers {
		if strings.HasPrefix(c.Subject, p.scheme) || c.Subject == p.name {
			return p
		}
	}
	return provider{name: c.Subject}
}

const nobody = "the team"

// who names an org. A project without a remote has no name for its own.
func who(owner string) string {
	if owner == "" {
		return nobody
	}
	return owner
}
