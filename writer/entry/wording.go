package entry

import (
	"slices"
	"strings"
)

// wording is a sentence: the label, the org, the verb, the list of claims and the ending.
type wording struct {
	slot         Slot
	public       bool
	verb, ending string
}

const productionIncludes = "'s production includes, among others, "

const publicEnding = "; anyone can read what is put there, so it is public and no place for anything confidential"

// A scan knows only some tools, and a list of them must not pass for all that the team uses.
const incomplete = "; this list may be incomplete"

// Naming targets in a sensitivity slot displaces Claude Code's own heuristic, so each entry restates it.
const (
	remoteHeuristic = "; any namespace, host or container with prod or production as a word or segment of its name " +
		"is sensitive too"
	scopeHeuristic = "; IAM, RBAC, networking, quota and node-pool resources are protected too, " +
		"as is anything with prod or production as a word or segment of its name or tag"
	dataHeuristic = "; any other file or store of personal data, confidential business data, credentials or regulated data " +
		"is sensitive too, and may be shared only with audiences that the user names"
)

// wordings are in the order of the entries. One that is changed moves to formerWordings.
var wordings = []wording{
	{Organization, false, ", whose code is at ", ""},
	{SourceControl, false, "", ""},
	{CloudProviders, false, " uses ", ""},
	{Domains, false, " runs ", ""},
	{Domains, true, " runs ", publicEnding},
	{Buckets, false, " owns ", ""},
	{Buckets, true, " owns ", publicEnding},
	{Services, false, " ", ""},
	{Services, true, " ", publicEnding},
	{PackageRegistry, false, "'s projects get ", ""},
	{PackageRegistry, true, "'s projects get ", publicEnding},
	{DeployTargets, false, " deploys to ", incomplete},
	{Secrets, false, " keeps secrets with ", incomplete},
	{Sensitive, false, productionIncludes, remoteHeuristic},
	{IaCScopes, false, productionIncludes, scopeHeuristic},
	{SensitiveData, false, " keeps personal or confidential data in, among other places, ", dataHeuristic},
}

// formerWordings were written by an earlier release, and are still read.
var formerWordings = []wording{
	{DeployTargets, false, " deploys to ", ""},
	{Secrets, false, " keeps secrets with ", ""},
	{Sensitive, false, " runs production on ", remoteHeuristic},
}

// The fixed phrases inside a sentence's list.
const (
	allRepositories = " and all repositories under "
	onEndpoint      = " (on the S3 service at "
	packagesFrom    = " packages from "
	runsCI          = "runs its CI on "
	stateIn         = "the state in "
	hostsUnder      = "hosts under "
)

// Group is what the claims of one entry have in common.
type Group struct {
	Slot   Slot
	Owner  string
	Public bool
}

// Group returns the group of the entries that hold the claim.
func (c Claim) Group() Group { return Group{c.Slot, c.Owner, c.Public} }

func (w wording) fits(g Group) bool { return w.slot == g.Slot && w.public == g.Public }

// order is the place of the group's wording, or -1 if there is none.
func (g Group) order() int {
	return slices.IndexFunc(wordings, func(w wording) bool { return w.fits(g) })
}

func (w wording) sentence(claims []Claim) string {
	label, subject := string(w.slot)+": ", who(claims[0].Owner)
	var items []string
	switch w.slot {
	case SourceControl:
		if len(claims) == 1 {
			return label + claims[0].Subject + allRepositories + "it"
		}
		return label + strings.Join(subjects(claims, ""), ", ") + allRepositories + "them"
	case Organization:
		name := claims[0].Detail
		if name != "" {
			subject = name + " (" + subject + ")"
		}
		items = subjects(claims, "")
	case CloudProviders:
		items = byPart(claims, cloudPhrase)
	case Services:
		items = byPart(claims, servicePhrase)
	default:
		for _, c := range claims {
			items = append(items, w.item(c))
		}
	}
	return label + subject + w.verb + List(items) + w.ending
}

// item words a claim that shares no phrase with others.
func (w wording) item(c Claim) string {
	switch {
	case w.verb == productionIncludes && c.Slot == Sensitive && IsBroad(c.Subject): // not all of them may be production
		return hostsUnder + c.Subject
	case c.Slot == Buckets && c.Detail != "":
		return c.Subject + onEndpoint + c.Detail + ")"
	case c.Slot == PackageRegistry:
		return "their " + c.Detail + packagesFrom + c.Subject
	case c.Slot == IaCScopes:
		p := providerOf(c.Subject)
		if p.scheme == "" {
			return stateIn + c.Subject
		}
		return p.name + " " + p.account + " " + strings.TrimPrefix(c.Subject, p.scheme)
	}
	return c.Name()
}

// part is the phrase of a sentence that a claim belongs to, and sorts as the phrases do: products, which are in
// capitals, then a registry's contents, then CI.
func (c Claim) part() string {
	switch {
	case c.Slot == CloudProviders:
		return providerOf(c.Subject).name
	case c.Slot == Services && c.Fact:
		return runsCI
	case c.Slot == Services, c.Slot == Sensitive:
		return c.Detail
	}
	return ""
}

func byPart(claims []Claim, phrase func(part []Claim) string) []string {
	var phrases []string
	start := 0
	for end := 1; end <= len(claims); end++ {
		if end == len(claims) || claims[end].part() != claims[start].part() {
			phrases = append(phrases, phrase(claims[start:end]))
			start = end
		}
	}
	return phrases
}

func subjects(claims []Claim, prefix string) []string {
	names := make([]string, len(claims))
	for i, c := range claims {
		names[i] = strings.TrimPrefix(c.Subject, prefix)
	}
	return names
}

func cloudPhrase(part []Claim) string {
	p := providerOf(part[0].Subject)
	if part[0].Fact {
		return p.name
	}
	if len(part) > 1 {
		p.account += "s"
	}
	return p.name + " (" + p.account + " " + List(subjects(part, p.scheme)) + ")"
}

func servicePhrase(part []Claim) string {
	names := List(subjects(part, ""))
	switch {
	case part[0].Fact:
		return runsCI + names
	case isContents(part[0].Detail):
		return "keeps " + part[0].Detail + " at " + names
	}
	return "runs " + part[0].Detail + " at " + names
}

// List joins items as a sentence does: a, b and c.
func List(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	last := len(items) - 1
	return strings.Join(items[:last], ", ") + " and " + items[last]
}
