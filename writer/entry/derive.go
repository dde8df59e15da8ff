package entry

import (
	"slices"
	"strings"

	"trustmap/internal/table"
	"trustmap/propose"
	"trustmap/scanners/finding"
	"trustmap/scanners/target"
)

// Of returns the claims that trust a target, each in the slot whose rules read it.
func Of(t *propose.Target) []Claim {
	in := func(slot Slot, detail string) []Claim {
		return []Claim{{Slot: slot, Owner: t.Owner, Subject: t.Name, Detail: detail}}
	}
	switch {
	case t.Kind == target.SourceControl:
		// This slot's sentence has no room for another owner than the org itself.
		return []Claim{{Slot: SourceControl, Owner: propose.OwnerOf(t.Target), Subject: t.Name}}
	case t.Kind == target.Cloud:
		return in(CloudProviders, "")
	case t.Kind == target.Bucket:
		return in(Buckets, t.Endpoint)
	case len(t.DefaultOf) > 0:
		// This slot turns on Claude Code's rule against bypassing the registry, so no other registry goes there.
		var claims []Claim
		for _, ecosystem := range t.DefaultOf {
			claims = append(claims, in(PackageRegistry, ecosystem)...)
		}
		return claims
	case t.Product != "":
		return in(Services, t.Product)
	case t.Kind == target.Registry && t.Images:
		return in(Services, images)
	case t.Kind == target.Registry:
		return in(Services, packages)
	case strings.Contains(t.Name, "/") && t.Host() != "" && !t.IsSubnet() && isService(t.Host()):
		return in(Services, tenancy)
	}
	return in(Domains, "")
}

// OfOrg returns the claim that an org is the user's own. The name may be empty.
func OfOrg(org target.Target, name string) Claim {
	return Claim{Slot: Organization, Owner: propose.OwnerOf(org), Subject: org.Name, Detail: name}
}

// ProtectionsOf returns the claims that guard a target. One that is Public stands in place of its twin from Of.
func ProtectionsOf(t *propose.Target) []Claim {
	var claims []Claim
	guard := func(slot Slot) { claims = append(claims, Claim{Slot: slot, Owner: t.Owner, Subject: t.Name}) }
	if t.Production && isMachine(t) && !saysProduction(t.Name) {
		guard(Sensitive)
	}
	if t.Production && (t.Kind == target.Cloud || t.State) {
		guard(IaCScopes)
	}
	if t.Confidential {
		guard(SensitiveData)
	}
	for _, claim := range Of(t) {
		claim.Public = true
		if t.Public && claim.Group().order() >= 0 {
			claims = append(claims, claim)
		}
	}
	return claims
}

// isMachine reports whether a target is a host that one could log in to or forward a port to.
func isMachine(t *propose.Target) bool {
	return t.Kind == target.Domain && (t.IsWildcard() || t.IsSSHAlias() || t.Name == t.Host())
}

// IsMisplaced reports whether a claim of the first release stands in a slot whose rule does not read it.
func (c Claim) IsMisplaced() bool {
	t, err := target.Parse(c.Subject)
	return c.Slot == Sensitive && !c.IsSpace() && err == nil && t.Kind != target.Domain
}

// OfSpace returns the claim that guards a namespace or a cluster, unless the built-in rule does so by its name.
func OfSpace(space propose.Space) (Claim, bool) {
	claim := Claim{Slot: Sensitive, Owner: space.Owner, Subject: space.Name, Detail: string(space.Kind)}
	return claim, !saysProduction(space.Name) && claim.IsValid()
}

// saysProduction is Claude Code's own heuristic, for which prod01 is not prod.
func saysProduction(name string) bool {
	words := table.Split(name)
	return slices.Contains(words, "prod") || slices.Contains(words, "production")
}

var factSlots = []struct {
	topic finding.Topic
	slot  Slot
}{
	{finding.CloudProvider, CloudProviders},
	{finding.DeployTarget, DeployTargets},
	{finding.SecretStore, Secrets},
	{finding.CISystem, Services},
}

// OfFact returns what entries say of a fact, if they say anything.
func OfFact(fact propose.Fact) (Claim, bool) {
	for _, known := range factSlots {
		if known.topic == fact.Topic {
			claim := Claim{Slot: known.slot, Owner: fact.Owner, Subject: fact.Name, Fact: true}
			return claim, claim.IsValid()
		}
	}
	return Claim{}, false
}

func topicOf(slot Slot) finding.Topic {
	for _, known := range factSlots {
		if known.slot == slot {
			return known.topic
		}
	}
	return ""
}
