package entry

import (
	"slices"
	"strings"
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
	IaCScopes       Slot = "Protected IaC scopes"
	SensitiveData   Slot = "Sensitive data locations & audiences"
)

const (
	trustedRepo         Slot = "Trusted repo"
	protectedNamespaces Slot = "Protected deployment namespaces / environments"
)

// labels holds how the label of each of Claude Code's slots starts, since people shorten them.
var labels = []struct {
	start string
	slot  Slot
}{
	{"trusted repo", trustedRepo},
	{"source control", SourceControl},
	{"trusted internal domain", Domains},
	{"trusted cloud bucket", Buckets},
	{"key internal service", Services},
	{"internal package registr", PackageRegistry},
	{"sensitive data", SensitiveData},
	{"sensitive", Sensitive},
	{"protected iac", IaCScopes},
	{"protected", protectedNamespaces},
	{"organization", Organization},
	{"organisation", Organization},
	{"primary use", "Primary use of Claude Code"},
	{"cloud provider", CloudProviders},
	{"repository visibility", "Repository visibility"},
	{"internal sharing", "Internal sharing / snippet hosting"},
	{"org-specific cli", "Org-specific CLIs"},
	{"secrets management", Secrets},
	{"ci/cd deploy target", DeployTargets},
	{"network posture", "Network posture"},
	{"host containment", "Host containment"},
	{"data retention", "Data retention / declassification"},
}

// Label returns the label that an entry starts with, plain or in bold.
func Label(text string) string {
	label, _, ok := strings.Cut(text, ":")
	if !ok || len(label) > 60 {
		return ""
	}
	return strings.Trim(label, "*- ")
}

// SlotOf returns the slot that an entry stands in. It is empty for an entry without a label, or with an invented one.
func SlotOf(text string) Slot {
	label := strings.ToLower(Label(text))
	for _, known := range labels {
		if strings.HasPrefix(label, known.start) {
			return known.slot
		}
	}
	return ""
}

// IsTrust reports whether what stands in the slot is inside the boundary.
func (s Slot) IsTrust() bool {
	return slices.Contains([]Slot{trustedRepo, SourceControl, Domains, Buckets, Services, PackageRegistry}, s)
}

// IsSensitivity reports whether what stands in the slot is guarded.
func (s Slot) IsSensitivity() bool {
	return slices.Contains([]Slot{Sensitive, IaCScopes, SensitiveData, protectedNamespaces}, s)
}

// OnlyGuards reports whether all of an entry stands in sensitivity slots, so that it cannot add trust.
func OnlyGuards(text string) bool {
	return !slices.ContainsFunc(passagesOf(text), func(p passage) bool { return !p.slot.IsSensitivity() })
}

// OnlyTrusts reports whether all of an entry stands in trust slots, so that it guards nothing.
func OnlyTrusts(text string) bool {
	return !slices.ContainsFunc(passagesOf(text), func(p passage) bool { return !p.slot.IsTrust() })
}

// passage is a line of an entry, with the slot that it stands in.
type passage struct {
	slot Slot
	text string
}

// passagesOf splits an entry of several lines. A line without the label of a slot continues the one before.
func passagesOf(text string) []passage {
	var passages []passage
	var slot Slot
	for line := range strings.Lines(text) {
		labelled := SlotOf(line)
		if labelled != "" {
			slot = labelled
		}
		passages = append(passages, passage{slot, line})
	}
	return passages
}
