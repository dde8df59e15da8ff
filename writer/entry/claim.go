// Package entry words trustmap's entries, and reads them back. An entry is fixed wording around validated
// identifiers: the classifier takes entries as instructions, so no other text from a repository can reach one.
package entry

import (
	"errors"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"trustmap/internal/secret"
	"trustmap/scanners/finding"
	"trustmap/scanners/target"
)

// Claim is one thing that an entry says.
type Claim struct {
	Slot  Slot   `json:"slot"`
	Owner string `json:"org,omitempty"`
	// Subject is the name of a target, a fact, a namespace or a cluster.
	Subject string `json:"subject"`
	// Detail is a service's product or contents, a bucket's endpoint, a registry's ecosystem, the kind of a space, or
	// what the user calls an org.
	Detail string `json:"detail,omitempty"`
	Fact   bool   `json:"fact,omitempty"`
	// Public says that anyone can read the target.
	Public bool `json:"public,omitempty"`
}

// What an org keeps at a registry or on a service of many customers, as a Detail.
const (
	images   = "container images"
	packages = "packages"
	tenancy  = "its own space"
)

// Trusts reports whether the claim puts a target inside the boundary, rather than being a remark.
func (c Claim) Trusts() bool { return !c.Fact && (c.Slot.IsTrust() || c.Slot == CloudProviders) }

// Protects reports whether auto mode would allow more without the claim.
func (c Claim) Protects() bool { return c.Public || c.Slot.IsSensitivity() }

// IsSpace reports whether the claim is about a namespace or a cluster.
func (c Claim) IsSpace() bool { return c.Slot == Sensitive && c.Detail != "" }

// Name is what a person calls the subject.
func (c Claim) Name() string {
	if c.IsSpace() {
		return c.Detail + " " + c.Subject
	}
	return c.Subject
}

// Key names what the claim is about: a target, or one org's fact or space.
func (c Claim) Key() string {
	if c.Fact || c.IsSpace() {
		return c.Name() + " of " + who(c.Owner)
	}
	return c.Subject
}

// Guard is the sort of protection that the claim gives.
func (c Claim) Guard() string {
	if c.Public {
		return "Public"
	}
	return string(c.Slot)
}

// ProtectionKey names the protection that the claim gives. No target has such a name.
func (c Claim) ProtectionKey() string { return c.Guard() + ": " + c.Key() }

// KeyProtectedBy returns the Key in a ProtectionKey.
func KeyProtectedBy(protectionKey string) string {
	_, key, _ := strings.Cut(protectionKey, ": ")
	return key
}

// Implies reports whether an entry with this claim need not spell out the other.
func (c Claim) Implies(other Claim) bool {
	if c.Slot != other.Slot || c.Owner != other.Owner || c.Fact {
		return false
	}
	switch c.Slot {
	case Domains:
		return c.Public == other.Public && target.Covers(c.Subject, other.Subject)
	case CloudProviders:
		return other.Fact && providerOf(c.Subject).name == other.Subject
	case Services:
		return other.Fact && c.Detail == other.Subject
	}
	return false
}

// IsValid holds a claim to what trustmap itself could have made: a target that can be trusted, and fixed words.
func (c Claim) IsValid() bool { return c.isValidFor(target.ParseTrusted) }

// IsReadable is IsValid but for the target, which may be one that is never trusted. An earlier release or a person can
// have put such a one into an entry.
func (c Claim) IsReadable() bool { return c.isValidFor(target.Parse) }

// holdsToken reports whether the subject is a credential that the first release took for a name.
func (c Claim) holdsToken() bool {
	isName := c.hasWording() && !strings.Contains(c.Subject, " ")
	return isName && (secret.InName(c.Subject) || secret.In(c.Subject))
}

func (c Claim) hasWording() bool {
	return c.Group().order() >= 0 && (c.Owner == "" || target.IsLabel(c.Owner))
}

func (c Claim) isValidFor(parse func(string) (target.Target, error)) bool {
	switch {
	case !c.hasWording():
		return false
	case c.Fact:
		return finding.IsKnown(topicOf(c.Slot), c.Subject)
	case c.IsSpace():
		return slices.Contains(spaceKinds, finding.SpaceKind(c.Detail)) && finding.IsSpaceName(c.Subject)
	}
	t, err := parse(c.Subject)
	if err != nil || t.Name != c.Subject {
		return false
	}
	switch c.Slot {
	case Organization:
		return c.Detail == "" || CheckOrgName(c.Detail) == nil
	case CloudProviders:
		return t.Kind == target.Cloud
	case Buckets:
		return t.Kind == target.Bucket && target.CleanHost(c.Detail) == c.Detail
	case Services:
		return isContents(c.Detail) || finding.IsKnown(finding.Product, c.Detail)
	case PackageRegistry:
		return finding.IsKnown(finding.Ecosystem, c.Detail)
	}
	return true
}

var spaceKinds = []finding.SpaceKind{finding.Cluster, finding.Namespace}

func isContents(detail string) bool {
	return detail == images || detail == packages || detail == tenancy
}

// CheckOrgName says why a text cannot be what the user calls an org.
func CheckOrgName(name string) error {
	const longest = 100
	switch {
	case strings.TrimSpace(name) != name || name == "":
		return errors.New("the name is empty, or starts or ends with a space")
	case !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl):
		return errors.New("the name must be one line of text")
	case utf8.RuneCountInString(name) > longest:
		return errors.New("the name is longer than 100 characters")
	case secret.In(name):
		return errors.New("the name holds a credential")
	}
	return nil
}

type provider struct{ scheme, name, account string }

var providers = []provider{
	{"aws:", "AWS", "account"},
	{"gcp:", "Google Cloud", "project"},
	{"azure:", "Azure", "subscription"},
}

// providerOf takes an account or the name of a cloud.
func providerOf(subject string) provider {
	for _, p := range providers {
		if strings.HasPrefix(subject, p.scheme) || subject == p.name {
			return p
		}
	}
	return provider{name: subject}
}

const nobody = "the team"

// who names an org. A project without a remote has no name for its own.
func who(owner string) string {
	if owner == "" {
		return nobody
	}
	return owner
}
